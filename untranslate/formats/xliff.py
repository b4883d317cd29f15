"""XLIFF 1.2 and 2.0. Only the text of targets that are still open to change is read."""

import re
from collections import Counter

from untranslate.errors import UserError
from untranslate.formats.html import markup_syntax
from untranslate.formats.po import with_program_words_locked
from untranslate.formats.prose import Prose, ProseBuilder
from untranslate.formats.xml_tree import Characters, Element, parse_xml

_CONTAINERS = ("file", "body", "group", "unit", "trans-unit", "segment", "ignorable")
_HALVES_OF_PAIRS = ("bx", "ex", "bpt", "ept", "it", "sc", "ec", "sm", "em")
_ESCAPED_CODE = re.compile(r"<(code|pre|kbd|samp|tt)\b.{0,2000}?</\1>", re.DOTALL | re.IGNORECASE)


def xliff_proses(source: str, name: str, skipped: Counter[str]) -> list[Prose]:
    """`skipped` counts the targets that the file closes to changes."""
    root = parse_xml(source, name)
    if root.name != "xliff":
        raise UserError(f"{name} is not XLIFF: it begins with <{root.name}>")
    builder = ProseBuilder(source, markup_syntax(source), hide=_ESCAPED_CODE)
    _Reader(builder, skipped).read(root, translate=True)
    return list(map(with_program_words_locked, builder.proses))


class _Reader:
    def __init__(self, builder: ProseBuilder, skipped: Counter[str]) -> None:
        self._builder, self._skipped = builder, skipped
        # The ids of XLIFF 2.0's open annotations that protect text. One may span the segments of a unit.
        self._protecting: set[str | None] = set()

    def read(self, parent: Element, *, translate: bool) -> None:
        if parent.name == "unit":
            self._protecting.clear()
        for element in parent.elements(*_CONTAINERS):
            allowed = element.attributes.get("translate", "yes" if translate else "no") != "no"
            self.read(element, translate=allowed)
            if target := element.find("target"):
                self._target(element, target, allowed)

    def _target(self, parent: Element, target: Element, allowed: bool) -> None:
        states = {parent.attributes.get("state"), target.attributes.get("state")}
        is_final = states & {"final", "signed-off"} or parent.attributes.get("approved") == "yes"
        if parent.name == "ignorable":
            self._note_annotations(target)
        elif is_final or not allowed:
            self._note_annotations(target)
            self._skipped["marked final" if allowed else 'marked translate="no"'] += 1
        else:
            self._content(target)
            self._builder.finish()

    def _note_annotations(self, element: Element) -> None:
        if element.name == "sm" and _is_protected(element):
            self._protecting.add(element.attributes.get("id"))
        elif element.name == "em":
            self._protecting.discard(element.attributes.get("startRef"))
        for child in element.elements():
            self._note_annotations(child)

    def _content(self, parent: Element) -> None:
        builder = self._builder
        for child in _with_lines_joined(parent, builder.source):
            if isinstance(child, Characters):
                _read_characters(child, builder, bool(self._protecting))
            elif child.name in _HALVES_OF_PAIRS:
                builder.anchor()
                self._note_annotations(child)
            elif child.name == "mrk" and child.attributes.get("mtype") == "seg":
                builder.finish()
                self._content(child)
                builder.finish()
            elif child.name in ("g", "pc", "mrk") and child.children:
                builder.open(locked=_is_protected(child))
                self._content(child)
                builder.close()
            elif child.attributes.get("ctype") == "lb" or child.attributes.get("subType") == "xlf:lb":
                builder.line_break(child.start, child.end, hard=True)
            else:
                shown = child.attributes.get("equiv-text") or f"<{child.name}/>"
                builder.hidden(shown, child.start, child.end)


def _is_protected(element: Element) -> bool:
    kind = element.attributes.get("mtype") or element.attributes.get("type")
    return element.attributes.get("translate") == "no" or kind in ("protected", "term")


def _with_lines_joined(parent: Element, source: str) -> list[Element | Characters]:
    """The parser hands over each line by itself. Joined, those that are spelt as they read have no text."""
    children: list[Element | Characters] = []
    for child in parent.children:
        if isinstance(child, Characters) and (child.in_cdata or source[child.start] != "&"):
            last = children[-1] if children else None
            if isinstance(last, Characters) and not last.text and last.end == child.start:
                child = child._replace(start=children.pop().start)
            child = child._replace(text="")
        children.append(child)
    return children


def _read_characters(characters: Characters, builder: ProseBuilder, locked: bool) -> None:
    if locked:
        builder.open(locked=True)
    if characters.text:
        builder.spelt(characters.text, characters.start, characters.end)
    else:
        builder.text(characters.start, characters.end, guess_breaks=True)
    if locked:
        builder.close()
