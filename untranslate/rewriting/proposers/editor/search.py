"""Finds the editor's edits without writing the sentence word by word.

One pass reads the input as a draft of the output, and shows where the model would rather write something
else. From each such place a branch writes until it rejoins the input. So each edit is made on the input
alone, and is right or wrong by itself.
"""

import math
from collections.abc import Generator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from untranslate.networks.bart import Bart, State

_LEAST_START = math.log(0.13)  # Nearly all edits that the check keeps start likelier than this.
_SUBWORDS_PER_BRANCH, _FEWEST_BRANCHES = 8, 2
_MOST_WRITTEN = 14
# A later subword that an edit makes this much less likely has to change with it, as `therefore` after `So`.
_DEPENDENT_FALL = 0.9
_LOOKAHEAD = 5
# The decoder is fed the end symbol and then the start symbol before the sentence's first subword.
_LEAD = 2


class Branch(NamedTuple):
    """A sentence with one edit. The figures are log probabilities."""

    subwords: list[int]
    first: float  # of the subword that left the input
    written: float  # of all that was not copied
    weakest: float  # the lowest among those
    copying: float  # of the input's own subword where the branch left it
    advantage: float  # of the sentence with the edit, less that of the sentence without


@dataclass(frozen=True)
class _Draft:
    subwords: list[int]  # without the start symbol, with the end symbol
    state: State
    columns: np.ndarray  # (subwords,): where each stands among the state's choices
    copying: np.ndarray  # (subwords,): the log probability of each

    def rejoined_at(self, last_two: list[int], start: int, near: int) -> int | None:
        """The place after the nearest two subwords of the input that are those just written."""
        words = self.subwords
        places = [end for end in range(start + 2, len(words) + 1) if words[end - 2 : end] == last_two]
        return min(places, key=lambda end: (end <= near, abs(end - near)), default=None)


_Growing = Generator[tuple[State, list[int]], tuple[State, np.ndarray], Branch | None]


def find_branches(bart: Bart, sentences: Sequence[list[int]]) -> list[list[Branch]]:
    """The likely edits of each sentence, which stands between its start and end symbols."""
    states = bart.read(sentences)
    drafts = bart.write([(state, [s[-1], *s[:-1]]) for state, s in zip(states, sentences, strict=True)])
    growing: dict[_Growing, int] = {}
    for index, (sentence, (state, scores)) in enumerate(zip(sentences, drafts, strict=True)):
        subwords, scores = sentence[1:], scores[1:]
        columns = (state.choices == np.array(subwords)[:, None]).argmax(axis=1)
        draft = _Draft(subwords, state, columns, scores[np.arange(len(subwords)), columns])
        for place, column in _departures(scores, columns):
            growing[_grow(draft, place, int(state.choices[column]), float(scores[place, column]))] = index
    found: list[list[Branch]] = [[] for _ in sentences]
    replies: dict[_Growing, tuple[State, np.ndarray] | None] = dict.fromkeys(growing)
    while replies:
        requests = {}
        for branch, reply in replies.items():
            try:
                requests[branch] = branch.send(reply) if reply else next(branch)
            except StopIteration as finished:
                found[growing[branch]] += [finished.value] if finished.value else []
        replies = dict(zip(requests, bart.write(list(requests.values())), strict=True)) if requests else {}
    return [sorted(branches, key=lambda branch: -branch.first) for branches in found]


def _departures(scores: np.ndarray, columns: np.ndarray) -> list[tuple[int, int]]:
    likely = [(p, c) for p, c in np.argwhere(scores >= _LEAST_START).tolist() if c != columns[p]]
    likely.sort(key=lambda departure: -scores[departure])
    return likely[: _FEWEST_BRANCHES + len(columns) // _SUBWORDS_PER_BRANCH]


def _grow(draft: _Draft, start: int, subword: int, first: float) -> _Growing:
    source, end_symbol = draft.subwords, draft.subwords[-1]
    output, state = [*source[:start], subword], draft.state.cut(_LEAD + start)
    chosen, total, left_at, place = [first], first, start, None
    while output[-1] != end_symbol:
        if len(chosen) > _MOST_WRITTEN or len(output) > len(source) + _MOST_WRITTEN:
            return None
        copied = 0 if place is None else _to_verify(source, output, start, place)
        ahead: list[int] = [] if place is None else source[place : place + copied - 1]
        state, scores = yield state, [output[-1], *ahead]
        row = 0
        if place is not None:
            own = scores[np.arange(copied), draft.columns[place : place + copied]]
            fell = draft.copying[place : place + copied] - own > _DEPENDENT_FALL
            departs = np.flatnonzero(fell & (own < scores.max(axis=1)))
            row = int(departs[0]) if len(departs) else copied
            output, total = output + source[place : place + row], total + float(own[:row].sum())
            left_at = place + row
            if row == copied:
                output, total = output + source[left_at:], total + float(draft.copying[left_at:].sum())
                break
            state = state.cut(_LEAD + len(output))
        best = int(scores[row].argmax())
        output.append(int(state.choices[best]))
        chosen.append(float(scores[row, best]))
        total += chosen[-1]
        place = draft.rejoined_at(output[-2:], start, left_at) if place is None else None
    advantage = total - float(draft.copying[start:].sum())
    return Branch(output[:-1], first, sum(chosen), min(chosen), float(draft.copying[start]), advantage)


def _to_verify(source: list[int], output: list[int], start: int, place: int) -> int:
    """Words that only came or only went may be half of a move, whose other half can be anywhere."""
    gone, come = place - 2 - start, len(output) - 2 - start
    # At the sentence's start, the word after them changes its case too.
    half_a_move = min(gone, come) <= (start == 0) or gone - come > 2
    return min(len(source) - place, 2 * _MOST_WRITTEN if half_a_move else _LOOKAHEAD)
