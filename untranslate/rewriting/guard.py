"""The guard: decides which proposals reach the user, whoever made them."""

import re
from bisect import bisect_left
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import replace
from itertools import accumulate

from untranslate.meaning.quotes import quotations
from untranslate.rewriting.kinds import kind_of
from untranslate.rewriting.proposals import Check, Decision, Proposal
from untranslate.rewriting.rules import broken_rule
from untranslate.text.passages import Change, Passage, Span
from untranslate.text.tokens import HIDDEN, model_view, plain_typography

_HIDDEN_RUN = re.compile(f"{HIDDEN}+")


class Guard:
    """Applies the rules, then each check, and of proposals that clash keeps the surest.

    Even when not `enabled`, it protects markup, locked spans and the terms in `keep`.
    """

    def __init__(
        self, language: str, *, keep: Iterable[str] = (), checks: Sequence[Check] = (), enabled: bool = True
    ) -> None:
        self._language, self._checks, self._enabled = language, checks if enabled else (), enabled
        terms = sorted({tuple(plain_typography(term).split()) for term in keep} - {()}, key=len, reverse=True)
        spelt = "|".join(r"\s+".join(map(re.escape, words)) for words in terms)
        # A lookahead, so that terms which overlap each other are all found.
        self._glossary = re.compile(rf"(?<!\w)(?=({spelt})(?!\w))", re.IGNORECASE) if terms else None

    def review(
        self, passages: Sequence[Passage], proposals: Sequence[Sequence[Proposal]]
    ) -> list[list[Decision]]:
        """The fate of each proposal of each passage, in order of place."""
        decisions = [self._by_rules(passage, own) for passage, own in zip(passages, proposals, strict=True)]
        for check in self._checks:
            waiting = [(p, i) for p, own in enumerate(decisions) for i, d in enumerate(own) if not d.refusal]
            verdicts = check.judge([(passages[p].text, decisions[p][i].proposal) for p, i in waiting])
            for (p, i), (confidence, refusal) in zip(waiting, verdicts, strict=True):
                known = decisions[p][i].confidence if confidence is None else confidence
                decisions[p][i] = replace(decisions[p][i], refusal=refusal, confidence=known)
        return [self._without_clashes(p.text, own) for p, own in zip(passages, decisions, strict=True)]

    def _by_rules(self, passage: Passage, proposals: Sequence[Proposal]) -> list[Decision]:
        protected = self._protected(passage) if proposals else {}
        decisions = []
        for proposal in proposals:
            places = (why for why, spans in protected.items() if any(map(spans.touched_by, proposal.changes)))
            refusal = next(places, None) or proposal.refusal or self._broken_rule(passage.text, [proposal])
            kind = kind_of(*proposal.before_and_after(passage.text))
            decisions.append(Decision(proposal, refusal, kind, proposal.confidence))
        return decisions

    def _protected(self, passage: Passage) -> dict[str, "_Spans"]:
        view = model_view(passage.text)
        terms = self._glossary.finditer(plain_typography(passage.text)) if self._glossary else ()
        return {
            "touches text that the model cannot read": _Spans(m.span() for m in _HIDDEN_RUN.finditer(view)),
            "touches protected text": _Spans(passage.locked),
            "changes a term in the glossary": _Spans(match.span(1) for match in terms),
            "changes quoted text": _Spans(quotations(passage.text) if self._enabled else ()),
        }

    def _broken_rule(self, text: str, proposals: Sequence[Proposal]) -> str | None:
        start, end = proposals[0].sentence
        changes = sorted(change.shifted(-start) for proposal in proposals for change in proposal.changes)
        return broken_rule(text[start:end], changes, self._language) if self._enabled else None

    def _without_clashes(self, text: str, decisions: list[Decision]) -> list[Decision]:
        """Edits that are each sound may not be so together, so the rules also see their sum."""
        kept: defaultdict[Span, list[Proposal]] = defaultdict(list)
        settled = []
        for decision in sorted(decisions, key=lambda decision: -(decision.confidence or 0)):
            proposal, refusal = decision.proposal, decision.refusal
            others = kept[proposal.sentence]
            if not refusal and others:
                meets = any(_meet(text, a, b) for o in others for a in o.changes for b in proposal.changes)
                refusal = "overlaps a surer edit" if meets else self._broken_rule(text, [*others, proposal])
            if not refusal:
                others.append(proposal)
            settled.append(replace(decision, refusal=refusal))
        return sorted(settled, key=lambda decision: decision.proposal.span)


class _Spans:
    """Sorted, since one line may hold thousands."""

    def __init__(self, spans: Iterable[Span]) -> None:
        ordered = sorted(spans)
        self._starts = [start for start, _ in ordered]
        self._furthest_ends = list(accumulate((end for _, end in ordered), max))

    def touched_by(self, change: Change) -> bool:
        begun = bisect_left(self._starts, change.end)
        return begun > 0 and change.start < self._furthest_ends[begun - 1]


def _meet(text: str, one: Change, other: Change) -> bool:
    first, second = sorted((one, other))
    return not text[first.end : second.start].strip()
