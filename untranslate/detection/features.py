"""What the bundled detector sees of a sentence: short patterns of words and word classes, hashed."""

import re
import zlib
from collections.abc import Sequence
from functools import lru_cache
from itertools import chain
from typing import NamedTuple

import numpy as np

from untranslate.text.tokens import HIDDEN, model_view

BUCKET_BITS = 24
# One letter for each of some neighbouring words, which names a view of it (see `_views`). `_` skips a word.
PATTERNS = ("w", "ww", "www", "w_w", "c", "s", "p", "l", "wf", "fw", "ff", "fff", "gggg")
COMMON_WORDS, COMMONEST_WORDS = 250, 60
START, END = "<s>", "</s>"

_VIEWS = "wcsplfg"
_MULTIPLIER = np.uint64(0x9E3779B97F4A7C15)
_LONGEST_SENTENCE = 120  # tokens
_TOKEN = re.compile(rf"\w{{1,40}}|{HIDDEN}+|\S")
_ENDING = re.compile(r"(?:ing|ed|ly|tions?|al|s)$")
# Rougher than `text.sentences`, which takes NLTK. A missed break only makes two sentences count as one.
_BREAK = re.compile(
    r"""\n|(?:(?<=[a-z\d%)"'][.!?])|(?<=[.!?]["')]))"""
    r"""(?<!\b(?:Mr|Ms|Dr|St|No|Mt|vs)\.)(?<!\b(?:Mrs|Sen|Gov|Gen|Rep|[a-z]\.[a-z])\.) +(?=["'(]?[A-Z])"""
)


def sentences_of(text: str) -> list[tuple[str, ...]]:
    """The tokens of each sentence that has a letter. A sentence that is repeated counts once."""
    found = []
    for sentence in dict.fromkeys(_BREAK.split(model_view(text))):
        tokens = _TOKEN.findall(sentence)
        for start in range(0, len(tokens), _LONGEST_SENTENCE):
            piece = tokens[start : start + _LONGEST_SENTENCE]
            if any(map(str.isalpha, piece)):
                found.append((START, *piece, END))
    return list(dict.fromkeys(found))


class Features(NamedTuple):
    """Of some sentences, laid end to end."""

    buckets: np.ndarray  # [patterns, tokens]; 0 where the pattern would run past the sentence's end
    starts: np.ndarray  # [sentences]
    lengths: np.ndarray  # [sentences]


class Hasher:
    """`common` are the commonest words of the training text, in order. They are classes of their own."""

    def __init__(self, common: Sequence[str]) -> None:
        self._common, self._commonest = set(common), set(common[:COMMONEST_WORDS])
        self._hashes = lru_cache(maxsize=100_000)(self._hash_views)

    def features(self, sentences: Sequence[Sequence[str]]) -> Features:
        numbers: dict[str, int] = {}
        words = [numbers.setdefault(word, len(numbers)) for word in chain.from_iterable(sentences)]
        hashes = np.frombuffer(b"".join(map(self._hashes, numbers)), "<u4").reshape(-1, len(_VIEWS))
        views = dict(zip(_VIEWS, hashes.T.astype(np.uint64).take(words, axis=1), strict=True))
        lengths = np.fromiter(map(len, sentences), np.int64)
        ends = lengths.cumsum()
        tokens_left = np.repeat(ends, lengths) - np.arange(len(words))
        buckets = np.zeros((len(PATTERNS), len(words)), np.int32)
        for row, pattern in zip(buckets, PATTERNS, strict=True):
            mixed = np.full(len(words), zlib.crc32(pattern.encode()), np.uint64)
            for offset, view in enumerate(pattern):
                if view != "_":
                    mixed = (mixed ^ np.roll(views[view], -offset)) * _MULTIPLIER
            row[:] = (mixed >> np.uint64(64 - BUCKET_BITS)) * (tokens_left >= len(pattern))
        return Features(buckets, ends - lengths, lengths)

    def _hash_views(self, word: str) -> bytes:
        views = self._views(HIDDEN if word[0] == HIDDEN else word)
        encoded = (views[name].encode(errors="replace") for name in _VIEWS)
        return b"".join(zlib.crc32(view).to_bytes(4, "little") for view in encoded)

    def _views(self, word: str) -> dict[str, str]:
        lower = word.lower()
        shape = (
            "<0>" if word[0].isdigit() else "AA" if word.isupper() else "A" if word[0].isupper() else "<a>"
        )
        ending = _ENDING.search(word) if word.islower() else None
        return {
            "w": lower,
            "c": word,
            "s": shape + word[-3:],
            "p": lower[:5],
            "l": f"{shape}{len(word)}",
            "f": lower if lower in self._common else shape + (ending[0] if ending else ""),
            "g": lower if lower in self._commonest else shape,
        }
