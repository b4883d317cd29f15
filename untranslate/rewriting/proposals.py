"""What proposers, checks and the guard exchange. Every place counts characters of the passage."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple, Protocol

from untranslate.text.passages import Change, Passage, Span, apply_changes

FOREIGN, TOO_LONG = "not in the model's language", "too long for the model"


@dataclass(frozen=True)
class Proposal:
    """Changes within one sentence that stand or fall together, in order. A move is two of them."""

    sentence: Span
    changes: tuple[Change, ...]
    confidence: float | None = None
    refusal: str | None = None  # from evidence that only its proposer has
    gain: float | None = None  # the fall in the proposer's own style score
    evidence: Mapping[str, float] = field(default_factory=dict, compare=False)  # for its proposer's check

    @property
    def span(self) -> Span:
        return self.changes[0].start, self.changes[-1].end

    def before_and_after(self, text: str) -> tuple[str, str]:
        """Its sentence without and with it."""
        start, end = self.sentence
        return text[start:end], apply_changes(text[start:end], (c.shifted(-start) for c in self.changes))


class Skipped(NamedTuple):
    """A sentence that got no proposal for a reason worth counting."""

    sentence: Span
    reason: str


class Proposer(Protocol):
    language: str

    def propose(self, passages: Sequence[Passage]) -> list[list[Proposal | Skipped]]:
        """One list for each passage. Proposals may overlap: the guard keeps the surest."""
        ...


class Verdict(NamedTuple):
    confidence: float | None
    refusal: str | None


class Check(Protocol):
    def judge(self, proposals: Sequence[tuple[str, Proposal]]) -> list[Verdict]:
        """One verdict for each proposal, which comes with the text of its passage."""
        ...


@dataclass(frozen=True)
class Decision:
    """The fate of a proposal. It is kept if `refusal` is None."""

    proposal: Proposal
    refusal: str | None
    kind: str  # in plain words, such as "wordy phrase"
    confidence: float | None


class Outcome(NamedTuple):
    """Of one passage, in order of place. Any subset of the kept proposals can be applied."""

    decisions: list[Decision]
    skipped: list[Skipped]

    @property
    def changes(self) -> list[Change]:
        return [change for d in self.decisions if not d.refusal for change in d.proposal.changes]
