"""Word's .docx: the body, tables, notes, headers and footers. A part without an edit keeps its bytes."""

import re
import shutil
import zlib
from collections import defaultdict
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from copy import copy
from dataclasses import dataclass
from functools import partial
from io import BytesIO
from pathlib import Path
from typing import BinaryIO, cast
from zipfile import ZIP_DEFLATED, ZIP_STORED, BadZipFile, ZipFile

from untranslate.errors import UserError
from untranslate.formats.reading import MAX_CHARACTERS
from untranslate.formats.units import Document, Text, Unit
from untranslate.formats.word_paragraphs import ParagraphReader, paragraph_proses, style_names
from untranslate.formats.word_runs import Tracker, run_changes
from untranslate.formats.xml_tree import Element, parse_xml
from untranslate.text.passages import Change, apply_changes

# A real file unpacks to some ten times its size.
_LARGEST_RATIO, _ALWAYS_UNPACKED = 200, 5_000_000
_PROSE_PARTS = ("document.main", "template.main", "footnotes", "endnotes", "header", "footer")
_ANNOTATION_ID = re.compile(r""":id\s*=\s*["'](\d{1,10})["']""")
_LARGEST_ID = 2**31 - 1


@dataclass(slots=True)
class _Paragraph(Unit):
    part: str = ""


def word_document(path: Path, *, track_changes: bool = False) -> Document:
    """Paragraphs are numbered through the body, and then through the other parts."""
    with _opened(path) as archive:
        _refuse_bombs(archive, path)
        types = _read_part(archive, "[Content_Types].xml", path)
        names = [
            (_PROSE_PARTS.index(kind), entry.attributes.get("PartName", "").lstrip("/"))
            for entry in parse_xml(types, str(path)).elements("Override")
            for kind in _PROSE_PARTS
            if entry.attributes.get("ContentType", "").endswith(f"wordprocessingml.{kind}+xml")
        ]
        present = set(archive.namelist())
        names = [(rank, name) for rank, name in sorted(names) if name in present]
        if not names or names[0][0] > 1:
            raise UserError(f"{path} is not a Word document: it has no main text")
        parts = {name: _read_part(archive, name, path) for _, name in names}
        styles = _read_part(archive, "word/styles.xml", path) if "word/styles.xml" in present else ""
    if sum(map(len, parts.values())) > MAX_CHARACTERS:
        raise UserError(f"{path} holds more than {MAX_CHARACTERS:,} characters of XML; split it")
    used = {int(number) for xml in parts.values() for number in _ANNOTATION_ID.findall(xml)}
    first_id = max((number for number in used if number < _LARGEST_ID // 2), default=0) + 1
    style_tree = parse_xml(styles, f"{path}, word/styles.xml") if styles else None
    units = _units(path, parts, style_names(style_tree), Tracker(first_id) if track_changes else None)
    return Document(str(path), "docx", units, partial(_write, path, parts))


@contextmanager
def _opened(path: Path) -> Iterator[ZipFile]:
    try:
        with ZipFile(path) as archive:
            yield archive
    except (BadZipFile, zlib.error, EOFError) as error:
        raise UserError(f"{path} is not a whole .docx file, or has a password ({error})") from None


def _refuse_bombs(archive: ZipFile, path: Path) -> None:
    members = archive.infolist()
    unpacked = sum(member.file_size for member in members)
    if unpacked > max(_ALWAYS_UNPACKED, _LARGEST_RATIO * path.stat().st_size):
        raise UserError(f"{path} would unpack to {unpacked:,} bytes, over {_LARGEST_RATIO} times its size")
    if any(
        member.compress_type not in (ZIP_STORED, ZIP_DEFLATED) or member.flag_bits & 1 for member in members
    ):
        raise UserError(f"{path} is encrypted, or compressed in a way that Word does not use")


def _read_part(archive: ZipFile, name: str, path: Path) -> str:
    try:
        size = archive.getinfo(name).file_size
        if size > MAX_CHARACTERS:
            raise UserError(f"{path} holds more than {MAX_CHARACTERS:,} characters of XML; split it")
        with archive.open(name) as stream:
            return stream.read(size + 1).decode()
    except KeyError:
        raise UserError(f"{path} is not a Word document: it has no {name}") from None
    except UnicodeDecodeError:
        raise UserError(f"{path}, {name}: not UTF-8 text; save the file again with Word") from None


def _units(
    path: Path, parts: dict[str, str], styles: dict[str, str], tracker: Tracker | None
) -> Iterator[Unit]:
    number = 0
    for name, xml in parts.items():
        reader = ParagraphReader(styles)
        for paragraph in _paragraphs(parse_xml(xml, f"{path}, {name}")):
            number += 1
            stretches = reader.stretches(paragraph)
            if proses := paragraph_proses(stretches):
                value = "".join(stretch.text for stretch in stretches)
                text = Text(value, proses, respell=partial(run_changes, xml, stretches, tracker))
                yield _Paragraph(number, [text], part=name)


def _paragraphs(parent: Element) -> Iterator[Element]:
    """Not those of text boxes, which stand within a paragraph and are stored twice."""
    for child in parent.elements():
        if child.name == "p":
            yield child
        elif not (
            child.name == "sdt" and (child.find("sdtPr", "dataBinding") or child.find("sdtPr", "lock"))
        ):
            yield from _paragraphs(child)


def _write(path: Path, parts: dict[str, str], stream: BinaryIO, units: Iterable[Unit]) -> None:
    changes: defaultdict[str, list[Change]] = defaultdict(list)
    for unit in units:
        changes[cast(_Paragraph, unit).part] += unit.changes()
    if not any(changes.values()):
        with path.open("rb") as unchanged:
            shutil.copyfileobj(unchanged, stream)
        return
    packed = BytesIO()  # The stream may not be able to seek.
    with _opened(path) as source, ZipFile(packed, "w") as target:
        target.comment = source.comment
        for member in source.infolist():
            with source.open(member) as old, target.open(copy(member), "w") as new:
                if changes[member.filename]:
                    new.write(apply_changes(parts[member.filename], changes[member.filename]).encode())
                else:
                    shutil.copyfileobj(old, new)
    stream.write(packed.getbuffer())
