"""XLIFF 1.2 and 2.0. Only the text of targets that are still open to change is read."""

import re
from collections import Counter
from collections.abc import Iterator

from untranslate.errors import UserError
from untranslate.formats.html import markup_syntax
from untranslate.formats.po import with_program_words_locked
from untranslate.formats.prose import Prose, ProseBuilder
from untranslate.formats.xml_tree import Characters, Element, parse_xml

_CONTAINERS = ("file", "body", "group", "unit", "trans-unit", "segment")
_HALVES_OF_PAIRS = ("bx", "ex", "bpt", "ept", "it", "sc", "ec", "sm", "em")
_ESCAPED_CODE = re.compile(r"<(code|pre|kbd|samp|tt)\b.{0,2000}?</\1>", re.DOTALL | re.IGNORECASE)


def xliff_proses(source: str, name: str, skipped: Counter[str]) -> list[Prose]:
    """`skipped` counts the targets that the file closes to changes."""
    root = parse_xml(source, name)
    if root.name != "xliff":
        raise UserError(f"{name} is not XLIFF: it begins with <{root.name}>")
    builder = ProseBuilder(source, markup_syntax(source), hide=_ESCAPED_CODE)
    for target in _open_targets(root, True, skipped):
        _read(target, builder)
        builder.finish()
    return list(map(with_program_words_locked, builder.proses))


def _open_targets(parent: Element, translate: bool, skipped: Counter[str]) -> Iterator[Element]:
    for element in parent.elements(*_CONTAINERS):
        allowed = element.attributes.get("translate", "yes" if translate else "no") != "no"
        yield from _open_targets(element, allowed, skipped)
        if target := element.find("target"):
            states = {element.attributes.get("state"), target.attributes.get("state")}
            if not allowed:
                skipped['marked translate="no"'] += 1
            elif states & {"final", "signed-off"} or element.attributes.get("approved") == "yes":
                skipped["marked final"] += 1
            else:
                yield target


def _read(parent: Element, builder: ProseBuilder) -> None:
    protected: set[str | None] = set()  # the annotations of XLIFF 2.0 that are open
    for child in _with_lines_joined(parent, builder.source):
        if isinstance(child, Characters):
            _read_characters(child, builder, bool(protected))
        elif child.name in _HALVES_OF_PAIRS:
            builder.anchor()
            if child.name == "sm" and _is_protected(child):
                protected.add(child.attributes.get("id"))
            elif child.name == "em":
                protected.discard(child.attributes.get("startRef"))
        elif child.name == "mrk" and child.attributes.get("mtype") == "seg":
            builder.finish()
            _read(child, builder)
            builder.finish()
        elif child.name in ("g", "pc", "mrk") and child.children:
            builder.open(locked=bool(protected) or _is_protected(child))
            _read(child, builder)
            builder.close()
        elif child.attributes.get("ctype") == "lb" or child.attributes.get("subType") == "xlf:lb":
            builder.line_break(child.start, child.end, hard=True)
        else:
            builder.hidden(child.attributes.get("equiv-text") or f"<{child.name}/>", child.start, child.end)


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
