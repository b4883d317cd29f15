"""What a model folder knows about words: which pile each leans to, which are names, what it was taught.

The style score here is the rewriter's own. It is a naive Bayes count, and no judge has a part in it.
"""

import gzip
import json
import math
from collections import Counter
from collections.abc import Iterable, Sequence
from dataclasses import asdict, dataclass
from functools import cached_property
from itertools import pairwise
from pathlib import Path

import numpy as np

from untranslate.meaning.facts import BEFORE_A_CAPITAL
from untranslate.text.edits import Edit, find_edits
from untranslate.text.phrase_pairs import PhrasePair

_MIN_COUNT = 5
_SMOOTHING = 2.0
_FUNCTION_WORDS, _EVERYDAY_WORDS = 100, 2000
_NAME_SHARE = 0.1


@dataclass(frozen=True)
class Lexicon:
    leanings: dict[str, float]  # log odds of translated over original, for words and word pairs
    frequent: list[str]  # the commonest words, in order
    names: list[str]  # in lower case: words that often have a capital inside a sentence
    edits: dict[str, int]  # how many distinct training pairs show each edit
    original_scores: list[float]  # percentiles 0 to 100 of the style score of held-out originals
    phrases: Sequence[PhrasePair] = ()  # verified pairs, if the model was trained on those

    @classmethod
    def learn(
        cls,
        originals: Iterable[list[str]],
        translations: Iterable[list[str]],
        held_out: Iterable[list[str]],
        pairs: Iterable[tuple[list[str], list[str]]],
        phrases: Sequence[PhrasePair] = (),
    ) -> "Lexicon":
        piles: tuple[Counter[str], Counter[str]] = Counter(), Counter()
        capitalised: Counter[str] = Counter()
        for counts, sentences in zip(piles, (originals, translations), strict=True):
            for words in sentences:
                counts.update(_features(words))
                capitalised.update(
                    b.lower() for a, b in pairwise(words) if b[0].isupper() and a not in BEFORE_A_CAPITAL
                )
        both, balance = piles[0] + piles[1], math.log(piles[0].total() / piles[1].total())
        leanings = {
            feature: round(
                math.log((piles[1][feature] + _SMOOTHING) / (piles[0][feature] + _SMOOTHING)) + balance, 2
            )
            for feature, count in both.items()
            if count >= _MIN_COUNT
        }
        frequent = [word for word, _ in both.most_common() if word.isalpha() and word in leanings][
            :_EVERYDAY_WORDS
        ]
        names = sorted(
            w for w, n in capitalised.items() if w in leanings and w != "i" and n >= _NAME_SHARE * both[w]
        )
        scores = list(map(cls(leanings, [], [], {}, []).style_score, held_out))
        edits = Counter(
            _edit_key(source, edit) for source, target in pairs for edit in find_edits(source, target)
        )
        percentiles = np.percentile(scores, range(101)).round(2).tolist()
        return cls(leanings, frequent, names, dict(edits), percentiles, phrases)

    @classmethod
    def load(cls, path: Path) -> "Lexicon":
        fields = json.loads(gzip.decompress(path.read_bytes()))
        return cls(**fields | {"phrases": [PhrasePair(**pair) for pair in fields["phrases"]]})

    def save(self, path: Path) -> None:
        path.write_bytes(gzip.compress(json.dumps(asdict(self)).encode(), mtime=0))

    def style_score(self, words: Sequence[str]) -> float:
        """Higher is more like a translation."""
        return sum(self.leanings.get(feature, 0.0) for feature in _features(words))

    def times_seen(self, source: Sequence[str], edit: Edit) -> int:
        return self.edits.get(_edit_key(source, edit), 0)

    def is_in_language(self, words: Sequence[str]) -> bool:
        """Everyday words make up most of any sentence of the language, and little of a foreign one."""
        spelt = [word.lower() for word in words if word.isalpha()]
        return 2 * sum(word in self._ranks for word in spelt) > len(spelt)

    def is_function_word(self, word: str) -> bool:
        return self._ranks.get(word.lower(), _FUNCTION_WORDS) < _FUNCTION_WORDS

    def may_be_name(self, word: str) -> bool:
        """For a sentence's first word, whose capital says nothing."""
        return word.lower() in self._names or word.lower() not in self.leanings

    @cached_property
    def _ranks(self) -> dict[str, int]:
        return {word: rank for rank, word in enumerate(self.frequent)}

    @cached_property
    def _names(self) -> frozenset[str]:
        return frozenset(self.names)


def _features(words: Sequence[str]) -> list[str]:
    lower = [word.lower() for word in words]
    return lower + [f"{first} {second}" for first, second in pairwise(["^", *lower])]


def _edit_key(source: Sequence[str], edit: Edit) -> str:
    return (" ".join(source[edit.start : edit.end]) + "\t" + " ".join(edit.words)).lower()
