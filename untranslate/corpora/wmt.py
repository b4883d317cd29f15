"""Reads one role of a test set (source, reference or hypothesis) from WMT SGML, WMT XML or plain text."""

import re
from dataclasses import dataclass, field
from pathlib import Path
from typing import Literal
from xml.etree import ElementTree

from untranslate.errors import UserError
from untranslate.text.lines import read_lines

Role = Literal["src", "ref", "hyp"]
Key = tuple[str, str]  # document, segment

_XML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?(?:<!--.*?-->\s*)?<dataset\b", re.DOTALL)
_SGML_START = re.compile(r"\s*(?:<\?xml[^>]*>\s*)?<(?:srcset|refset|tstset|doc\s)", re.IGNORECASE)
# SGML is not XML: `&` and `<` stand bare in the text, and an attribute may be repeated.
_SGML_TAG = re.compile(r"<(doc|seg)\b([^<>]*)>", re.IGNORECASE)
_SEGMENT_END = re.compile(r"</seg\s*>", re.IGNORECASE)
_ATTRIBUTE = re.compile(r"""\b(\w+)\s*=\s*(?:"([^"]*)"|'([^']*)'|([^\s"']+))""")


@dataclass
class Segments:
    """`versions` holds one text for each system or translator in the file, under its name."""

    path: Path
    marked_up: bool
    versions: dict[str, dict[Key, str]] = field(default_factory=dict)
    origins: dict[Key, str] = field(default_factory=dict)
    language: str | None = None

    def add(self, version: str, key: Key, text: str, origin: str | None) -> None:
        texts = self.versions.setdefault(version, {})
        if key in texts:
            raise UserError(f"{self.path}: document {key[0]} has segment {key[1]} twice")
        texts[key] = " ".join(text.split())
        if origin:
            self.origins[key] = origin


def read_segments(path: Path, role: Role) -> Segments:
    lines = list(read_lines(path))
    text = "\n".join(lines)
    if _XML_START.match(text):
        segments = _read_xml(path, text, role)
    elif _SGML_START.match(text):
        segments = _read_sgml(path, text)
    else:
        segments = Segments(path, marked_up=False)
        for number, line in enumerate(lines, 1):
            segments.add("", ("", str(number)), line, None)
    if not segments.versions:
        raise UserError(
            f"{path} holds no " + (f"<{role}> segments" if _XML_START.match(text) else "segments")
        )
    return segments


def _read_sgml(path: Path, text: str) -> Segments:
    segments = Segments(path, marked_up=True)
    document: dict[str, str] = {}
    *closed, rest = _SEGMENT_END.split(text)
    for piece in [*closed, rest]:
        for tag in _SGML_TAG.finditer(piece):
            attributes = _attributes(tag[2])
            if tag[1].lower() == "doc":
                document = attributes
                continue
            key, content = (document.get("docid", ""), attributes.get("id", "")), piece[tag.end() :]
            if piece is rest or "<seg " in content.lower():
                raise UserError(f"{path}: segment {key[1]} of document {key[0]} has no </seg>")
            segments.add(document.get("sysid", ""), key, content, document.get("origlang"))
            break
    return segments


def _attributes(text: str) -> dict[str, str]:
    """Of a repeated attribute, the first counts."""
    return {name.lower(): "".join(value) for name, *value in reversed(_ATTRIBUTE.findall(text))}


def _read_xml(path: Path, text: str, role: Role) -> Segments:
    try:
        root = ElementTree.fromstring(text.lstrip())
    except ElementTree.ParseError as error:
        raise UserError(f"{path} is not valid XML: {error}") from None
    segments = Segments(path, marked_up=True)
    for document in root.iter("doc"):
        for version in document.findall(role):
            name = "" if role == "src" else version.get("system") or version.get("translator", "")
            segments.language = version.get("lang")
            for segment in version.iter("seg"):
                key = document.get("id", ""), segment.get("id", "")
                segments.add(name, key, "".join(segment.itertext()), document.get("origlang"))
    return segments
