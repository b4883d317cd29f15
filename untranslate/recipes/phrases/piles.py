"""Tokenised text as one array of word ids, so that n-grams can be counted and found without Python loops."""

from array import array
from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from itertools import count, takewhile
from operator import eq

import numpy as np

from untranslate.text.phrase_pairs import START, Phrase, PhrasePair

# A neighbour suits a phrase if it is at least this common beside it, relative to the phrase that it replaces.
_MIN_NEIGHBOUR_RATIO = 0.25
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)


class Corpus:
    def __init__(self, **piles: Iterable[Sequence[str]]) -> None:
        numbering: dict[str, int] = defaultdict(count(1).__next__, {START: 0})
        ids, self.piles = array("i", [0, 0]), {}
        for name, sentences in piles.items():
            begin = len(ids)
            for words in sentences:
                # Twice, so that no context of two words reaches into the next sentence.
                ids.extend([0, 0, *map(numbering.__getitem__, words)])
            self.piles[name] = slice(begin, len(ids))
        ids.extend([0] * 8)
        self.ids = np.asarray(ids)  # [positions]
        self.numbering, self.words = dict(numbering), list(numbering)

    def hashes(self, length: int, part: slice = slice(None)) -> np.ndarray:
        """[positions]: a hash of the `length` words that begin at each position of `part`."""
        start, stop, _ = part.indices(len(self.ids))
        ids = np.pad(self.ids[start : stop + length], (0, length))
        return hash_rows(np.lib.stride_tricks.sliding_window_view(ids, length)[: stop - start])

    def phrase_at(self, position: int, length: int) -> Phrase:
        return tuple(self.words[index] for index in self.ids[position : position + length])

    def find(self, phrase: Phrase, pile: str | None = None) -> np.ndarray:
        """The positions at which `phrase` begins, in order."""
        wanted = [self.numbering[word] for word in phrase]
        order, bounds = self._concordance
        rarest = int(np.argmin([bounds[index + 1] - bounds[index] for index in wanted]))
        positions = order[bounds[wanted[rarest]] : bounds[wanted[rarest] + 1]] - rarest
        if pile:
            positions = positions[
                slice(*np.searchsorted(positions, self.piles[pile].indices(len(self.ids))[:2]))
            ]
        for offset, index in enumerate(wanted):
            positions = positions[self.ids[positions + offset] == index]
        return positions

    def places(self, old: Phrase, new: Phrase, pile: str) -> np.ndarray:
        """The positions of `old` at which `new` could stand, going by the word on either side."""
        positions = self.find(old, pile)
        for offset, suited in zip((-1, len(old)), self._neighbours(old, new), strict=True):
            positions = positions[np.isin(self.ids[positions + offset], suited, kind="table")]
        return positions

    def pair(self, translated: Phrase, original: Phrase, divergence: float = 0.0) -> PhrasePair:
        before, after = (
            " ".join(self.words[index] for index in ids) for ids in self._neighbours(translated, original)
        )
        return PhrasePair(" ".join(translated), " ".join(original), before, after, divergence)

    def _neighbours(self, old: Phrase, new: Phrase) -> list[np.ndarray]:
        """The ids of the words before `old`, and of those after it, that suit `new` too."""
        here, there, suited = self.find(old), self.find(new), []
        for old_offset, new_offset in ((-1, -1), (len(old), len(new))):
            old_shares, new_shares = (
                np.bincount(self.ids[positions], minlength=len(self.words)) / len(positions)
                for positions in (here + old_offset, there + new_offset)
            )
            suited.append(
                np.flatnonzero((old_shares > 0) & (new_shares >= _MIN_NEIGHBOUR_RATIO * old_shares))
            )
        return suited

    def sentence_around(self, position: int) -> tuple[int, int]:
        """From the START before the sentence to the end of its last word."""
        starts = self._starts
        index = np.searchsorted(starts, position, side="right")
        return int(starts[index - 1]), int(starts[index])

    @cached_property
    def _starts(self) -> np.ndarray:
        return self.find((START,))

    @cached_property
    def _concordance(self) -> tuple[np.ndarray, np.ndarray]:
        """All positions, grouped by their word, and where each word's group begins."""
        order = np.argsort(self.ids, kind="stable").astype(np.int32)
        return order, np.concatenate([[0], np.cumsum(np.bincount(self.ids))])


def hash_rows(rows: np.ndarray) -> np.ndarray:
    """[n, words] of ids to [n]. At 64 bits, collisions are too rare to matter."""
    hashes = np.ones(len(rows), dtype=np.uint64)
    for column in rows.T:
        hashes *= _MULTIPLIER
        hashes ^= hashes >> np.uint64(29)
        hashes += column.astype(np.uint64)
    return hashes


def look_up(table: np.ndarray, keys: np.ndarray) -> np.ndarray:
    """The index of each key in the sorted `table`, or -1."""
    if not len(table):
        return np.full(len(keys), -1)
    indices = np.searchsorted(table, keys).clip(max=len(table) - 1)
    return np.where(table[indices] == keys, indices, -1)


def shared_start(one: Sequence[object], other: Sequence[object]) -> int:
    """How many items both begin with."""
    return len(list(takewhile(bool, map(eq, one, other))))


def split_anchors(old: Phrase, new: Phrase) -> tuple[Phrase, Phrase, Phrase, Phrase]:
    """The words that both begin with, what differs in each, and the words that both end with."""
    left = shared_start(old, new)
    right = shared_start(old[left:][::-1], new[left:][::-1])
    return old[:left], old[left : len(old) - right], new[left : len(new) - right], old[len(old) - right :]
