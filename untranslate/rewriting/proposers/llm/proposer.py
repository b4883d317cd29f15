"""Asks an LLM to edit each sentence, and turns its answers into proposals."""

import re
from collections import Counter
from collections.abc import Sequence
from multiprocessing.pool import ThreadPool

from tqdm import tqdm

from untranslate.errors import UserError
from untranslate.meaning.claims.word_lists import WordLists
from untranslate.rewriting.proposals import Proposal, Skipped
from untranslate.rewriting.proposers.llm.answers import CUT_OFF, Unusable, edited_sentence
from untranslate.rewriting.proposers.llm.cache import AnswerCache
from untranslate.rewriting.proposers.llm.prompt import Prompt
from untranslate.rewriting.proposers.llm.server import ChatServer, Reply, Usage
from untranslate.rewriting.proposers.rewrites.alignment import proposals_between
from untranslate.text.passages import Passage, Span
from untranslate.text.sentences import SentenceSplitter
from untranslate.text.tokens import HIDDEN, model_view

LONGEST_SENTENCE = 2000  # Characters.
_TOO_LONG = "too long"
_CUT_OFF_BEFORE_GIVING_UP = 20
_HIDDEN_RUN = re.compile(f"{HIDDEN}+")
_TWO_WORDS = re.compile(r"[^\W\d]\W+[^\W\d]")


class LlmProposer:
    """One sentence a request: an answer cannot reach another sentence, nor an order hidden in one.

    `counts` holds the requests and tokens spent so far.
    """

    def __init__(
        self,
        server: ChatServer,
        prompt: Prompt,
        cache: AnswerCache,
        language: str,
        lists: WordLists,
        jobs: int,
    ) -> None:
        self.language, self._lists, self.counts = language, lists, Counter[str]()
        self._server, self._prompt, self._cache, self._jobs = server, prompt, cache, jobs
        self._splitter = SentenceSplitter.for_language(language)
        self._answered = self._cut_off = 0

    def propose(self, passages: Sequence[Passage]) -> list[list[Proposal | Skipped]]:
        sentences = [[_Sentence(p.text, span) for span in self._prose_spans(p.text)] for p in passages]
        answers = self._answers([sentence.shown for own in sentences for sentence in own])
        return [[item for s in own for item in self._found(s, answers[s.shown])] for own in sentences]

    def _prose_spans(self, text: str) -> list[Span]:
        view = model_view(text)
        return [span for span in self._splitter.spans(view) if _TWO_WORDS.search(view, *span)]

    def _found(self, sentence: "_Sentence", answer: str | Unusable) -> Sequence[Proposal | Skipped]:
        if isinstance(answer, Unusable):
            return [Skipped(sentence.span, str(answer))]
        return proposals_between(sentence.passage, [sentence.span], sentence.restored(answer), self._lists)

    def _answers(self, sentences: list[str]) -> dict[str, str | Unusable]:
        answers: dict[str, str | Unusable] = {}
        unknown = []
        for sentence in dict.fromkeys(sentences):
            if len(sentence) > LONGEST_SENTENCE:
                answers[sentence] = Unusable(_TOO_LONG)
            elif (known := self._cache.get(self._request(sentence))) is not None:
                answers[sentence] = known
                self.counts["answers from the cache"] += 1
                self._answered += 1
            else:
                unknown.append(sentence)
        # Unlike an executor's, these threads do not hold up a job that has failed or been interrupted.
        with ThreadPool(self._jobs) as pool:
            replies = pool.imap_unordered(lambda s: (s, self._server.ask(self._prompt.messages(s))), unknown)
            for sentence, reply in tqdm(replies, "asking", len(unknown), leave=False, disable=None):
                answers[sentence] = self._accept(sentence, reply)
                self._stop_if_all_cut_off(_CUT_OFF_BEFORE_GIVING_UP)
        self._stop_if_all_cut_off(1)
        return answers

    def _request(self, sentence: str) -> object:
        return self._server.url, self._server.model, self._prompt.messages(sentence)

    def _accept(self, sentence: str, reply: Reply) -> str | Unusable:
        usage = reply.usage or Usage()
        self.counts["requests"] += 1
        self.counts["tokens in"] += usage.prompt_tokens or 0
        self.counts["tokens out"] += usage.completion_tokens or 0
        try:
            answer = edited_sentence(reply.choices[0], sentence)
        except Unusable as unusable:
            self._cut_off += str(unusable) == CUT_OFF
            self._answered += str(unusable) != CUT_OFF
            return unusable
        self._cache.put(self._request(sentence), answer)
        self._answered += 1
        return answer

    def _stop_if_all_cut_off(self, at_least: int) -> None:
        if not self._answered and self._cut_off >= at_least:
            raise UserError(
                f"every answer of {self._server.model} was cut off; the token limit is "
                f"{self._server.max_tokens}, and a model that reasons needs more: raise --llm-max-tokens"
            )


class _Sentence:
    """A sentence as the LLM is `shown` it, with a placeholder for each stretch that it should not read."""

    def __init__(self, passage: str, span: Span) -> None:
        self.passage, self.span = passage, span
        self._hidden: dict[str, str] = {}
        self.shown = _HIDDEN_RUN.sub(self._placeholder, passage[slice(*span)])

    def _placeholder(self, run: re.Match[str]) -> str:
        name = f"{{{len(self._hidden) + 1}}}"
        while name in run.string:
            name = f"{{x{name[1:]}"
        self._hidden[name] = run[0]
        return name

    def restored(self, answer: str) -> str:
        for name, hidden in self._hidden.items():
            answer = answer.replace(name, hidden)
        return answer
