"""`--html`: one self-contained page on which each edit is accepted or refused."""

import hashlib
import shlex
from base64 import b64encode
from collections.abc import Iterable, Sequence
from itertools import groupby
from pathlib import Path
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined

from untranslate.files import sha256
from untranslate.formats.escapes import narrowed
from untranslate.formats.units import Document, Unit
from untranslate.review.decisions import Decisions, ReviewedEdit, ReviewedFile
from untranslate.review.explanation import place_in_file
from untranslate.rewriting.findings import Finding
from untranslate.text.passages import Change

_PLACES = {"docx": "paragraph", "parquet": "row"}


class _Run(NamedTuple):
    tag: str  # "" for text that no edit touches, "del" or "ins"
    text: str
    edit: int = -1


class _Row(NamedTuple):
    number: int
    edit: ReviewedEdit
    changes: list[tuple[str, str]]


class _Paragraph(NamedTuple):
    file: str
    place: str
    runs: list[_Run]
    rows: list[_Row]


class ReviewPage:
    """Collects the kept edits of a run. `inputs` are the files and folders as the user named them."""

    def __init__(
        self, inputs: Sequence[Path], sources: Iterable[Path], format: str | None, fields: list[str]
    ):
        self._inputs, self._decisions = inputs, Decisions(file_format=format, fields=fields)
        self._files = {str(path): ReviewedFile(path=str(path), sha256=sha256(path)) for path in sources}
        self._paragraphs: list[_Paragraph] = []
        self._document: Document | None = None
        self._unit = self._edits = 0

    def add(self, document: Document, unit: Unit, findings: Sequence[Finding]) -> None:
        """Must see every unit, in order."""
        self._unit = self._unit + 1 if document is self._document else 0
        self._document = document
        for _, together in groupby((f for f in findings if f.kept), key=lambda finding: finding.passage):
            own = list(together)
            shown, rows, changes = own[0].prose.shown, [], []
            for finding in own:
                edit = self._reviewed(unit, finding)
                parts = list(narrowed(shown, [Change(*change) for change in edit.changes]))
                rows.append(
                    _Row(self._edits, edit, [(shown[a:b].strip(), new.strip()) for a, b, new in parts])
                )
                changes += [(part, self._edits) for part in parts]
                self._files[document.name].edits.append(edit)
                self._edits += 1
            place = f"{_PLACES.get(document.format, 'line')} {rows[0].edit.line}"
            place += f", {own[0].text.path}" if own[0].text.path else ""
            self._paragraphs.append(_Paragraph(document.name, place, _runs(shown, changes), rows))

    def _reviewed(self, unit: Unit, finding: Finding) -> ReviewedEdit:
        assert finding.decision
        note, proposal = finding.notes[0], finding.decision.proposal
        return ReviewedEdit(
            line=place_in_file(unit, note.start)[0],
            kind=finding.decision.kind,
            confidence=note.confidence,
            sentence=note.sentence,
            unit=self._unit,
            passage=finding.passage,
            start=proposal.sentence[0],
            changes=[(start, end, new) for start, end, new in proposal.changes],
        )

    def render(self) -> bytes:
        environment = Environment(
            loader=PackageLoader("untranslate.review"),
            autoescape=True,
            undefined=StrictUndefined,
            trim_blocks=True,
            lstrip_blocks=True,
        )
        self._decisions.files = [file for file in self._files.values() if file.edits]
        script, decisions = environment.get_template("review.js.jinja").render(), self._decisions.model_dump()
        inputs = shlex.join(map(str, self._inputs))
        page = environment.get_template("review.html.jinja").render(
            paragraphs=self._paragraphs,
            decisions=decisions,
            key=hashlib.sha256(ascii(decisions).encode()).hexdigest(),
            command=f"untranslate rewrite {inputs} --decisions decisions.json --in-place",
            script=script,
            script_digest=b64encode(hashlib.sha256(script.encode()).digest()).decode(),
        )
        return page.encode(errors="replace")


def _runs(text: str, changes: list[tuple[Change, int]]) -> list[_Run]:
    runs, done = [], 0
    for (start, end, new), edit in sorted(changes):
        runs += [_Run("", text[done:start]), _Run("del", text[start:end], edit), _Run("ins", new, edit)]
        done = end
    return [run for run in [*runs, _Run("", text[done:])] if run.text]
