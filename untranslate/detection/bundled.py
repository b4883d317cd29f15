"""The bundled English detector: a linear model for speeches, one for other text, and a third to choose."""

from collections.abc import Sequence
from dataclasses import asdict, dataclass
from functools import cache
from pathlib import Path

import numpy as np

from untranslate.detection.evidence import Evidence
from untranslate.detection.features import BUCKET_BITS, PATTERNS, Features, Hasher, sentences_of
from untranslate.errors import UserError
from untranslate.files import read_versioned, sha256, verify_checksums, write_versioned

FOLDER = Path(__file__).parent.parent / "models" / "detector"
FORMAT, MANIFEST, WEIGHTS = 1, "detector.json", "weights.npz"
HEADS = ("speeches", "general", "is_speech")

_FULL_SENTENCE = 8  # Tokens. A heading or a "Yes." counts for less.
_SENTENCES_AT_ONCE = 1000
_WORD_PAIRS = PATTERNS.index("ww")


@dataclass(frozen=True)
class Settings:
    """A head's log-odds are its scale times its sum of weights over the root of the length, plus its bias."""

    common_words: list[str]
    scales: list[float]  # [heads]
    biases: list[float]  # [heads]
    correlation: float  # see `Evidence.probability`


class PatternModel:
    """`weights` is int8 [buckets, heads]."""

    is_english = True

    def __init__(self, weights: np.ndarray, settings: Settings) -> None:
        self._weights, self._settings, self._hasher = weights, settings, Hasher(settings.common_words)
        self.correlation = settings.correlation

    @classmethod
    def load(cls, folder: Path) -> "PatternModel":
        manifest = read_versioned(folder / MANIFEST, FORMAT, "a detector")
        try:
            checksums, settings = manifest.pop("sha256"), Settings(**manifest)
        except (KeyError, TypeError):
            raise UserError(f"{folder / MANIFEST} is damaged") from None
        verify_checksums(folder, checksums)
        weights = np.zeros((1 << BUCKET_BITS, len(HEADS)), np.int8)
        with np.load(folder / WEIGHTS, allow_pickle=False) as stored:
            for column, head in enumerate(HEADS):
                weights[stored[f"{head}.gaps"].cumsum(dtype=np.int64), column] = stored[f"{head}.weights"]
        return cls(weights, settings)

    def save(self, folder: Path) -> None:
        """Most weights are 0. The others are stored with the gap to the one before, which fits a byte."""
        arrays: dict = {}
        for head, column in zip(HEADS, self._weights.T, strict=True):
            places = np.union1d(np.flatnonzero(column), np.arange(0, len(column), 255))
            arrays[f"{head}.gaps"] = np.diff(places, prepend=0).astype(np.uint8)
            arrays[f"{head}.weights"] = column[places]
        np.savez_compressed(folder / WEIGHTS, **arrays)
        checksums = {WEIGHTS: sha256(folder / WEIGHTS)}
        write_versioned(folder / MANIFEST, FORMAT, asdict(self._settings) | {"sha256": checksums})

    def weigh(self, texts: Sequence[str], *, phrases: bool = False) -> list[Evidence]:
        found = [Evidence() for _ in texts]
        owned = [
            (own, sentence) for own, text in zip(found, texts, strict=True) for sentence in sentences_of(text)
        ]
        for start in range(0, len(owned), _SENTENCES_AT_ONCE):
            owners, sentences = zip(*owned[start : start + _SENTENCES_AT_ONCE], strict=True)
            features = self._hasher.features(sentences)
            heads, shares = self.heads(features)
            weights = np.minimum((features.lengths - 2) / _FULL_SENTENCE, 1)
            log_odds = (heads * shares).sum(1) * weights
            for owner, value, weight in zip(owners, log_odds.tolist(), weights.tolist(), strict=True):
                owner.log_odds += value
                owner.sentences += weight
            if phrases:
                self._note_phrases(owners, sentences, features, shares)
        return found

    def heads(self, features: Features) -> tuple[np.ndarray, np.ndarray]:
        """The log-odds by the two models, and the share that each gets. Both are [sentences, 2]."""
        by_token = self._weights.take(features.buckets, axis=0).sum(0, dtype=np.int32)  # [tokens, heads]
        sums = np.add.reduceat(by_token, features.starts) / np.sqrt(features.lengths)[:, None]
        log_odds = sums * self._settings.scales + self._settings.biases
        is_speech = 0.5 + 0.5 * np.tanh(log_odds[:, 2] / 2)
        return log_odds[:, :2], np.stack([is_speech, 1 - is_speech], axis=1)

    def _note_phrases(
        self,
        owners: Sequence[Evidence],
        sentences: Sequence[Sequence[str]],
        features: Features,
        shares: np.ndarray,
    ) -> None:
        scales = np.repeat(shares * self._settings.scales[:2], features.lengths, axis=0)  # [tokens, 2]
        pairs = (self._weights[features.buckets[_WORD_PAIRS], :2] * scales).sum(1).tolist()
        for owner, tokens, start in zip(owners, sentences, features.starts.tolist(), strict=True):
            for index in range(1, len(tokens) - 2):
                if (weight := pairs[start + index]) > 0:
                    owner.phrases[f"{tokens[index]} {tokens[index + 1]}".lower()] = weight


@cache
def bundled_model() -> PatternModel:
    """One copy for a process, however many detectors it unpickles."""
    return PatternModel.load(FOLDER)
