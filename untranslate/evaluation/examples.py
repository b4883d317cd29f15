"""What a reader should see of a system: its commonest edits, random sentences, and its worst."""

import random
from collections import Counter
from typing import Any

import numpy as np

from untranslate.evaluation.diffs import line_edits
from untranslate.evaluation.texts import Row, Texts

_EDITS, _EXAMPLES = 15, 10
# Per sentence: the figure, its bad value, and the words for it.
_FAULTS = (
    ("numbers_kept", 0, "number changed"),
    ("names_kept", 0, "name changed"),
    ("negations_kept", 0, "negation changed"),
    ("entailment", 0, "not entailed"),
    ("length_off", 1, "length off"),
    ("loops", 1, "loop"),
)


def commonest_edits(texts: Texts, row: Row) -> list[dict[str, Any]]:
    counts: Counter[tuple[str, str]] = Counter()
    for source, output in zip(texts.sources, row.lines, strict=True):
        words = texts.words[source]
        for edit in line_edits(words, texts.words[output]):
            counts[" ".join(words[edit.start : edit.end]), " ".join(edit.words)] += 1
    return [{"from": old, "to": new, "count": count} for (old, new), count in counts.most_common(_EDITS)]


def examples(texts: Texts, row: Row) -> dict[str, list[dict[str, Any]]]:
    changed = [
        index for index, pair in enumerate(zip(texts.sources, row.lines, strict=True)) if pair[0] != pair[1]
    ]
    f1: np.ndarray | None = row.figures["bertscore_f1"].values if "bertscore_f1" in row.figures else None

    def describe(index: int) -> dict[str, Any]:
        return {
            "line": texts.line_numbers[index],
            "source": texts.sources[index],
            "output": row.lines[index],
            "bertscore_f1": None if f1 is None else float(f1[index]),
            "faults": [
                text
                for key, bad, text in _FAULTS
                if key in row.figures and row.figures[key].values[index] == bad
            ],
        }

    drawn = random.Random(0).sample(changed, min(_EXAMPLES, len(changed)))
    suspects = [item for item in map(describe, changed) if item["faults"] or f1 is not None]
    suspects.sort(key=lambda item: (-len(item["faults"]), item["bertscore_f1"] or 0))
    return {"random": list(map(describe, drawn)), "worst": suspects[:_EXAMPLES]}
