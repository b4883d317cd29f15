"""A verified phrase pair, as training and the guard use it."""

import json
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from pathlib import Path
from typing import Any

from untranslate.text.edits import Edit, find_edits

Phrase = tuple[str, ...]

# Stands between sentences. A phrase that begins with it is tied to a sentence's start.
START = "<s>"


@dataclass(frozen=True)
class PhrasePair:
    """Each string holds words with spaces between them."""

    translated: str
    original: str
    before: str  # the neighbours beside which `original` can stand for `translated`
    after: str
    divergence: float = 0.0  # from verification: the higher, the likelier that the pair is wrong somewhere

    @cached_property
    def phrases(self) -> tuple[Phrase, Phrase]:
        return tuple(self.translated.split()), tuple(self.original.split())

    def edits_at(self, words: Sequence[str], start: int) -> list[Edit] | None:
        """The pair's edits, if it fits `words` there. A phrase tied to the sentence's start fits at -1."""
        old, new = self.phrases
        padded, end = (START, START, *words, START), start + 2 + len(old)
        if padded[start + 2 : end] != old or end >= len(padded):
            return None
        if f" {padded[start + 1]} " not in f" {self.before} " or f" {padded[end]} " not in f" {self.after} ":
            return None
        return [Edit(e.start + start, e.end + start, e.words) for e in find_edits(list(old), list(new))]


class PhraseTable:
    def __init__(self, pairs: Iterable[PhrasePair]) -> None:
        self._by_first_word: dict[str, list[PhrasePair]] = {}
        for pair in pairs:
            self._by_first_word.setdefault(pair.phrases[0][0], []).append(pair)

    def matches(self, words: Sequence[str]) -> list[list[Edit]]:
        """The edits of each pair that fits somewhere in the sentence. They may overlap."""
        return [
            edits
            for start, word in enumerate([START, *words], -1)
            for pair in self._by_first_word.get(word, ())
            if (edits := pair.edits_at(words, start))
        ]


def save_phrase_pairs(path: Path, pairs: Iterable[PhrasePair]) -> None:
    path.write_text(json.dumps([asdict(pair) for pair in pairs], ensure_ascii=False, indent=1), "utf-8")


def load_phrase_pairs(path: Path) -> list[PhrasePair]:
    rows: list[dict[str, Any]] = json.loads(path.read_text("utf-8"))
    return [PhrasePair(**row) for row in rows]
