"""Turns graded proposals into lessons for the editor, at the places where they left the input.

An edited sentence is read whole anyway, so these lessons cost no further pass.
"""

from collections.abc import Iterator, Mapping, Sequence
from difflib import SequenceMatcher
from statistics import fmean
from typing import NamedTuple

from untranslate.rewriting.proposers.editor.check import Grade

_WANTED = {Grade.HARMFUL: 0.0, Grade.WORSE: 0.0, Grade.TIE: 0.15, Grade.BETTER: 0.75}
_WEIGHT = {Grade.HARMFUL: 3.0, Grade.WORSE: 2.0, Grade.TIE: 1.0, Grade.BETTER: 2.0}


class Fork(NamedTuple):
    """A choice between two subwords for one place of the target."""

    place: int
    staying: int  # the input's own
    leaving: int  # the proposal's
    wanted: float  # the chance of leaving that the readers' grades call for
    weight: float


def forks_of(
    source: list[int], target: list[int], proposals: Mapping[tuple[int, ...], Sequence[Grade]]
) -> Iterator[Fork]:
    """`proposals` holds each edited sentence with its grades. All sentences have start and end symbols."""
    blocks = SequenceMatcher(None, source, target, autojunk=False).get_matching_blocks()
    following = {a + step: b + step for a, b, size in blocks for step in range(1, size + 1)}
    for edited, grades in proposals.items():
        left = next((n for n, (own, new) in enumerate(zip(source, edited, strict=False)) if own != new), 0)
        place = following.get(left)
        # A bad edit may start as the target's good one does.
        if place is not None and place < len(target) and target[place] != edited[left]:
            wanted, weight = (fmean(table[grade] for grade in grades) for table in (_WANTED, _WEIGHT))
            yield Fork(place, source[left], edited[left], wanted, weight)
