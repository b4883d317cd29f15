"""Spends a budget of checks on the candidates that would change the most text."""

import heapq
import zlib
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from untranslate.recipes.phrases.candidates import Candidate
from untranslate.recipes.phrases.checkers import TextPair
from untranslate.recipes.phrases.piles import Corpus, split_anchors
from untranslate.text.phrase_pairs import START, Phrase
from untranslate.text.tokens import detokenise

Scorer = Callable[[Sequence[TextPair]], np.ndarray]

_BATCH = 32
_MIN_PLACES = 8
_WINDOW = 7, 6  # words shown before and after a phrase
_SCREEN_CONTEXTS, _ENTAILMENT_CONTEXTS, _PREFERENCE_CONTEXTS = 3, 4, 8
_COMMON, _SECOND_LOOK = 60, 24  # places, and the contexts that such a pair gets
_MIN_SCREEN = 0.7
REFUSALS = {
    "screen": "says something else",
    "reluctance": "reads worse",
    "divergence": "belongs in other contexts",
    "entailment": "says something else",
}


@dataclass
class Verdict:
    candidate: Candidate
    places: int  # in the translations, not counting those that an earlier pair took
    scores: dict[str, float] = field(default_factory=dict)
    refusal: str | None = None


@dataclass(frozen=True)
class Verifier:
    corpus: Corpus
    language: str
    screen: Scorer  # a cheap entailment model, to save calls of the next
    entailment: Scorer
    preference: Scorer
    min_entailment: float
    max_divergence: float
    max_reluctance: float
    seed: int

    def verify(self, candidates: Sequence[Candidate], budget: int) -> Iterator[list[Verdict]]:
        """In batches, best first. An accepted pair takes its places, which lowers the worth of its rivals."""
        taken = np.zeros(len(self.corpus.ids), dtype=bool)
        # The frequency bounds the number of places, so most candidates' places are never looked up.
        queue = [(-_worth(candidate, candidate.frequency), candidate) for candidate in candidates]
        heapq.heapify(queue)
        while budget and (batch := self._next_batch(queue, taken, min(budget, _BATCH))):
            budget -= len(batch)
            self._check(batch)
            for verdict in batch:
                if not verdict.refusal:
                    taken[self._changed_positions(verdict.candidate, taken)] = True
            yield batch

    def _next_batch(
        self, queue: list[tuple[float, Candidate]], taken: np.ndarray, size: int
    ) -> list[Verdict]:
        batch: list[Verdict] = []
        claimed, waiting = np.zeros_like(taken), []
        while queue and len(batch) < size:
            _, candidate = heapq.heappop(queue)
            positions = self._changed_positions(candidate, taken)
            if len(positions) < _MIN_PLACES:
                continue
            entry = -_worth(candidate, len(positions)), candidate
            if queue and entry > queue[0]:
                heapq.heappush(queue, entry)
            elif claimed[positions].any(1).mean() > 0.2:
                waiting.append(entry)  # Its worth depends on a verdict of this batch.
            elif len(self.corpus.places(candidate.original, candidate.translated, "original")) >= _MIN_PLACES:
                claimed[positions] = True
                batch.append(Verdict(candidate, len(positions)))
        for entry in waiting:
            heapq.heappush(queue, entry)
        return batch

    def _changed_positions(self, candidate: Candidate, taken: np.ndarray) -> np.ndarray:
        """[free places, words]: where in the translations the pair would change a word."""
        left, old, _, _ = split_anchors(candidate.translated, candidate.original)
        places = self.corpus.places(candidate.translated, candidate.original, "translated")
        positions = places[:, None] + len(left) + np.arange(max(1, len(old)))
        return positions[~taken[positions].any(1)]

    def _check(self, batch: list[Verdict]) -> None:
        """The tests that refuse most for their cost come first."""
        batch = _sift(
            batch, "screen", self._entailed(self.screen, batch, _SCREEN_CONTEXTS), least=_MIN_SCREEN
        )
        batch = self._interchangeable(batch, _PREFERENCE_CONTEXTS)
        entailed = self._entailed(self.entailment, batch, _ENTAILMENT_CONTEXTS)
        batch = _sift(batch, "entailment", entailed, least=self.min_entailment)
        # A common pair that passed by luck would spoil many sentences.
        self._interchangeable([verdict for verdict in batch if verdict.places >= _COMMON], _SECOND_LOOK)

    def _interchangeable(self, batch: list[Verdict], contexts: int) -> list[Verdict]:
        reluctance = self._preferred(batch, "translated", contexts)
        batch = _sift(batch, "reluctance", reluctance, most=self.max_reluctance)
        # If two phrases mean the same, the words around one say little about which of them it is.
        divergence = [v.scores["reluctance"] for v in batch] - self._preferred(batch, "original", contexts)
        # A pair that is near both limits is mostly wrong, so reluctance counts against this one too.
        divergence += [max(0, v.scores["reluctance"]) for v in batch]
        return _sift(batch, "divergence", divergence, most=self.max_divergence)

    def _entailed(self, scorer: Scorer, batch: list[Verdict], contexts: int) -> np.ndarray:
        """[batch]: the probability in the weaker direction."""
        pairs = [pair for verdict in batch for pair in self._in_context(verdict, "translated", contexts)]
        both_ways = scorer(pairs + [(second, first) for first, second in pairs])
        return np.asarray(both_ways.reshape(2, -1, contexts).min(0).mean(1))

    def _preferred(self, batch: list[Verdict], pile: str, contexts: int) -> np.ndarray:
        """[batch]: by how many nats the translated phrase is the likelier, in the contexts of `pile`."""
        pairs = [pair for verdict in batch for pair in self._in_context(verdict, pile, contexts)]
        return np.asarray(self.preference(pairs).reshape(-1, contexts).mean(1))

    def _in_context(self, verdict: Verdict, pile: str, count: int) -> list[TextPair]:
        """Real places of the pile's own phrase, each spelt with the translated and the original phrase."""
        translated, original = verdict.candidate[:2]
        old, new = (translated, original) if pile == "translated" else (original, translated)
        # Seeded by the pair, so that cached verdicts serve whatever the order and the thresholds.
        rng = np.random.default_rng([self.seed, zlib.crc32(" ".join(old + new).encode())])
        places = np.resize(rng.permutation(self.corpus.places(old, new, pile)), count)
        return [(self._spell(at, old, translated), self._spell(at, old, original)) for at in places]

    def _spell(self, position: int, old: Phrase, new: Phrase) -> str:
        start, end = self.corpus.sentence_around(position)
        start, after = max(start, position - _WINDOW[0]), position + len(old)
        words = self.corpus.phrase_at(start, position - start) + new
        words += self.corpus.phrase_at(after, min(end - after, _WINDOW[1]))
        return detokenise([word for word in words if word != START], self.language)


def _worth(candidate: Candidate, places: int) -> float:
    """Style gained, times a rough chance of passing. Past the caps, more says nothing more."""
    return float(places * min(candidate.lean, 2) * min(candidate.similarity, 0.1) ** 1.5)


def _sift(
    batch: list[Verdict], test: str, scores: np.ndarray, *, least: float = -np.inf, most: float = np.inf
) -> list[Verdict]:
    for verdict, score in zip(batch, scores, strict=True):
        verdict.scores[test] = float(score)
        verdict.refusal = None if least <= score <= most else REFUSALS[test]
    return [verdict for verdict in batch if not verdict.refusal]
