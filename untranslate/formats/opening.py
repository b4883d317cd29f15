"""Opens a file in its format."""

import sys
from collections import Counter
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import chain
from pathlib import Path

from untranslate.errors import UserError
from untranslate.formats import names
from untranslate.formats.html import html_proses
from untranslate.formats.json_rows import json_units
from untranslate.formats.markdown import markdown_proses
from untranslate.formats.plain import line_units, wrapped_proses
from untranslate.formats.po import po_units
from untranslate.formats.prose import Prose
from untranslate.formats.reading import read_blocks, read_whole
from untranslate.formats.table_rows import table_units
from untranslate.formats.units import Document, Unit, paragraphs, text_document
from untranslate.formats.word import word_document
from untranslate.formats.xliff import xliff_proses
from untranslate.text.lines import BYTE_ORDER_MARK, is_gzip, name_of, read_raw_lines

_WHOLE_FILES: dict[str, Callable[[str], list[Prose]]] = {
    "wrapped": wrapped_proses,
    "markdown": markdown_proses,
    "html": html_proses,
}


def open_document(
    path: Path | None, *, format: str | None = None, fields: Sequence[str] = (), track_changes: bool = False
) -> Document:
    """None is standard input. Without `format`, the name tells it, or for records the first character."""
    name, chosen = name_of(path), _chosen_format(path, format)
    if chosen in names.RECORDS and not fields:
        raise UserError(f"{name} holds records: name the field to read with --field")
    if fields and chosen not in (None, *names.RECORDS) and (format or chosen != "lines"):
        raise UserError(f"--field is for records, but {name} is read as {chosen}")
    if not all(field.strip() for field in fields):
        raise UserError("--field needs a name")
    if track_changes and chosen != "docx":
        raise UserError(f"--track-changes is for Word documents, and {name} is none")
    if chosen in names.BINARY:
        return _binary_document(path, chosen, fields, track_changes)
    start = _first_bytes(path)
    names.refuse_binary(start, name)
    if fields:
        return _records(path, chosen, fields)
    if not chosen and start.startswith((b'{"', b'[{"')):
        raise UserError(f"{name} seems to hold JSON: name the field with --field, or use --format lines")
    hints: list[str] = []
    skipped: Counter[str] = Counter()
    parts: Iterable[Unit | str]
    if chosen == "po":
        parts = po_units(read_raw_lines(path), name)
    elif chosen == "xliff":
        source = read_whole(path)
        parts = paragraphs(source, xliff_proses(source, name, skipped))
    elif chosen in _WHOLE_FILES:
        parts = _whole_file(read_whole(path), chosen, name)
    else:
        parts = line_units(read_raw_lines(path), name, None if format else hints)
    return replace(text_document(name, chosen or "lines", parts), hints=hints, skipped=skipped)


def _chosen_format(path: Path | None, word: str | None) -> str | None:
    if path:
        path.stat()  # A missing file is reported as that, whatever its name.
    if word or not path:
        return names.named_format(word) if word else None
    names.refuse_unread_format(path)
    return names.format_by_name(path)


def _first_bytes(path: Path | None) -> bytes:
    if path is None:
        peek = getattr(getattr(sys.stdin, "buffer", None), "peek", None)
        return bytes(peek(8)) if peek else b""
    if is_gzip(path) or not path.is_file():  # What is read from a pipe is gone.
        return b""
    with path.open("rb") as stream:
        return stream.read(8)


def _binary_document(path: Path | None, format: str, fields: Sequence[str], track_changes: bool) -> Document:
    if path is None or is_gzip(path) or not path.is_file():
        raise UserError(f"{format} is read from a file, not from a pipe, a folder or gzip")
    if format == "docx":
        return word_document(path, track_changes=track_changes)
    from untranslate.formats.parquet_rows import parquet_document  # pyarrow is slow to import.

    return parquet_document(path, fields)


def _whole_file(source: str, format: str, name: str) -> Iterator[Unit | str]:
    try:
        return paragraphs(source, _WHOLE_FILES[format](source))
    except UserError as error:
        raise UserError(f"{name}: {error}") from None


def _records(path: Path | None, format: str | None, fields: Sequence[str]) -> Document:
    name = name_of(path)
    pieces = read_blocks(path) if format == "json" else read_raw_lines(path)
    if format not in names.RECORDS:
        head, first = [], ""
        for raw in pieces:
            head.append(raw)
            if first := raw.removeprefix(BYTE_ORDER_MARK).strip():
                break
        pieces = chain(head, pieces)
        format = "json" if first.lstrip("[ ")[:1] in ("{", "") or first == "[]" else "tsv"
    if format == "json":
        return text_document(name, format, json_units(pieces, fields, name))
    return text_document(
        name, str(format), table_units(pieces, fields, name, "," if format == "csv" else "\t")
    )
