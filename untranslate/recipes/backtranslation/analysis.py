"""The evaluation step of a study: the paper's tables, from every system's outputs."""

from collections.abc import Sequence
from operator import itemgetter
from pathlib import Path
from typing import Any

from untranslate.bleu.origins import ORIGINAL, TRANSLATED, UNKNOWN
from untranslate.bleu.scores import score_runs
from untranslate.files import write_versioned
from untranslate.recipes.backtranslation.config import DEV, seed_suffix
from untranslate.recipes.backtranslation.decoding import FORCED, output_name
from untranslate.recipes.backtranslation.scored_sets import ScoredSet, load_sets
from untranslate.runner.step import run_step
from untranslate.text.lines import read_lines

FORMAT = 1
SELECTION = "selection"
_EXAMPLES = 4
Outputs = dict[str, list[str]]


def analyse(prepared: Path, out: Path, systems: list[str], *, seed: list[int] | None = None) -> None:
    """Write OUT. It reads generate-SYSTEM for each of SYSTEMS, of which the first is the baseline.

    Each further --seed adds every test again, with the systems that were trained from that seed.
    Each set is then also scored with all seeds pooled.
    """
    sets = load_sets(prepared)
    result = _analyse_one_seed(sets, systems, "")
    for number in seed or []:
        tests = _analyse_one_seed(sets, systems, seed_suffix(number))["tests"]
        result["tests"] |= {f"{name}, seed {number}": test for name, test in tests.items()}
    if seed:
        suffixes = ["", *map(seed_suffix, seed)]
        result["pooled"] = {
            name: _compare(scored, [_read_outputs(systems, suffix, name) for suffix in suffixes], systems)
            for name, scored in sets.items()
        }
    write_versioned(out, FORMAT, result)


def _analyse_one_seed(sets: dict[str, ScoredSet], systems: list[str], suffix: str) -> dict[str, Any]:
    outputs = {name: _read_outputs(systems, suffix, name) for name in sets}
    forced = [system for system in systems if system + FORCED in outputs[DEV]]
    dev = _score(sets[DEV], [outputs[DEV]], list(outputs[DEV]))
    choices = {SELECTION: choose([result for result in dev if result["name"] in systems])}
    if forced:
        choices[SELECTION + FORCED] = choose(dev)

    tests = {}
    for name, scored in sets.items():
        if name == DEV:
            continue
        texts = outputs[name]
        routed = {row: route(texts, scored.origins.labels, choice) for row, choice in choices.items()}
        compared = _compare(scored, [texts | routed], [*systems, *routed])
        tests[name] = compared | {"examples": _examples(scored, texts)}
    return {"dev": dev, "choices": choices, "tests": tests}


def _compare(scored: ScoredSet, runs: list[Outputs], systems: list[str]) -> dict[str, Any]:
    return {
        "systems": _score(scored, runs, systems),
        "forced": [_score(scored, runs, [s, s + FORCED])[1] for s in systems if s + FORCED in runs[0]],
        "tag": [_score(scored, runs, pair)[1] for pair in _twins(systems)],
    }


def choose(dev: list[dict[str, Any]]) -> dict[str, str]:
    """For each origin, the system with the best BLEU on it. Failing such segments, the best overall."""
    subsets = {side: side if dev[0]["sizes"][side] else "all" for side in (ORIGINAL, TRANSLATED)}
    subsets[UNKNOWN] = "all"
    return {origin: max(dev, key=itemgetter(subset))["name"] for origin, subset in subsets.items()}


def route(outputs: Outputs, labels: list[str], choice: dict[str, str]) -> list[str]:
    """For each segment, the output of the system that was chosen for its origin."""
    return [outputs[choice[label]][index] for index, label in enumerate(labels)]


def _twins(systems: list[str]) -> list[tuple[str, str]]:
    """Systems named NAME and tagged-NAME, whose difference is the effect of the tag."""
    return [(system, f"tagged-{system}") for system in systems if f"tagged-{system}" in systems]


def _read_outputs(systems: list[str], suffix: str, scored_set: str) -> Outputs:
    paths = {
        system + (FORCED if forced else ""): Path(f"generate-{system}{suffix}")
        / output_name(scored_set, forced)
        for forced in (False, True)
        for system in systems
    }
    return {row: list(read_lines(path)) for row, path in paths.items() if path.exists()}


def _score(scored: ScoredSet, runs: list[Outputs], rows: Sequence[str]) -> list[dict[str, Any]]:
    return score_runs([{row: run[row] for row in rows} for run in runs], scored.references, scored.origins)


def _examples(scored: ScoredSet, outputs: Outputs) -> list[dict[str, str]]:
    """Segments spread evenly over the set."""
    labels, targets = scored.origins.labels, scored.targets
    return [
        {f"source ({labels[i]})": scored.sources[i], "human translation": targets[i]}
        | {row: lines[i] for row, lines in outputs.items()}
        for i in range(0, len(labels), -(-len(labels) // _EXAMPLES))
    ]


if __name__ == "__main__":
    run_step(analyse)
