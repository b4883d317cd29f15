"""Runs the metrics and gathers everything into the object that `--json` prints and the report shows."""

import hashlib
import sys
from collections.abc import Callable
from itertools import combinations
from typing import Any

import numpy as np

from untranslate import __version__
from untranslate.errors import UserError
from untranslate.evaluation import meaning_metrics, style_metrics
from untranslate.evaluation.examples import commonest_edits, examples
from untranslate.evaluation.request import Request
from untranslate.evaluation.statistics import RESAMPLES, SEED, Figure, paired_test
from untranslate.evaluation.texts import Row, Texts
from untranslate.evaluation.verdict import failed_checks, on_changed_lines
from untranslate.text.languages import language_code

FORMAT = 1
# Cheap ones first, so that a missing model or judge is found before the long work.
_METRICS: dict[str, Callable[[Texts, Request], str | None]] = {
    "identical": meaning_metrics.identical,
    "facts": meaning_metrics.facts,
    "length": meaning_metrics.length,
    "loops": meaning_metrics.loops,
    "ttr": style_metrics.ttr,
    "density": style_metrics.density,
    "retrained": style_metrics.retrained,
    "perplexity": style_metrics.perplexity,
    "accuracy": style_metrics.accuracy,
    "bertscore": meaning_metrics.bertscore,
    "entailment": meaning_metrics.entailment,
}


def evaluate(request: Request) -> dict[str, Any]:
    """The first system's figures stand at the top level, and those of every row under `rows`."""
    chosen = request.chosen_metrics()
    language = language_code(request.language, "the language") or request.language
    texts = Texts.read(request.source, request.outputs, request.original, language)
    signature, skipped = (
        [f"untranslate:{__version__}", f"lang:{texts.language}", f"data:{_digest(texts)}"],
        {},
    )
    for name in filter(chosen.__contains__, _METRICS):
        try:
            signature += filter(None, [_METRICS[name](texts, request)])
        except UserError as error:
            # Only what the user did not ask for in any way may be left out.
            asked = request.metrics is not None or (name == "density" and request.spacy_model)
            if asked or name not in ("density", "retrained"):
                raise
            skipped[name] = str(error)
            print(f"left out: {error}", file=sys.stderr)
    rows = [_describe(texts, row) for row in texts.rows]
    first = next(row for row in rows if row["kind"] == "system")
    return {
        "format": FORMAT,
        **first["figures"],
        **{key: first[key] for key in ("meaning_kept", "failed_checks") if key in first},
        "lines": len(texts.sources),
        "signature": "|".join([*signature, f"bootstrap:{RESAMPLES}", f"seed:{SEED}"]),
        "judges": [folder.resolve().name for folder in request.judges if "accuracy" in chosen],
        "skipped": skipped,
        "rows": rows,
        "comparisons": [_compare(*pair) for pair in combinations(texts.aligned, 2)],
    }


def _digest(texts: Texts) -> str:
    lines = [*texts.sources, *(texts.originals.lines if texts.originals else [])]
    return hashlib.sha256("\n".join(lines).encode()).hexdigest()[:8]


def _describe(texts: Texts, row: Row) -> dict[str, Any]:
    if row.kind != "originals":
        row.figures["empty"] = Figure.count(
            [bool(a) and not b for a, b in zip(texts.sources, row.lines, strict=True)]
        )
    figures = {key: figure.value for key, figure in row.figures.items()}
    described: dict[str, Any] = {
        "name": row.name,
        "kind": row.kind,
        "figures": figures,
        "intervals": {
            key: figure.interval for key, figure in row.figures.items() if key != "bertscore_floor"
        },
    }
    if "bertscore_f1" in figures:
        changed = np.array([source != line for source, line in zip(texts.sources, row.lines, strict=True)])
        failed = failed_checks(on_changed_lines(row.figures, changed))
        described |= {"meaning_kept": not failed, "failed_checks": failed}
    if row.kind == "system":
        described |= {"edits": commonest_edits(texts, row), "examples": examples(texts, row)}
    return described


def _compare(first: Row, second: Row) -> dict[str, Any]:
    shared = [key for key in first.figures if key in second.figures and key != "bertscore_floor"]
    tests = {key: paired_test(first.figures[key], second.figures[key]) for key in shared}
    return {"first": first.name, "second": second.name, "figures": tests}
