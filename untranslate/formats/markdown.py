"""Markdown: CommonMark with tables, footnotes, task lists, mathematics and front matter."""

import re
from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from typing import Any

from pyromark import Markdown, Options

from untranslate.errors import UserError
from untranslate.formats.html import HtmlReader
from untranslate.formats.prose import MAX_DEPTH, TOO_DEEP, Prose, ProseBuilder, Syntax
from untranslate.text.lines import BYTE_ORDER_MARK
from untranslate.text.passages import Change, apply_changes

_PARSER = Markdown(
    options=Options.ENABLE_TABLES
    | Options.ENABLE_FOOTNOTES
    | Options.ENABLE_STRIKETHROUGH
    | Options.ENABLE_TASKLISTS
    | Options.ENABLE_YAML_STYLE_METADATA_BLOCKS
    | Options.ENABLE_PLUSES_DELIMITED_METADATA_BLOCKS
    | Options.ENABLE_MATH
    | Options.ENABLE_WIKILINKS
)
_LEFT_ALONE = {"Heading", "BlockQuote", "CodeBlock", "MetadataBlock", "HtmlBlock"}
_INLINE = {"Emphasis", "Strong", "Strikethrough", "Link"}
# In the other kinds of link, the text is also the address or the label.
_LINKS_WITH_FREE_TEXT = ("Inline", "Reference")
# What site generators read: `:::note`, `!!! warning`, and the import lines of MDX.
_DIRECTIVE = re.compile(
    r"(?<![^\r\n])(?::::|!!! |\?\?\? |import .{1,200} from ['\"]|export (?:const|default) )"
)
# Code as Jekyll and Hugo mark it.
_TEMPLATE_CODE = re.compile(
    r"(?s)(?<![^\r\n])[ \t]{0,8}\{(?:%-?|\{[<%]) *(highlight|codeblock)\b.*?(?:(?:end|/ ?)\1|\Z)"
)
_UNFENCED_CODE = re.compile(r"[:{;]\r?\n(?:  |\t)")
_INDENT = re.compile(r"[ \t]*")
# How far from an edit markup is checked. All of a long paragraph for each edit would take quadratic time.
_REACH = 500
_ADDRESS_OR_TAG = re.compile(r"\][:(]|<")
_HARMLESS = re.compile(r"(?:[^\W\d_]|[ ,.'’])*")


def markdown_proses(source: str, *, in_string: bool = False) -> list[Prose]:
    """Code, front matter, headings and block quotes stay.

    A string need not have been written as Markdown, so there a line break may end a sentence.
    """
    proses = _Reader(source, in_string).read()
    edges = [edge for block in _TEMPLATE_CODE.finditer(source) for edge in block.span()]
    return [prose for prose in proses if _lies_outside(prose, edges)] if edges else proses


def _lies_outside(prose: Prose, edges: list[int]) -> bool:
    """`edges` are the starts and ends of blocks, in order."""
    passed = bisect_right(edges, prose.offset)
    return passed % 2 == 0 and passed == bisect_left(edges, prose.offset + len(prose.raw))


class _Reader:
    def __init__(self, source: str, in_string: bool) -> None:
        self._source, self._in_string = source, in_string
        self._builder = ProseBuilder(source, _SYNTAX)
        self._html = HtmlReader(self._builder)
        self._depth = self._done = 0

    def read(self) -> list[Prose]:
        skip_to = None
        for kind, detail, start, end in _events(self._source):
            self._depth += (kind == "Start") - (kind == "End")
            if self._depth > MAX_DEPTH:
                raise UserError(TOO_DEEP)
            if skip_to is not None:
                skip_to = None if self._depth == skip_to else skip_to
            elif kind == "Start":
                skip_to = None if self._start(*_named(detail), start, end) else self._depth - 1
            elif kind == "End":
                self._end(_named(detail)[0], end)
            else:
                self._leaf(kind, detail, start, end)
        return self._builder.proses

    def _start(self, tag: str, attributes: Any, start: int, end: int) -> bool:
        """Returns whether to read what the element holds."""
        self._done = start
        if tag == "Image" or (tag == "Link" and attributes["link_type"] not in _LINKS_WITH_FREE_TEXT):
            self._builder.hidden("[image]" if tag == "Image" else self._source[start:end], start, end)
            return False
        if tag in _INLINE:
            self._builder.markup(start, start)
            self._builder.open(locked=tag == "Strikethrough", may_be_title=tag != "Strong")
            return True
        self._end_passage()
        if tag == "HtmlBlock":
            self._html.read(start, end)
            self._end_passage()
        if self._in_string and tag == "Paragraph" and self._depth == 1:
            return not _UNFENCED_CODE.search(self._source, start, end)
        return tag not in _LEFT_ALONE

    def _end(self, tag: str, end: int) -> None:
        self._done = end
        if tag in _INLINE:
            self._builder.markup(end, end)
            self._builder.close()
        else:
            self._end_passage()

    def _end_passage(self) -> None:
        self._html.close_inline()
        self._builder.finish()

    def _leaf(self, kind: str, detail: Any, start: int, end: int) -> None:
        source, builder = self._source, self._builder
        if kind == "InlineHtml":
            builder.markup(start, start)
            self._html.read(start, end)
            builder.markup(end, end)
        elif self._html.leaves_alone or kind == "TaskListMarker":
            pass
        elif kind in ("SoftBreak", "HardBreak"):
            start = self._done + len(source[self._done : start].rstrip(" \t"))
            end = next(_INDENT.finditer(source, end)).end()
            hard = kind == "HardBreak" or (self._in_string and builder.ends_sentence(start, end))
            builder.line_break(start, end, hard=hard)
        elif kind == "FootnoteReference":
            builder.markup(start, end)
            builder.anchor()
        elif kind == "Rule":
            self._end_passage()
        elif kind != "Text" or self._html.in_code or _DIRECTIVE.match(source, start):
            builder.hidden(detail, start, end)
        elif _for_parser(source[start:end]) != detail:
            builder.spelt(detail, start, end)
        elif start > self._done and source[start - 1] == "\\":
            builder.spelt(detail[0], start - 1, start + 1, locked=True)
            builder.text(start + 1, end)
        else:
            builder.text(start, end)
        self._done = end


def _named(event: Any) -> tuple[str, Any]:
    return (event, None) if isinstance(event, str) else next(iter(event.items()))


def _for_parser(text: str) -> str:
    """At the same length. It takes no half of an emoji, and misses a fence after a lone carriage return."""
    return re.sub("\r(?!\n)", "\n", text).encode(errors="replace").decode()


def _events(source: str) -> Iterator[tuple[str, Any, int, int]]:
    """The parser counts bytes of UTF-8, and we count characters."""
    skipped = int(source.startswith(BYTE_ORDER_MARK))
    encoded = _for_parser(source[skipped:]).encode()
    extra = [match.start() for match in re.finditer(rb"[\x80-\xbf]", encoded)]
    for event, place in _PARSER.events_with_range(encoded.decode()):
        start, end = (skipped + at - bisect_left(extra, at) for at in (place["start"], place["end"]))
        yield *_named(event), start, end


def _keeps_markup(raw: str, changes: list[Change]) -> bool:
    """Words can make or break markup: `1.` at the start of a line, or a space just inside `*`."""
    if all(_is_among_words(raw, change) for change in changes):
        return True
    if any(raw[start - 1 : start] == "\\" for start, _, _ in changes):
        return False
    start = max(changes[0].start - _REACH, 0)
    near = raw[start : changes[-1].end + _REACH]
    return _markup(near) == _markup(apply_changes(near, (change.shifted(-start) for change in changes)))


def _is_among_words(raw: str, change: Change) -> bool:
    """Most edits are, and need no parsing."""
    start, end, new = change
    may_complete_a_link = _ADDRESS_OR_TAG.search(raw, max(start - _REACH, 0), start)
    return start > 1 and not may_complete_a_link and bool(_HARMLESS.fullmatch(raw[start - 2 : end + 2] + new))


def _markup(paragraph: str) -> list[Any]:
    unindented = _for_parser(re.sub(r"(?<=[\r\n])[ \t]+", "", paragraph))
    return [event for event in _PARSER.events(unindented) if _named(event)[0] != "Text"]


_SYNTAX = Syntax(forbidden=re.compile(r"[\\`*_\[\]<>|~]|&#?\w+;"), keeps_markup=_keeps_markup)
