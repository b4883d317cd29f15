"""The guard's further checks for proposers that we do not control."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from untranslate.meaning.claims.entailment import around_the_change
from untranslate.meaning.claims.rules import changed_claim, changes_content
from untranslate.meaning.claims.word_lists import WordLists
from untranslate.rewriting.proposals import Proposal, Verdict
from untranslate.rewriting.proposers.rewrites.alignment import DOUBTS

_CARELESS = 2  # doubts about one sentence. A careful editor, too, often sets off one rule.
_TRUSTING = 0.75  # From this strength on, an edit does not answer for those beside it.
_STEEPNESS = 3  # The model is sure of most sound edits, so the middle strength asks for 0.875.

Entails = Callable[[Sequence[tuple[str, str]]], list[float]]


@dataclass(frozen=True)
class ClaimCheck:
    """Refuses what the word lists show to change a claim."""

    lists: WordLists
    strength: float

    def judge(self, proposals: Sequence[tuple[str, Proposal]]) -> list[Verdict]:
        return [Verdict(None, self._refusal(text, proposal)) for text, proposal in proposals]

    def _refusal(self, text: str, proposal: Proposal) -> str | None:
        before, after = proposal.before_and_after(text)
        if fault := changed_claim(before, after, self.lists):
            return fault
        # No check tells a synonym from a near one, so another word is taken on trust.
        is_doubted = self.strength < _TRUSTING and proposal.evidence.get(DOUBTS, 0) >= _CARELESS
        if is_doubted and changes_content(before, after, self.lists):
            return "rewords a sentence whose rewrite has faults elsewhere"
        return None


@dataclass(frozen=True)
class EntailmentCheck:
    """Refuses an edit unless each version follows from the other. The weaker way is its confidence."""

    entails: Entails
    strength: float

    def judge(self, proposals: Sequence[tuple[str, Proposal]]) -> list[Verdict]:
        pairs = [around_the_change(*proposal.before_and_after(text)) for text, proposal in proposals]
        forwards, backwards = self.entails(pairs), self.entails([(new, old) for old, new in pairs])
        return [self._verdict(*both) for both in zip(forwards, backwards, strict=True)]

    def _verdict(self, forwards: float, backwards: float) -> Verdict:
        confidence = min(forwards, backwards)
        if confidence > 1 - self.strength**_STEEPNESS:
            return Verdict(confidence, None)
        return Verdict(confidence, "may say something new" if forwards < backwards else "may lose something")
