"""Which sources were first written in their own language, and which are translations."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from untranslate.errors import UserError
from untranslate.judges.folder import load_judge
from untranslate.judges.judge import Judge, is_flagged
from untranslate.text.languages import language_code

ORIGINAL, TRANSLATED, UNKNOWN = "original", "translated", "unknown"


@dataclass(frozen=True)
class Origins:
    labels: list[str]
    predicted: int = 0  # how many of the labels a judge gave

    def notes(self) -> list[str]:
        """What a reader of the scores has to know about the subsets."""
        total, unknown = len(self.labels), self.labels.count(UNKNOWN)
        notes = []
        if self.predicted:
            notes.append(f"The origins of {self.predicted:,} of {total:,} segments are predicted by a judge.")
        if unknown == total:
            return ["No segment has a known origin, so only the whole set is scored."]
        if unknown:
            notes.append(f"{unknown:,} of {total:,} segments have no known origin, and count only in all.")
        notes += [
            f"No source is {side}, so that side has no score."
            for side in (ORIGINAL, TRANSLATED)
            if side not in self.labels
        ]
        return notes


def label_origins(
    sources: Sequence[str], codes: Sequence[str | None], language: str | None, judge: Judge | None
) -> Origins:
    """A known origin always stands; the judge fills in the rest."""
    language = language_code(language or "", "the source language")
    if language is None and any(codes):
        raise UserError("the source file's name does not tell its language; give it with --source-lang")
    labels = [UNKNOWN if code is None else ORIGINAL if code == language else TRANSLATED for code in codes]
    unknown = [index for index, label in enumerate(labels) if label == UNKNOWN]
    if not (judge and unknown):
        return Origins(labels)
    flagged = is_flagged(judge.probabilities([sources[index] for index in unknown]))
    for index, translated in zip(unknown, flagged, strict=True):
        labels[index] = TRANSLATED if translated else ORIGINAL
    return Origins(labels, len(unknown))


def optional_judge(folder: Path | None, device: str) -> Judge | None:
    return load_judge(folder, device) if folder else None
