"""The prose of a Word paragraph, whose text is spread over runs that each have their own formatting."""

import re
from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from untranslate.formats.prose import Prose, ProseBuilder
from untranslate.formats.xml_tree import Element

_STYLES_LEFT_ALONE = re.compile(
    r"head(?:ing|line)|title|quot|block text|^toc|contents|^index|bibliography|code|verbatim|preformatted"
)
_CODE_STYLES = re.compile(r"code|verbatim|typewriter|keyboard|source text|teletype")
_CODE_FONTS = re.compile(r"courier|consolas|mono\b|menlo|monaco|lucida console|cascadia", re.IGNORECASE)
# Tracked changes of other people, and text that Word fills in by itself.
_LOCKED = ("ins", "moveTo", "fldSimple", "sdt")
_WRAPPERS = ("hyperlink", "smartTag", "customXml", "sdtContent", "dir", "bdo", *_LOCKED)
_SPELT = {"tab": " ", "ptab": " ", "br": "\n", "cr": "\n", "noBreakHyphen": "-"}
_OBJECTS = ("drawing", "pict", "object", "AlternateContent", "sym", "oMath", "oMathPara", "ruby")
_ANCHORS = ("del", "moveFrom", "footnoteReference", "endnoteReference")
_UNSEEN_PROPERTIES = ("lang", "noProof")
_REST_OF_WORD = re.compile(r"\w*")


class Stretch(NamedTuple):
    """What one child of a run adds to the paragraph's text."""

    text: str
    kind: str  # "text", "locked", "hidden" or "anchor"
    element: Element
    run: Element | None = None
    look: tuple[object, ...] = ()
    may_be_title: bool = False


def style_names(styles: Element | None) -> dict[str, str]:
    """Word gives a style an id in the user's language, but its name is in English."""
    found = styles.elements("style") if styles else ()
    return {style.attributes.get("styleId", ""): _value(style.find("name")).lower() for style in found}


def _value(element: Element | None) -> str:
    return element.attributes.get("val", "") if element else ""


def _is_on(element: Element | None) -> bool:
    return element is not None and _value(element) not in ("0", "false", "off")


class ParagraphReader:
    """For one part of the file. A field, such as a table of contents, may span paragraphs."""

    def __init__(self, styles: Mapping[str, str]) -> None:
        self._styles, self._open_fields = styles, 0

    def stretches(self, paragraph: Element) -> list[Stretch]:
        """None for a heading, a quotation or code."""
        stretches = list(self._within(paragraph, False, 0))
        return [] if _STYLES_LEFT_ALONE.search(self._style(paragraph.find("pPr", "pStyle"))) else stretches

    def _style(self, reference: Element | None) -> str:
        return self._styles.get(_value(reference), _value(reference).lower())

    def _within(self, parent: Element, locked: bool, link: int) -> Iterator[Stretch]:
        for child in parent.elements():
            if child.name == "r":
                yield from self._run(child, locked, link)
            elif child.name in _WRAPPERS:
                inner_link = child.start if child.name == "hyperlink" else link
                yield from self._within(child, locked or child.name in _LOCKED, inner_link)
            elif child.name in _OBJECTS or child.name in _ANCHORS:
                yield _without_text(child)

    def _run(self, run: Element, locked: bool, link: int) -> Iterator[Stretch]:
        properties = run.find("rPr") or Element("rPr", {}, 0, 0)
        seen = (item for item in properties.elements() if item.name not in _UNSEEN_PROPERTIES)
        look = (link, *((item.name, *sorted(item.attributes.items())) for item in seen))
        style, fonts = self._style(properties.find("rStyle")), properties.find("rFonts")
        is_code = _CODE_STYLES.search(style) or (
            fonts and _CODE_FONTS.search(fonts.attributes.get("ascii", ""))
        )
        may_be_title = bool(link) or _is_on(properties.find("i")) or style == "emphasis"
        locked = locked or properties.find("rPrChange") is not None or _is_on(properties.find("strike"))
        for child in run.elements():
            if child.name == "fldChar":
                step = {"begin": 1, "end": -1}.get(child.attributes.get("fldCharType", ""), 0)
                self._open_fields = max(self._open_fields + step, 0)
            if child.name == "fldChar" or (child.name == "t" and _is_on(properties.find("vanish"))):
                yield Stretch("", "anchor", child)
            elif child.name == "t" and child.text:
                kind = "hidden" if is_code else "locked" if locked or self._open_fields else "text"
                yield Stretch(child.text, kind, child, run, look, may_be_title)
            elif child.name in _SPELT:
                yield Stretch(_SPELT[child.name], "locked", child, run, look)
            elif child.name in _OBJECTS or child.name in _ANCHORS:
                yield _without_text(child)


def _without_text(element: Element) -> Stretch:
    return (
        Stretch("", "anchor", element) if element.name in _ANCHORS else Stretch("\ufffc", "hidden", element)
    )


def paragraph_proses(stretches: list[Stretch]) -> list[Prose]:
    """Their source is the stretches' text. A word counts as having the look of its first letter."""
    builder = ProseBuilder(text := "".join(stretch.text for stretch in stretches))
    lengths: Counter[tuple[object, ...]] = Counter()
    for stretch in stretches:
        lengths[stretch.look] += len(stretch.text)
    usual = look = max(lengths, key=lengths.__getitem__, default=())
    end = 0
    for stretch in stretches:
        start, end = end, end + len(stretch.text)
        if stretch.kind == "text" and text[start - 1 : start].isalnum():
            word_end = next(_REST_OF_WORD.finditer(text, start, end)).end()
            builder.text(start, word_end)
            start = word_end
        if stretch.run and start < end and stretch.look != look:
            if look != usual:
                builder.close()
            if (look := stretch.look) != usual:
                builder.open(may_be_title=stretch.may_be_title)
        if stretch.kind == "anchor":
            builder.anchor()
        elif stretch.kind == "hidden":
            builder.hidden(stretch.text if stretch.run else "[object]", start, end)
        elif stretch.kind == "locked":
            builder.spelt(stretch.text, start, end, locked=True)
        else:
            builder.text(start, end)
    builder.finish()
    return builder.proses
