"""The file that the review page saves. It holds the edits themselves, so applying it needs no model."""

import json
from collections import defaultdict
from collections.abc import Iterator, Sequence
from pathlib import Path

from pydantic import BaseModel, ConfigDict, Field, NonNegativeInt

from untranslate.errors import UserError
from untranslate.files import real_path, sha256
from untranslate.formats.placement import Placer
from untranslate.formats.units import Document, Unit
from untranslate.rewriting.proposals import Decision, Outcome, Proposal
from untranslate.text.passages import Change

FORMAT = 1


class ReviewedEdit(BaseModel):
    model_config = ConfigDict(extra="forbid")

    accepted: bool | None = None
    line: int
    kind: str
    confidence: float | None
    sentence: str
    # Indices: of the unit in the file, of the passage in the unit, and of characters in the passage.
    unit: NonNegativeInt
    passage: NonNegativeInt
    start: NonNegativeInt
    changes: list[tuple[NonNegativeInt, NonNegativeInt, str]] = Field(min_length=1)

    def decision(self) -> Decision:
        changes = tuple(Change(*change) for change in self.changes)
        proposal = Proposal((self.start, self.start + len(self.sentence)), changes)
        return Decision(proposal, None, self.kind, self.confidence)


class ReviewedFile(BaseModel):
    path: str
    sha256: str
    edits: list[ReviewedEdit] = []


class Decisions(BaseModel):
    format: int = FORMAT
    file_format: str | None
    fields: list[str]
    files: list[ReviewedFile] = []


def read_decisions(path: Path) -> Decisions:
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
        if content["format"] > FORMAT:
            raise UserError(f"{path} has format {content['format']}, but this release reads up to {FORMAT}")
        return Decisions.model_validate(content)
    except (ValueError, KeyError, TypeError, RecursionError):
        raise UserError(f"{path} is not a file of decisions as the review page saves it") from None


def accepted_edits(decisions: Decisions, sources: Sequence[Path]) -> dict[Path, list[ReviewedEdit]]:
    """For each source. A file may have moved since the review, but none may have changed."""
    by_digest = defaultdict(list)
    for path in sources:
        by_digest[sha256(path)].append(path)
    accepted: dict[Path, list[ReviewedEdit]] = {}
    for reviewed in decisions.files:
        alike = by_digest[reviewed.sha256]
        source = max(alike, key=lambda source: _shared_ending(source, Path(reviewed.path)), default=None)
        if source is None or source in accepted:
            raise UserError(
                f"{reviewed.path} has changed since the review page was made, or is not among the inputs; "
                "nothing was written"
            )
        accepted[source] = [edit for edit in reviewed.edits if edit.accepted]
    return {source: accepted.get(source, []) for source in sources}


def _shared_ending(one: Path, other: Path) -> int:
    pairs = zip(reversed(real_path(one).parts), reversed(other.parts), strict=False)
    return sum(a == b for a, b in pairs)


def as_decided(document: Document, edits: Sequence[ReviewedEdit]) -> Iterator[tuple[Unit, list[Outcome]]]:
    """As `chunks.decide`, with the reviewer in the engine's place. All the edits are made, or none."""
    pending = defaultdict(list)
    for edit in edits:
        pending[edit.unit, edit.passage].append(edit)
    for number, unit in enumerate(document.units):
        outcomes = []
        for index, prose in enumerate(prose for text in unit.texts for prose in text.proses):
            own = pending.pop((number, index), [])
            decisions = [edit.decision() for edit in own]
            if own and not (
                all(prose.shown.startswith(edit.sentence, edit.start) for edit in own)
                and Placer(prose).place(decision.proposal.changes for decision in decisions)
            ):
                raise _misfit(document, own[0])
            outcomes.append(Outcome(decisions, []))
        yield unit, outcomes
    for own in pending.values():
        raise _misfit(document, own[0])


def _misfit(document: Document, edit: ReviewedEdit) -> UserError:
    return UserError(f"{document.name}, line {edit.line}: the accepted edits do not fit; review it again")
