"""What formats and proposers exchange: passages of prose, and changes to them."""

import re
from collections.abc import Iterable
from difflib import SequenceMatcher
from typing import NamedTuple

Span = tuple[int, int]

_WORD = re.compile(r"\w+(?:['’-]\w+)*|\S")


class Passage(NamedTuple):
    """Prose without its markup: a line, a paragraph, a cell. A line break in it ends a sentence.

    A model reads `locked` spans but may not change them. Text that it should not even read, such as code,
    is spelt with `tokens.HIDDEN`.
    """

    text: str
    locked: tuple[Span, ...] = ()


class Change(NamedTuple):
    """Replace `text[start:end]` with `new`, spaces and capitals included."""

    start: int
    end: int
    new: str

    def shifted(self, distance: int) -> "Change":
        return Change(self.start + distance, self.end + distance, self.new)


def apply_changes(text: str, changes: Iterable[Change]) -> str:
    """The changes must not overlap."""
    parts, done = [], 0
    for start, end, new in sorted(changes):
        parts += [text[done:start], new]
        done = end
    return "".join(parts) + text[done:]


def word_spans(text: str) -> list[Span]:
    """Where each word and each mark of punctuation stands."""
    return [match.span() for match in _WORD.finditer(text)]


def changes_between(old: str, new: str) -> list[Change]:
    """Changes of whole words that turn `old` into `new`, with no space that both sides share."""
    before, after = (re.findall(rf"\s*(?:{_WORD.pattern})|\s+", text) for text in (old, new))
    changes: list[Change] = []
    start = 0
    steps = SequenceMatcher(None, [w.lstrip() for w in before], [w.lstrip() for w in after], autojunk=False)
    for kind, a, b, c, d in steps.get_opcodes():
        if kind == "equal":
            pairs = [(x, y, len(x.lstrip())) for x, y in zip(before[a:b], after[c:d], strict=True)]
        else:
            pairs = [("".join(before[a:b]), "".join(after[c:d]), 0)]
        for gone, come, shared in pairs:
            if gone != come:
                change = Change(start, start + len(gone) - shared, come[: len(come) - shared])
                if changes and changes[-1].end == start:
                    last = changes.pop()
                    change = Change(last.start, change.end, last.new + change.new)
                changes.append(change)
            start += len(gone)
    return [_without_shared_space(old, change) for change in changes]


def _without_shared_space(text: str, change: Change) -> Change:
    start, end, new = change
    while start < end and new and text[start] == new[0] and new[0].isspace():
        start, new = start + 1, new[1:]
    while start < end and new and text[end - 1] == new[-1] and new[-1].isspace():
        end, new = end - 1, new[:-1]
    return Change(start, end, new)
