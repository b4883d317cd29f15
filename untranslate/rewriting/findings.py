"""Puts the engine's decisions back into a unit, and says what became of each."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from untranslate.formats.placement import Placer, source_span
from untranslate.formats.prose import Prose
from untranslate.formats.units import Text, Unit
from untranslate.rewriting.proposals import Decision, Outcome
from untranslate.text.passages import Change

DOES_NOT_FIT = "cannot be put back without disturbing markup or layout"


@dataclass(frozen=True)
class Note:
    """One change that the model proposed, or one sentence that it was not shown (`after` is then None)."""

    start: int  # `before` is source[start:end]
    end: int
    before: str
    after: str | None
    kept: bool
    reason: str
    gain: float | None = None
    kind: str | None = None  # in plain words, such as "word order"
    confidence: float | None = None
    sentence: str = ""  # as it reads, without markup
    id: int | None = None  # shared by the changes that make up one edit, such as the halves of a move


class Finding(NamedTuple):
    """One edit, kept or refused, or without a `decision` one sentence that was left alone."""

    text: Text
    passage: int  # its index in the unit
    prose: Prose
    decision: Decision | None
    notes: list[Note]

    @property
    def kept(self) -> bool:
        return self.notes[0].kept


def settle(unit: Unit, outcomes: Sequence[Outcome], ids: Iterator[int]) -> list[Finding]:
    """Set the changes of the unit's texts, given an outcome for each passage. Edits are numbered by `ids`."""
    findings: list[Finding] = []
    proses = [(text, prose) for text in unit.texts for prose in text.proses]
    for index, ((text, prose), outcome) in enumerate(zip(proses, outcomes, strict=True)):
        own = []
        for (start, end), reason in outcome.skipped:
            a, b = source_span(prose, start, end)
            note = Note(a, b, text.value[a:b], None, False, reason, sentence=prose.shown[start:end])
            own.append(Finding(text, index, prose, None, [note]))
        if outcome.decisions:
            placed, changes = _placed(prose, outcome.decisions)
            text.changes = text.changes or []
            text.changes += changes
            for decision, splices in placed:
                notes = _notes(text.value, prose, decision, splices, next(ids))
                own.append(Finding(text, index, prose, decision, notes))
        findings += sorted(own, key=lambda finding: finding.notes[0].start)
    return findings


def _placed(
    prose: Prose, decisions: list[Decision]
) -> tuple[list[tuple[Decision, list[Change] | None]], list[Change]]:
    """Each decision with the changes of the source that it makes alone, and the changes of all together."""
    placer = Placer(prose)
    alone = [
        None if decision.refusal else placer.place([decision.proposal.changes]) for decision in decisions
    ]
    chosen: list[int] = []
    together: list[Change] = []

    def add(indices: list[int]) -> None:
        """Two edits may each leave a word in a link, say, but not both. Halving finds the ones to drop."""
        nonlocal together
        if splices := placer.place(decisions[index].proposal.changes for index in chosen + indices):
            together = splices
            chosen.extend(indices)
        elif len(indices) == 1:
            alone[indices[0]] = None
        else:
            add(indices[: len(indices) // 2])
            add(indices[len(indices) // 2 :])

    if fitting := [index for index, splices in enumerate(alone) if splices]:
        add(sorted(fitting, key=lambda index: -(decisions[index].confidence or 0)))
    settled = [
        decision if splices or decision.refusal else replace(decision, refusal=DOES_NOT_FIT)
        for decision, splices in zip(decisions, alone, strict=True)
    ]
    return list(zip(settled, alone, strict=True)), together


def _notes(
    source: str, prose: Prose, decision: Decision, splices: list[Change] | None, id: int
) -> list[Note]:
    proposal = decision.proposal
    changes = splices or [
        Change(*source_span(prose, start, end), new) for start, end, new in proposal.changes
    ]
    reason, sentence = decision.refusal or "passes every check", prose.shown[slice(*proposal.sentence)]
    confidence = None if decision.confidence is None else round(float(decision.confidence), 3)
    shared = (not decision.refusal, reason, proposal.gain, decision.kind, confidence, sentence, id)
    return [Note(start, end, source[start:end], new, *shared) for start, end, new in changes]
