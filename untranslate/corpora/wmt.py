"""Reads one role of a test set (source, reference or hypothesis) from WMT SGML, WMT XML or plain text."""

import html
import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from untranslate.errors import UserError
from untranslate.text.lines import read_lines

Role = Literal["src", "ref", "hyp"]
Layout = Literal["plain", "sgml", "xml"]
Key = tuple[str, str]  # document, segment

_FIRST_TAG = re.compile(r"<(dataset|mteval|srcset|refset|tstset|doc|seg)[\s>]", re.IGNORECASE)
_SEGMENT_LINE = re.compile(r"^[ \t]*<seg id=", re.IGNORECASE | re.MULTILINE)
# SGML is not XML: `&` and `<` stand bare in the text, and an attribute may be repeated.
_SGML_TAG = re.compile(r"<!--.*?(?:-->|\Z)|<(refset|tstset|doc|seg)\b([^<>]*)>", re.IGNORECASE | re.DOTALL)
_SEGMENT_END = re.compile(r"</seg\s*>|<seg\s", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")
_ENTITY = re.compile(r"&(?:amp|lt|gt|quot|apos|#\d{1,7}|#x[\da-fA-F]{1,6});")


@dataclass
class Segments:
    """`versions` holds one text for each system or translator in the file, under its name."""

    path: Path
    layout: Layout
    versions: dict[str, dict[Key, str]] = field(default_factory=dict)
    origins: dict[Key, str] = field(default_factory=dict)
    language: str | None = None
    in_suites: set[Key] = field(default_factory=set)  # Systems translate these, but no one scores them.

    def add(self, version: str, key: Key, text: str, origin: str | None) -> None:
        texts = self.versions.setdefault(version, {})
        if key in texts:
            raise UserError(f"{self.path}: document {key[0]} has segment {key[1]} twice")
        texts[key] = " ".join(text.split())
        if origin:
            self.origins[key] = origin


def read_segments(path: Path, role: Role) -> Segments:
    """The file's content tells its layout."""
    lines = list(read_lines(path))
    text = "\n".join(lines).lstrip()
    # Any declaration, comment or wrapper may come before the first tag that we know.
    first = _FIRST_TAG.search(text) if text.startswith("<") or _SEGMENT_LINE.search(text) else None
    if first and "<dataset" in text[: text.find("<seg")]:
        segments = _read_xml(path, text, role)
    elif first:
        segments = _read_sgml(path, text, escaped=first[1] == "mteval")
    else:
        segments = Segments(path, "plain")
        for number, line in enumerate(lines, 1):
            segments.add("", ("", str(number)), line, None)
    if not segments.versions:
        raise UserError(f"{path} holds no " + (f"<{role}> " if segments.layout == "xml" else "") + "segments")
    return segments


def _read_sgml(path: Path, text: str, escaped: bool) -> Segments:
    """NIST's <mteval> has the same tags. It escapes its text, and names a version on the set."""
    segments, position, set_name = Segments(path, "sgml"), 0, ""
    document: dict[str, str] = {}
    while tag := _SGML_TAG.search(text, position):
        name, attributes, position = (tag[1] or "").lower(), _attributes(tag[2] or ""), tag.end()
        if name in ("refset", "tstset"):
            set_name = attributes.get("refid") or attributes.get("sysid", "")
        elif name == "doc":
            document = attributes
        elif name == "seg":
            key, content = (document.get("docid", ""), attributes.get("id", "")), ""
            if not tag[0].endswith("/>"):
                end = _SEGMENT_END.search(text, position)
                if not end or not end[0].startswith("</"):
                    raise UserError(f"{path}: segment {key[1]} of document {key[0]} has no </seg>")
                content, position = text[position : end.start()], end.end()
            if escaped:
                content = _ENTITY.sub(lambda entity: html.unescape(entity[0]), content)
            segments.add(document.get("sysid", set_name), key, content, document.get("origlang"))
    return segments


def _attributes(text: str) -> dict[str, str]:
    """Of a repeated attribute, the first counts. As in XML, a line break in a value is a space."""
    found = _ATTRIBUTE.findall(text.replace("\n", " "))
    return {name.lower(): "".join(value) for name, *value in reversed(found)}


def _read_xml(path: Path, text: str, role: Role) -> Segments:
    try:
        root = ElementTree.fromstring(text)
    except ElementTree.ParseError as error:
        raise UserError(f"{path} is not valid XML: {error}") from None
    segments = Segments(path, "xml")
    for document in root.iter("doc"):
        is_suite = "testsuite" in document.attrib
        if is_suite and role != "src":
            continue
        for version in document.findall(role):
            name = "" if role == "src" else version.get("system") or version.get("translator", "")
            segments.language = segments.language or version.get("lang")
            for segment in version.iter("seg"):
                key, content = (document.get("id", ""), segment.get("id", "")), "".join(segment.itertext())
                if is_suite:
                    segments.in_suites.add(key)
                segments.add(name, key, content, document.get("origlang"))
    return segments
