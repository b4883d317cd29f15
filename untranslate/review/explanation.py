"""`--explain`: every note as a line of JSON."""

import json
from collections.abc import Sequence
from typing import BinaryIO

from untranslate.formats.units import Document, Unit
from untranslate.rewriting.findings import Finding


def place_in_file(unit: Unit, offset: int) -> tuple[int, int]:
    """The line of an offset in one of the unit's texts, and the offset at which that line begins."""
    if unit.column is None:
        return unit.line, 0
    line_start = unit.raw.rfind("\n", 0, offset) + 1
    return unit.line + unit.raw.count("\n", 0, offset), line_start or -unit.column


def write_explanation(stream: BinaryIO, document: Document, unit: Unit, findings: Sequence[Finding]) -> None:
    for finding in findings:
        for note in finding.notes:
            line, origin = place_in_file(unit, note.start)
            entry = {"line": line, **vars(note), "start": note.start - origin, "end": note.end - origin}
            entry |= {"file": document.name, "field": finding.text.path}
            stream.write(json.dumps(entry, ensure_ascii=False).encode(errors="backslashreplace") + b"\n")
