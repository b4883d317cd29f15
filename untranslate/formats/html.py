"""HTML, by itself or within Markdown."""

import html
import re
from html.parser import HTMLParser
from typing import NamedTuple

from untranslate.errors import UserError
from untranslate.formats.prose import MAX_DEPTH, TOO_DEEP, Prose, ProseBuilder, Syntax

_LEFT_ALONE = {
    *("head", "title", "script", "style", "noscript", "template", "pre", "xmp", "textarea", "select"),
    *("blockquote", "h1", "h2", "h3", "h4", "h5", "h6", "button", "nav", "address", "iframe"),
}
_BLOCKS = _LEFT_ALONE | {
    *("html", "body", "main", "article", "section", "aside", "header", "footer", "div", "p", "center"),
    *("ul", "ol", "li", "dl", "dt", "dd", "table", "caption", "thead", "tbody", "tfoot", "tr", "td", "th"),
    *("figure", "figcaption", "details", "summary", "form", "fieldset", "legend", "label", "dialog"),
}
_CODE = {"code", "kbd", "samp", "var", "tt", "math", "svg", "rt"}
_LOCKED = {"q", "cite", "abbr", "dfn", "time", "data", "sup", "sub", "del", "ins", "s", "strike"}
_MAY_BE_TITLES = {"i", "em", "a"}
_INLINE = _CODE | _LOCKED | _MAY_BE_TITLES | {"b", "strong", "u", "span", "font", "mark", "small", "big"}
# What the start of an element ends, since these end tags may be left out.
_ENDS = {
    "li": {"li"},
    "dt": {"dt", "dd"},
    "dd": {"dt", "dd"},
    "td": {"td", "th"},
    "th": {"td", "th"},
    "tr": {"td", "th", "tr"},
    "tbody": {"td", "th", "tr", "thead", "tbody"},
    "body": {"head"},
}
_VOID = {"img", "input", "meta", "link", "source", "area", "col", "embed", "track", "base", "param"}
_ENTITY = re.compile(r"&(?:#\d{1,8}|#[xX][\da-fA-F]{1,8}|\w{1,32});?")


class _Element(NamedTuple):
    name: str
    protects: bool


def markup_syntax(source: str) -> Syntax:
    """For HTML and XML. A file that is all ASCII may declare any encoding, so it stays ASCII."""
    encoding = "ascii" if source.isascii() else "utf-8"
    return Syntax(lambda new: html.escape(new, quote=False).encode(encoding, "xmlcharrefreplace").decode())


def html_proses(source: str) -> list[Prose]:
    """Attributes, code, headings, quotations and whatever has translate="no" stay."""
    builder = ProseBuilder(source, markup_syntax(source))
    HtmlReader(builder).read(0, len(source))
    builder.finish()
    return builder.proses


class HtmlReader(HTMLParser):
    """Hands stretches of the builder's source to it. Open elements carry over from one to the next."""

    def __init__(self, builder: ProseBuilder) -> None:
        super().__init__()
        self._builder, self._source = builder, builder.source
        self._elements: list[_Element] = []
        self._line_starts, self._end = [0], 0

    @property
    def leaves_alone(self) -> bool:
        return any(element.protects and element.name in _BLOCKS for element in self._elements)

    @property
    def in_code(self) -> bool:
        return any(element.name in _CODE for element in self._elements)

    def read(self, start: int, end: int) -> None:
        stretch = self._source[start:end]
        self._line_starts = [start, *(start + match.end() for match in re.finditer("\n", stretch))]
        self._end = end
        self.reset()
        try:
            # Never closed: what follows an unfinished tag or comment stays, and closing is quadratic on it.
            self.feed(stretch + "\n")
        except (AssertionError, ValueError):
            raise UserError(
                f"not HTML from line {self._source.count(chr(10), 0, self._place()) + 1}"
            ) from None

    def close_inline(self) -> None:
        """At the end of a paragraph of Markdown."""
        while self._elements and self._elements[-1].name not in _BLOCKS:
            self._pop()

    def _place(self) -> int:
        line, column = self.getpos()
        return self._line_starts[line - 1] + column if line <= len(self._line_starts) else self._end

    def handle_starttag(self, tag: str, attrs: list[tuple[str, str | None]]) -> None:
        start, attributes = self._place(), {name: (value or "").lower() for name, value in attrs}
        end = start + len(self.get_starttag_text() or "")
        marked = attributes.get("translate") == "no" or "notranslate" in attributes.get("class", "").split()
        if tag in _BLOCKS:
            self.close_inline()
            while self._elements and self._elements[-1].name in {"p", *_ENDS.get(tag, ())}:
                self._pop()
            self._builder.finish()
            self._elements.append(_Element(tag, marked or tag in _LEFT_ALONE))
        elif tag in _INLINE or (marked and tag not in _VOID):
            self._builder.open(locked=marked or tag in _LOCKED, may_be_title=tag in _MAY_BE_TITLES)
            self._elements.append(_Element(tag, marked))
        elif tag in ("br", "hr"):
            self._builder.line_break(start, end, hard=True)
        elif tag == "wbr":
            self._builder.anchor()
        elif not self.leaves_alone:
            self._builder.hidden(f"<{tag}>", start, end)
        if len(self._elements) > MAX_DEPTH:
            raise UserError(TOO_DEEP)

    def handle_endtag(self, tag: str) -> None:
        names = [element.name for element in self._elements]
        if tag not in names:
            self._builder.anchor()
            return
        for _ in range(names[::-1].index(tag) + 1):
            self._pop()

    def _pop(self) -> None:
        if self._elements.pop().name in _BLOCKS:
            self._builder.finish()
        else:
            self._builder.close()

    def handle_comment(self, data: str) -> None:
        self._builder.anchor()

    handle_pi = handle_decl = unknown_decl = handle_comment  # type: ignore[assignment]

    def handle_data(self, data: str) -> None:
        start = self._place()
        if start >= self._end or self.leaves_alone:
            return
        end = start + 1 if self._source[start] == "<" else self._source.find("<", start, self._end)
        end = self._end if end < 0 else end
        if self.in_code:
            self._builder.hidden(data, start, end)
            return
        for entity in _ENTITY.finditer(self._source, start, end):
            if (text := html.unescape(entity[0])) != entity[0]:
                self._builder.text(start, entity.start())
                self._builder.spelt(text, *entity.span())
                start = entity.end()
        self._builder.text(start, end)
