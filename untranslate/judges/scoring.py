"""A judge's verdict on each line of a file, and on the whole."""

from collections import Counter
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import islice
from typing import Any, NamedTuple

from untranslate.judges.judge import Judge, is_flagged

_LINES_AT_ONCE = 2000
_PHRASES_PER_LINE, _PHRASES_PER_CORPUS = 3, 15


class LineScore(NamedTuple):
    text: str
    probability: float | None  # None for a blank line
    phrases: list[str]


@dataclass
class CorpusScorer:
    judge: Judge
    _totals: dict[str, float] = field(default_factory=lambda: {"lines": 0, "flagged": 0, "probability": 0.0})
    _evidence: Counter[str] = field(default_factory=Counter)

    def score(self, lines: Iterable[str]) -> Iterator[LineScore]:
        stream = iter(lines)
        while chunk := list(islice(stream, _LINES_AT_ONCE)):
            scores = self._score_texts([line for line in chunk if line.strip()])
            for line in chunk:
                yield next(scores) if line.strip() else LineScore(line, None, [])

    def _score_texts(self, texts: list[str]) -> Iterator[LineScore]:
        probabilities = self.judge.probabilities(texts)
        evidence = self.judge.evidence(texts) if hasattr(self.judge, "evidence") else [{}] * len(texts)
        for text, probability, flagged, phrases in zip(
            texts, probabilities.tolist(), is_flagged(probabilities).tolist(), evidence, strict=True
        ):
            self._totals["lines"] += 1
            self._totals["flagged"] += flagged
            self._totals["probability"] += probability
            # Summed over a corpus, single words such as "the" would crowd out everything telling.
            self._evidence.update({phrase: weight for phrase, weight in phrases.items() if " " in phrase})
            yield LineScore(
                text, probability, _strongest(Counter(phrases), _PHRASES_PER_LINE) if flagged else []
            )

    def summary(self) -> dict[str, Any]:
        """Of the lines scored so far."""
        lines = self._totals["lines"]
        return {
            "lines": lines,
            "flagged": self._totals["flagged"] / lines if lines else None,
            "mean_probability": self._totals["probability"] / lines if lines else None,
            "phrases": _strongest(self._evidence, _PHRASES_PER_CORPUS),
        }


def _strongest(evidence: Counter[str], count: int) -> list[str]:
    return [phrase for phrase, _ in evidence.most_common(count)]
