"""The editor as a proposer."""

import math
from collections.abc import Sequence
from functools import partial

from tokenizers import Tokenizer

from untranslate.meaning.vocabulary import reads_as_english
from untranslate.networks.bart import Bart
from untranslate.rewriting.proposals import FOREIGN, TOO_LONG, Proposal, Skipped
from untranslate.rewriting.proposers.editor.search import Branch, find_branches
from untranslate.rewriting.proposers.editor.view import View
from untranslate.rewriting.workers import in_batches
from untranslate.text.passages import Passage, word_spans
from untranslate.text.sentences import SentenceSplitter
from untranslate.text.tokens import model_view

LONGEST_SENTENCE = 160  # subwords
_FEWEST_WORDS = 3


def subwords_of(tokenizer: Tokenizer, sentence: str) -> list[int]:
    """After a space, the first word is spelt as it would be anywhere else."""
    return list(tokenizer.encode(" " + sentence).ids)


class EditorProposer:
    """Its confidence in an edit is the chance of the sentence with it, against the sentence without."""

    def __init__(
        self, bart: Bart, tokenizer: Tokenizer, language: str, *, least_confidence: float, threads: int
    ) -> None:
        self.language, self._tokenizer, self._threads = language, tokenizer, threads
        self._search = partial(find_branches, bart)
        self._least_confidence = least_confidence
        self._splitter = SentenceSplitter.for_language(language)

    def propose(self, passages: Sequence[Passage]) -> list[list[Proposal | Skipped]]:
        found: list[list[Proposal | Skipped]] = [[] for _ in passages]
        shown: list[tuple[int, View]] = []
        subwords: dict[str, list[int]] = {}  # A sentence that recurs is edited once.
        for index, passage in enumerate(passages):
            plain = model_view(passage.text)
            for span in self._splitter.spans(plain):
                view = View.of(plain, span)
                if reason := self._why_left_alone(view.text):
                    found[index].append(Skipped(span, reason))
                elif len(own := subwords_of(self._tokenizer, view.text)) > LONGEST_SENTENCE:
                    found[index].append(Skipped(span, TOO_LONG))
                else:
                    shown.append((index, view))
                    subwords[view.text] = own
        sentences = list(subwords.values())
        searched = in_batches(self._search, sentences, list(map(len, sentences)), self._threads)
        branches = dict(zip(subwords, searched, strict=True))
        apostrophes = ["’" if "’" in passage.text else "'" for passage in passages]
        for index, view in shown:
            found[index] += self._proposals(view, branches[view.text], apostrophes[index])
        return found

    def _why_left_alone(self, sentence: str) -> str | None:
        words = [sentence[start:end] for start, end in word_spans(sentence)]
        if sum(word[0].isalpha() for word in words) < _FEWEST_WORDS:
            return "too short to judge"
        return FOREIGN if self.language == "en" and not reads_as_english(words) else None

    def _proposals(self, view: View, branches: list[Branch], apostrophe: str) -> list[Proposal]:
        proposals: dict[str, Proposal] = {}
        for branch in branches:
            edited = self._tokenizer.decode(branch.subwords).strip()
            confidence = (1 + math.tanh(branch.advantage / 2)) / 2
            if confidence <= self._least_confidence or edited in proposals:
                continue
            if changes := view.changes_to(edited, apostrophe):
                evidence = {name: value for name, value in branch._asdict().items() if name != "subwords"}
                proposals[edited] = Proposal(
                    (view.places[0], view.places[-1]), changes, round(confidence, 3), evidence=evidence
                )
        return list(proposals.values())
