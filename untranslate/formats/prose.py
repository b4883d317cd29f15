"""A passage together with the place of each of its characters in the source, and how formats build one."""

import re
from collections.abc import Callable
from typing import NamedTuple

from untranslate.errors import UserError
from untranslate.text.passages import Change, Passage, Span
from untranslate.text.tokens import HIDDEN

MAX_DEPTH = 200
TOO_DEEP = f"nested more than {MAX_DEPTH} levels deep"
# White space that lays text out. A model reads a space there, and no edit removes it.
_BREAKS = r"\t\n\r\v\f\x1c-\x1e\x85\u2028\u2029"
LAYOUT = re.compile(rf"(?:(?<! ) +)?[{_BREAKS}][ {_BREAKS}]*")
_LONGEST_HIDDEN = 80
_UNFINISHED = re.compile(
    r"(?:,|\b(?:an?|the|of|to|in|on|at|by|for|from|with|and|or|but|that|as|is|are|Mrs?|Ms))[ \t]*$"
)
_WRAPPED_WIDTH = 50
_LABEL = re.compile(r"\s*(?:\S+\s+){0,4}\S*[^\s.!?]\s*")
_WITHIN_SENTENCE = re.compile(r"[\w,>→] *$")


class Piece(NamedTuple):
    """`raw[raw_start:raw_end]` spells `text[start:end]`. What lies between pieces in `raw` is markup."""

    start: int
    end: int
    raw_start: int
    raw_end: int
    kind: str  # "plain": spelt as it reads; "whole": cannot be split, as an entity; "break": LAYOUT
    style: int = 0  # the same for pieces that words may move between
    depth: int = 0  # of inline markup


class Syntax(NamedTuple):
    """What a format asks of new text."""

    spell: Callable[[str], str] = str
    forbidden: re.Pattern[str] | None = None  # may neither come nor go
    keeps_markup: Callable[[str, list[Change]], bool] | None = None


class Prose(NamedTuple):
    """`raw`, which begins at `offset` in its source, holds `passage`. See `placement.place`."""

    passage: Passage
    shown: str  # the passage's text for people, with code in place of HIDDEN
    raw: str
    offset: int
    pieces: tuple[Piece, ...]
    syntax: Syntax = Syntax()


def bare_prose(text: str) -> Prose:
    """For text without markup or layout."""
    return Prose(Passage(text), text, text, 0, (Piece(0, len(text), 0, len(text), "plain"),))


def runs_on(line: str, following: str) -> bool:
    """Whether the break between two lines of plain text seems to be there only for their width."""
    if following.lstrip()[:1].islower() or _UNFINISHED.search(line[-40:]):
        return True
    first_word = "".join(following.split(maxsplit=1)[:1])
    return len(line) + len(first_word) >= max(_WRAPPED_WIDTH, len(following))


def _may_be_label(text: str, start: int, end: int) -> bool:
    """A few words within a sentence, as in: Click **Make a copy**."""
    is_short = end - start <= _LONGEST_HIDDEN and _LABEL.fullmatch(text, start, end)
    return bool(is_short and _WITHIN_SENTENCE.search(text, max(start - 3, 0), start))


class _Open(NamedTuple):
    style: int
    start: int
    locked: bool
    may_be_title: bool


class ProseBuilder:
    """Takes the parts of `source` in order, and collects `proses`. Text that matches `hide` is hidden."""

    def __init__(self, source: str, syntax: Syntax | None = None, hide: re.Pattern[str] | None = None):
        self.source, self.syntax, self._hide = source, syntax or Syntax(), hide
        self.proses: list[Prose] = []
        self._open, self._styles = [_Open(0, 0, False, False)], 0
        self._begin()

    def _begin(self) -> None:
        self._pieces: list[Piece] = []
        self._texts: list[str] = []
        self._hidden: list[Span] = []
        self._locked: list[Span] = []
        self._titles: list[Span] = []
        self._marked: list[Span] = []
        self._extent: Span | None = None
        self._length = 0
        self._open = [opened._replace(start=0) for opened in self._open]

    def text(self, start: int, end: int, *, guess_breaks: bool = False) -> None:
        """Text that is spelt as it reads."""
        for layout in LAYOUT.finditer(self.source, start, end):
            self._add(self.source[start : layout.start()], start, layout.start(), "plain")
            self.line_break(*layout.span(), hard=guess_breaks and self.ends_sentence(*layout.span()))
            start = layout.end()
        self._add(self.source[start:end], start, end, "plain")

    def ends_sentence(self, start: int, end: int) -> bool:
        """A guess at whether the white space from `start` to `end` is more than wrapping."""
        gap = self.source[start:end]
        breaks = gap.count("\n") or gap.count("\r")
        if breaks != 1:
            return breaks > 1
        line = self.source[max(start - 200, 0) : start].rpartition("\n")[2]
        return not runs_on(line, self.source[end : end + 200].partition("\n")[0].rstrip())

    def spelt(self, text: str, start: int, end: int, *, locked: bool = False) -> None:
        """Text with another spelling, such as an entity."""
        if LAYOUT.fullmatch(text):
            text, locked = "\n" if "\n" in text else " ", True
        if locked:
            self._locked.append((self._length, self._length + len(text)))
        self._add(text, start, end, "whole")

    def line_break(self, start: int, end: int, *, hard: bool = False) -> None:
        """A hard one ends the sentence."""
        if not self._pieces:
            return
        if not self._texts[-1][-1].isspace():
            self._add("\n" if hard else " ", start, end, "whole" if hard else "break")
        elif hard:
            self._add("\n", start, end, "whole")

    def hidden(self, shown: str, start: int, end: int) -> None:
        """Something that stands in the sentence but is no prose, such as code."""
        shown = " ".join(shown.split()) or "…"
        shown = shown if len(shown) <= _LONGEST_HIDDEN else shown[: _LONGEST_HIDDEN - 1] + "…"
        self._hidden.append((self._length, self._length + len(shown)))
        self._add(shown, start, end, "whole")

    def markup(self, start: int, end: int) -> None:
        """Delimiters, which `Syntax.keeps_markup` must see even at the passage's edges."""
        self._extent = (self._extent[0] if self._extent else start, end)

    def anchor(self) -> None:
        """Something unseen, such as a footnote's mark, that no word may move past."""
        self._styles += 1
        self._open[-1] = self._open[-1]._replace(style=self._styles)

    def open(self, *, locked: bool = False, may_be_title: bool = False) -> None:
        """Begin inline markup. What may be a title or a label is locked if it begins with a capital."""
        if len(self._open) > MAX_DEPTH:
            raise UserError(TOO_DEEP)
        self._styles += 1
        self._open.append(_Open(self._styles, self._length, locked, may_be_title))

    def close(self) -> None:
        """End the innermost inline markup."""
        self._protect(self._open.pop())

    def _protect(self, opened: _Open) -> None:
        if opened.start < self._length:
            spans = self._locked if opened.locked else self._titles if opened.may_be_title else self._marked
            spans.append((opened.start, self._length))

    def finish(self) -> None:
        """End the passage. One without a letter to read is left out."""
        for opened in self._open:
            self._protect(opened)
        while self._pieces and self._pieces[-1].kind != "plain" and self._texts[-1].isspace():
            del self._pieces[-1], self._texts[-1]
        shown = "".join(self._texts)
        text = self._with_hidden(shown)
        if self._extent and any(map(str.isalpha, text)):
            named = self._titles + [(a, b) for a, b in self._marked if _may_be_label(text, a, b)]
            titles = [(a, b) for a, b in named if next(filter(str.isalpha, text[a:b]), "").isupper()]
            locked = sorted((a, min(b, len(text))) for a, b in self._locked + titles if a < len(text))
            start, end = self._extent
            pieces = tuple(
                piece._replace(raw_start=piece.raw_start - start, raw_end=piece.raw_end - start)
                for piece in self._pieces
            )
            passage = Passage(text, tuple(locked))
            self.proses.append(Prose(passage, shown, self.source[start:end], start, pieces, self.syntax))
        self._begin()

    def _with_hidden(self, shown: str) -> str:
        spans = self._hidden + [match.span() for match in (self._hide.finditer(shown) if self._hide else ())]
        if not spans:
            return shown
        characters = list(shown)
        for start, end in spans:
            characters[start:end] = HIDDEN * (end - start)
        return "".join(characters)

    def _add(self, text: str, start: int, end: int, kind: str) -> None:
        if not text:
            return
        self.markup(start, end)
        first, style, last = self._length, self._open[-1].style, self._pieces[-1] if self._pieces else None
        self._length += len(text)
        if last and kind == last.kind == "plain" and last.raw_end == start and last.style == style:
            self._pieces[-1] = last._replace(end=self._length, raw_end=end)
        else:
            self._pieces.append(Piece(first, self._length, start, end, kind, style, len(self._open) - 1))
        self._texts.append(text)
