"""Scores a stream of rows or paragraphs, a chunk at a time."""

import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from typing import NamedTuple

from untranslate.detection.evidence import Evidence
from untranslate.detection.models import Model
from untranslate.formats.units import Unit
from untranslate.meaning.vocabulary import reads_as_english
from untranslate.rewriting.chunks import characters, chunks

_WORD = re.compile(r"[^\W\d_]+")
_LATIN = re.compile("[A-Za-z]")
_SAMPLE_CHARACTERS, _FEWEST_WORDS = 300, 4
_SHARE_TO_WARN = 0.05  # Some English lines are mostly names or jargon.


class Scored(NamedTuple):
    unit: Unit
    probability: float | None  # None where there is no prose
    evidence: Evidence
    fields: dict[str | None, Evidence]

    def is_kept(self, below: float) -> bool:
        """What has no prose is no translation."""
        return self.probability is None or self.probability < below


class Scorer:
    """`progress` is told how many characters are done."""

    def __init__(
        self, model: Model, *, phrases: bool = False, progress: Callable[[int], object] = int
    ) -> None:
        self._model, self._phrases, self._progress = model, phrases, progress
        self._texts = self._foreign = 0

    def score(self, units: Iterable[Unit]) -> Iterator[Scored]:
        """All the fields of a row count as one text."""
        for chunk in chunks(units, lambda unit: characters(unit.passages)):
            proses = ["\n".join(p.passage.text for p in text.proses) for unit in chunk for text in unit.texts]
            found = iter(self._model.weigh(proses, phrases=self._phrases))
            self._texts += sum(map(bool, proses))
            self._foreign += self._model.is_english and sum(map(_seems_foreign, proses))
            self._progress(sum(map(len, proses)))
            for unit in chunk:
                whole, fields = Evidence(), defaultdict[str | None, Evidence](Evidence)
                for text, evidence in zip(unit.texts, found, strict=False):
                    if evidence.sentences:
                        fields[text.field].add(evidence)
                        whole.add(evidence)
                        whole.phrases |= evidence.phrases
                probability = whole.probability(self._model.correlation) if fields else None
                yield Scored(unit, probability, whole, fields)

    def warnings(self) -> list[str]:
        """About what has been scored so far."""
        if self._foreign <= _SHARE_TO_WARN * self._texts:
            return []
        return [
            f"{self._foreign:,} of {self._texts:,} texts do not read as English, "
            "the only language that this detector knows; their scores mean nothing"
        ]


def _seems_foreign(text: str) -> bool:
    words = _WORD.findall(text[:_SAMPLE_CHARACTERS])
    if not text.isascii() and 2 * sum(not _LATIN.search(word) for word in words) > len(words):
        return True
    return sum(map(str.islower, words)) >= _FEWEST_WORDS and not reads_as_english(words)
