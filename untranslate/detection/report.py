"""Sums scores up, over all and by file, field and group."""

import math
from collections import Counter, defaultdict
from dataclasses import dataclass, field
from typing import Any

from untranslate.detection.evidence import Evidence
from untranslate.detection.scoring import Scored
from untranslate.errors import UserError
from untranslate.text.tables import terminal_text

MAX_GROUPS = 100_000
_NO_GROUP = "(none)"
_Z = 1.96
_PHRASES_PER_TEXT, _PHRASES_IN_ALL, _PHRASES_HELD = 3, 15, 100_000


def _is_flagged(probability: float | None) -> bool:
    return (probability or 0) > 0.5


@dataclass(slots=True)
class _Tally:
    texts: int = 0
    flagged: int = 0
    probabilities: float = 0.0
    pooled: Evidence = field(default_factory=Evidence)

    def add(self, evidence: Evidence, correlation: float) -> None:
        probability = evidence.probability(correlation)
        self.texts += 1
        self.flagged += _is_flagged(probability)
        self.probabilities += probability
        self.pooled.add(evidence)

    def figures(self, correlation: float) -> dict[str, Any]:
        n = self.texts
        return {
            "lines": n,
            "flagged": self.flagged / n if n else None,
            "flagged_interval": wilson_interval(self.flagged, n) if n else None,
            "mean_probability": self.probabilities / n if n else None,
            "as_one_text": self.pooled.probability(correlation) if n else None,
        }


def wilson_interval(hits: int, trials: int) -> list[float]:
    """The 95% interval of a share. It needs only the counts, and holds for few trials too."""
    middle, reach = hits + _Z**2 / 2, _Z * math.sqrt(hits * (trials - hits) / trials + _Z**2 / 4)
    return [min(max((middle + side * reach) / (trials + _Z**2), 0), 1) for side in (-1, 1)]


def telling_phrases(row: Scored) -> list[str]:
    """Those that give a flagged text away."""
    phrases = Counter(row.evidence.phrases if _is_flagged(row.probability) else {})
    return [phrase for phrase, _ in phrases.most_common(_PHRASES_PER_TEXT)]


class Report:
    """`group` is a field of the records, whose values divide them."""

    def __init__(self, correlation: float, group: str | None) -> None:
        self._correlation, self._group, self._all = correlation, group, _Tally()
        self._parts: dict[str, dict[str, _Tally]] = {
            kind: defaultdict(_Tally) for kind in ("files", "fields", "groups")
        }
        self._phrases: Counter[str] = Counter()

    def begin(self, file: str) -> None:
        """The rows that follow are this file's."""
        self._file = self._parts["files"][file]

    def add(self, row: Scored) -> None:
        if row.probability is None:
            return
        groups = dict.fromkeys(row.unit.values(self._group) or [_NO_GROUP]) if self._group else {}
        for tally in (self._all, self._file, *(self._parts["groups"][name or _NO_GROUP] for name in groups)):
            tally.add(row.evidence, self._correlation)
        if len(self._parts["groups"]) > MAX_GROUPS:
            raise UserError(f"--group {self._group} has more than {MAX_GROUPS:,} values")
        for name, evidence in row.fields.items():
            if name:
                self._parts["fields"][name].add(evidence, self._correlation)
        # Summed over a corpus, single words such as "the" would crowd out everything telling.
        self._phrases.update({phrase: w for phrase, w in row.evidence.phrases.items() if " " in phrase})
        if len(self._phrases) > 2 * _PHRASES_HELD:
            self._phrases = Counter(dict(self._phrases.most_common(_PHRASES_HELD)))

    def figures(self) -> dict[str, Any]:
        """For JSON."""
        parts = {
            kind: {name: tally.figures(self._correlation) for name, tally in tallies.items()}
            for kind, tallies in self._parts.items()
        }
        phrases = [phrase for phrase, _ in self._phrases.most_common(_PHRASES_IN_ALL)]
        return self._all.figures(self._correlation) | {"phrases": phrases} | parts

    def text(self, noun: str) -> str:
        """`noun` says what was scored, such as lines."""
        total = self.figures()
        if not total["lines"]:
            raise UserError("the input holds no text")
        lines = [
            f"{total['flagged']:.1%} of {total['lines']:,} {noun} read as translated "
            f"(mean probability {total['mean_probability']:.3f})",
            f"95% interval: {_interval(total)}. Read as one text: {total['as_one_text']:.3f}",
        ]
        for kind in self._parts:
            if len(total[kind]) > (kind != "groups"):
                header = [kind[:-1], noun, "translated", "95% interval", "mean", "as one text"]
                lines += ["", terminal_text(header, [_cells(*part) for part in total[kind].items()]), ""]
        if total["phrases"]:
            lines.append("What gives the text away: " + " | ".join(total["phrases"]))
        return "\n".join(lines).replace("\n\n\n", "\n\n").rstrip()


def _interval(figures: dict[str, Any]) -> str:
    return "{:.1%} to {:.1%}".format(*figures["flagged_interval"])


def _cells(name: str, figures: dict[str, Any]) -> list[str]:
    shown = "".join(character if character.isprintable() else " " for character in name[:200])
    if not figures["lines"]:
        return [shown, "0", "", "", "", ""]
    probabilities = (f"{figures[key]:.3f}" for key in ("mean_probability", "as_one_text"))
    return [shown, f"{figures['lines']:,}", f"{figures['flagged']:.1%}", _interval(figures), *probabilities]
