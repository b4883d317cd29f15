"""XML as a tree whose nodes know where they stand in the source, so that edits can be spliced into it."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple
from xml.parsers import expat

from untranslate.errors import UserError
from untranslate.formats.prose import MAX_DEPTH, TOO_DEEP

_TAG = re.compile(r"""<[^"'>]*(?:(?:"[^"]*"|'[^']*')[^"'>]*)*>""")


class Characters(NamedTuple):
    """`source[start:end]` spells `text`."""

    text: str
    start: int
    end: int
    in_cdata: bool = False


@dataclass(slots=True)
class Element:
    """Its name and those of its attributes are without their namespaces."""

    name: str
    attributes: dict[str, str]
    start: int
    content_start: int
    content_end: int = 0
    end: int = 0
    children: list["Element | Characters"] = field(default_factory=list)

    def elements(self, *names: str) -> Iterator["Element"]:
        """Its children with one of these names, or all."""
        return (c for c in self.children if isinstance(c, Element) and (not names or c.name in names))

    def find(self, *path: str) -> "Element | None":
        found = next(self.elements(path[0]), None)
        return found.find(*path[1:]) if found and path[1:] else found

    @property
    def text(self) -> str:
        return "".join(child.text for child in self.children)


def parse_xml(source: str, name: str) -> Element:
    """Returns the root. Nothing is fetched, and declared entities, which can multiply, are refused."""
    return _Parser(source).parse(name)


class _Parser:
    def __init__(self, source: str) -> None:
        self._source, self._encoded = source, source.encode()
        self._byte = self._character = 0
        self._open, self._in_cdata = [Element("", {}, 0, 0)], False
        self._expat = parser = expat.ParserCreate("utf-8", " ")
        parser.StartElementHandler, parser.EndElementHandler = self._start, self._end
        parser.CharacterDataHandler = self._characters
        parser.SkippedEntityHandler = lambda *_: self._characters("\ufffd")
        parser.StartCdataSectionHandler = parser.EndCdataSectionHandler = self._toggle_cdata
        parser.EntityDeclHandler = self._refuse_entity

    def parse(self, name: str) -> Element:
        try:
            self._expat.Parse(self._encoded, True)
        except expat.ExpatError as error:
            raise UserError(
                f"{name}, line {error.lineno}: malformed XML ({expat.ErrorString(error.code)})"
            ) from None
        except UserError as error:
            raise UserError(f"{name}, line {self._expat.CurrentLineNumber}: {error}") from None
        return next(self._open[0].elements())

    def _place(self) -> int:
        byte = self._expat.CurrentByteIndex
        self._character += len(self._encoded[self._byte : byte].decode())
        self._byte = byte
        return self._character

    def _start(self, name: str, attributes: dict[str, str]) -> None:
        if len(self._open) > MAX_DEPTH:
            raise UserError(TOO_DEEP)
        start, local = self._place(), {key.rpartition(" ")[2]: value for key, value in attributes.items()}
        element = Element(
            name.rpartition(" ")[2], local, start, next(_TAG.finditer(self._source, start)).end()
        )
        self._open[-1].children.append(element)
        self._open.append(element)

    def _end(self, name: str) -> None:
        element = self._open.pop()
        if self._source[element.content_start - 2] == "/":
            element.content_end = element.end = element.content_start
        else:
            element.content_end = self._place()
            element.end = self._source.index(">", element.content_end) + 1

    def _characters(self, text: str) -> None:
        start = self._place()
        if self._source[start] == "&" and not self._in_cdata:
            end = self._source.index(";", start) + 1
        else:
            end = start + len(text) + self._source.startswith("\r\n", start)
        self._open[-1].children.append(Characters(text, start, end, self._in_cdata))

    def _toggle_cdata(self) -> None:
        self._in_cdata = not self._in_cdata

    def _refuse_entity(self, name: str, *_: object) -> None:
        raise UserError(f"declares the entity '{name}'; files that declare entities are not read")
