"""The guard's further checks for proposers that we do not control."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

from untranslate.meaning.claims.entailment import around_the_change
from untranslate.meaning.claims.rules import changed_claim, changes_content, is_at_most_suspect
from untranslate.meaning.claims.word_lists import WordLists
from untranslate.rewriting.proposals import Proposal, Verdict
from untranslate.rewriting.proposers.rewrites.alignment import DOUBTS

_CARELESS = 2  # doubts about one sentence. A careful editor, too, often sets off one rule.
_TRUSTING = 0.75  # From this strength on, an edit does not answer for those beside it.
_STEEPNESS = 3  # The model is sure of most sound edits, so the middle strength asks for 0.875.
_SURELY_SOUND = 0.15  # The learned check's chance of harm, below which it overrules a mere suspicion.
_MOST_RISK_AT_0, _MOST_RISK_AT_1 = 0.4, 1.0  # by strength, with a straight line between

Risks = Callable[[Sequence[tuple[str, Proposal]]], list[float]]
Entails = Callable[[Sequence[tuple[str, str]]], list[float]]


@dataclass(frozen=True)
class ClaimCheck:
    """Refuses what the word lists show to change a claim, and what the learned check finds likely to harm."""

    lists: WordLists
    strength: float
    risks: Risks | None = None

    def judge(self, proposals: Sequence[tuple[str, Proposal]]) -> list[Verdict]:
        refusals = [self._refusal(text, proposal) for text, proposal in proposals]
        if self.risks:
            open_to_it = [
                n
                for n, (text, proposal) in enumerate(proposals)
                if not refusals[n] or is_at_most_suspect(*proposal.before_and_after(text), self.lists)
            ]
            most = _MOST_RISK_AT_0 + self.strength * (_MOST_RISK_AT_1 - _MOST_RISK_AT_0)
            for n, risk in zip(open_to_it, self.risks([proposals[n] for n in open_to_it]), strict=True):
                if risk < _SURELY_SOUND:
                    refusals[n] = None
                elif risk > most:
                    refusals[n] = refusals[n] or "may change the meaning or break the grammar"
        return [Verdict(None, refusal) for refusal in refusals]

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
