"""`--diff`: each edit with its place, its kind, and its sentence before and after."""

import re
from collections.abc import Sequence
from typing import BinaryIO

from untranslate.formats.units import Document, Unit
from untranslate.review.explanation import place_in_file
from untranslate.rewriting.findings import Finding

_CONTROL = re.compile(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]")


def write_diff(stream: BinaryIO, document: Document, unit: Unit, findings: Sequence[Finding]) -> None:
    for finding in findings:
        if not (finding.decision and finding.kept):
            continue
        note = finding.notes[0]
        before, after = finding.decision.proposal.before_and_after(finding.prose.shown)
        field = f" {finding.text.path}:" if finding.text.path else ""
        confidence = "" if note.confidence is None else f" ({note.confidence:.0%})"
        place = f"{document.name}:{place_in_file(unit, note.start)[0]}:{field}"
        entry = f"{place} {note.kind}{confidence}\n- {before}\n+ {after}\n\n"
        # A terminal would obey the escape codes in a text.
        stream.write(_CONTROL.sub("\ufffd", entry).encode(errors="backslashreplace"))
