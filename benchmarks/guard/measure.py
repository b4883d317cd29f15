"""Measures the guard of --llm and --proposals.

    python benchmarks/guard/measure.py labelled --half test --sentences CORPUS --sentences ...
    python benchmarks/guard/measure.py survival EDITS.jsonl

Each edit is made in its sentence, and the result goes the way of a line of --proposals.
"""

import json
from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Annotated, NamedTuple

import typer

from untranslate.meaning.claims.word_lists import load_word_lists
from untranslate.recipes.editor.examples import read_examples, sentence_hash
from untranslate.rewriting.guard import Guard
from untranslate.rewriting.outside import outside_guard
from untranslate.rewriting.outside_settings import Outside
from untranslate.rewriting.proposals import Decision
from untranslate.rewriting.proposers.rewrites.alignment import proposals_between
from untranslate.text.lines import read_lines
from untranslate.text.passages import Change, Passage, apply_changes
from untranslate.text.sentences import SentenceSplitter
from untranslate.text.tokens import model_view

app = typer.Typer(add_completion=False)

LABELLED = Path(__file__).with_name("proposals.jsonl")
LISTS = load_word_lists("en")


class Labelled(NamedTuple):
    before: str
    after: str
    label: str  # good or harmful
    source: str
    fault: str | None


def read_labelled(half: str, corpora: Sequence[Path]) -> Iterator[Labelled]:
    """Rows whose sentences are in none of the `corpora` are left out. See README.md for the layout."""
    texts = {sentence_hash(line): line for corpus in corpora for line in map(str.strip, read_lines(corpus))}
    for row in map(json.loads, read_lines(LABELLED)):
        if row["half"] == half and all(row[key] in texts for key in ("hash", "rewrite") if key in row):
            text, rewrite = row.get("text") or texts[row["hash"]], texts.get(row.get("rewrite"), "")
            changes = [
                Change(start, end, new if isinstance(new, str) else rewrite[slice(*new)])
                for start, end, new in row["edits"]
            ]
            yield Labelled(text, apply_changes(text, changes), row["label"], row["source"], row.get("fault"))


def review(guard: Guard, pairs: Sequence[tuple[str, str]]) -> list[list[Decision]]:
    """The fate of each proposal that is found between a text and its rewrite."""
    splitter = SentenceSplitter.for_language("en")
    found = [proposals_between(old, splitter.spans(model_view(old)), new, LISTS) for old, new in pairs]
    return guard.review([Passage(old) for old, _ in pairs], found)


@app.command()
def labelled(
    half: str = "test", strength: float = 0.5, sentences: Annotated[list[Path] | None, typer.Option()] = None
) -> None:
    """A good edit is kept if all of it lands, and a harmful one is stopped if none of it does."""
    items = list(read_labelled(half, sentences or []))
    fates = review(outside_guard(Outside(), LISTS, strength), [item[:2] for item in items])
    right: defaultdict[tuple[str, str], list[bool]] = defaultdict(list)
    for item, decisions in zip(items, fates, strict=True):
        is_right = all(bool(decision.refusal) == (item.label == "harmful") for decision in decisions)
        for group in filter(None, ("all", item.source, item.fault and f"{item.source}: {item.fault}")):
            right[item.label, group].append(is_right)
    for (label, group), own in sorted(right.items()):
        fate = "stopped" if label == "harmful" else "kept"
        print(f"{label}, {group}: {sum(own)} of {len(own)} {fate} ({sum(own) / len(own):.1%})")


@app.command()
def survival(edits: Path, strength: float = 0.5) -> None:
    """With all of a sentence's edits made at once, an edit survives if no refused change touches it."""
    examples = [example for example in read_examples(edits) if example.changes]
    pairs = [(text, apply_changes(text, changes)) for text, changes, _ in examples]
    fates: Counter[str] = Counter()
    guard = outside_guard(Outside(), LISTS, strength)
    for example, decisions in zip(examples, review(guard, pairs), strict=True):
        refused = [(change, d.refusal) for d in decisions if d.refusal for change in d.proposal.changes]
        for start, end, _ in example.changes:
            fates[next((why for c, why in refused if c.start <= end and start <= c.end), "survives")] += 1
    for fate, count in fates.most_common():
        print(f"{fate}: {count} of {fates.total()} ({count / fates.total():.1%})")


if __name__ == "__main__":
    app()
