"""What each sentence can teach, given the guard's decisions on it."""

import json
from collections.abc import Iterable, Iterator
from typing import NamedTuple

from untranslate.rewriting.proposals import Outcome, Proposal
from untranslate.text.passages import Change, Span, apply_changes
from untranslate.text.sentences import SentenceSplitter
from untranslate.text.tokens import HIDDEN, model_view

ALL_REFUSED = "every edit was refused"
HOLDS_CODE = "holds code"


class Lesson(NamedTuple):
    """A sentence with edits that are each right alone, or else the reason why it is `left_out`."""

    text: str
    edits: list[Change]
    left_out: str | None = None

    def as_json(self) -> str:
        edits = [{"start": a, "end": b, "old": self.text[a:b], "new": new} for a, b, new in self.edits]
        return json.dumps({"text": self.text, "edits": edits}, ensure_ascii=False)


def lessons_of(text: str, outcome: Outcome, splitter: SentenceSplitter) -> Iterator[Lesson]:
    """A sentence without edits teaches to leave it alone, so it must be one that the proposer left alone."""
    reached = [decision.proposal.sentence for decision in outcome.decisions]
    for start, end in _joined([*splitter.spans(model_view(text)), *reached]):
        sentence = text[start:end]
        own = [d for d in outcome.decisions if start <= d.proposal.sentence[0] < end]
        edits = [edit.shifted(-start) for edit in _edits(text, [d.proposal for d in own if not d.refusal])]
        reason = next((why for (a, b), why in outcome.skipped if a < end and start < b), None)
        if HIDDEN in sentence:
            reason = reason or HOLDS_CODE
        if own and not edits:
            reason = reason or ALL_REFUSED
        yield Lesson(sentence, [] if reason else edits, reason)


def _edits(text: str, proposals: list[Proposal]) -> Iterator[Change]:
    """One change from the first to the last of a proposal's, since half a move is wrong."""
    for start, end in _joined(proposal.span for proposal in proposals):
        inside = [c for p in proposals if start <= p.span[0] and p.span[1] <= end for c in p.changes]
        yield Change(start, end, apply_changes(text[start:end], (c.shifted(-start) for c in inside)))


def _joined(spans: Iterable[Span]) -> list[Span]:
    """Spans that overlap or touch become one."""
    joined: list[Span] = []
    for start, end in sorted(spans):
        if joined and start <= joined[-1][1]:
            start, end = joined[-1][0], max(end, joined.pop()[1])
        joined.append((start, end))
    return joined
