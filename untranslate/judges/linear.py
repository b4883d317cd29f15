"""Logistic regression on TF-IDF weights of words and word pairs. Only training needs scikit-learn."""

import gzip
import json
import math
import re
import zlib
from collections import Counter
from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Any

import numpy as np

from untranslate.errors import UserError
from untranslate.text.tokens import plain_typography

_WEIGHTS = "weights.json.gz"
FOLDS = 5
# Punctuation counts as words: the placing of commas is among the strongest signs.
_WORD = re.compile(r"\w+|[^\w\s]")
_IDF_OF_ONE_LINE_IN_FIVE = 1 + math.log(5)


def _phrases(text: str) -> list[str]:
    words = _WORD.findall(plain_typography(text).lower())
    return words + list(map(" ".join, pairwise(words)))


def _pipeline(**options: Any) -> Any:
    from sklearn.feature_extraction.text import TfidfVectorizer
    from sklearn.linear_model import LogisticRegression
    from sklearn.pipeline import make_pipeline

    return make_pipeline(
        TfidfVectorizer(analyzer=_phrases, sublinear_tf=True, **options),
        LogisticRegression(C=2.0, solver="liblinear", dual=True, random_state=0),
    )


def _labels(originals: Sequence[str], translations: Sequence[str]) -> np.ndarray:
    return np.repeat([0, 1], [len(originals), len(translations)])


class LinearJudge:
    kind = "linear"

    def __init__(self, phrases: list[str], idf: list[float], weights: list[float], bias: float) -> None:
        self._stored = {"phrases": phrases, "idf": idf, "weights": weights, "bias": bias}
        self._known, self._bias = dict(zip(phrases, zip(idf, weights, strict=True), strict=True)), bias

    @classmethod
    def train(cls, originals: Sequence[str], translations: Sequence[str]) -> "LinearJudge":
        try:
            vectoriser, fitted = _pipeline(min_df=2).fit(
                [*originals, *translations], _labels(originals, translations)
            )
        except ValueError:
            raise UserError("no word occurs in more than one line, so a judge has nothing to learn") from None
        idf, weights = (values.round(5).tolist() for values in (vectoriser.idf_, fitted.coef_[0]))
        return cls(vectoriser.get_feature_names_out().tolist(), idf, weights, float(fitted.intercept_[0]))

    @classmethod
    def load(cls, folder: Path) -> "LinearJudge":
        try:
            return cls(**json.loads(gzip.decompress((folder / _WEIGHTS).read_bytes())))
        except (ValueError, TypeError, EOFError, gzip.BadGzipFile, zlib.error):
            raise UserError(f"{folder / _WEIGHTS} is damaged") from None

    def save(self, folder: Path) -> None:
        (folder / _WEIGHTS).write_bytes(gzip.compress(json.dumps(self._stored).encode(), 6, mtime=0))

    @property
    def is_english(self) -> bool:
        return "the" in self._known and self._known["the"][0] < _IDF_OF_ONE_LINE_IN_FIVE

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        log_odds = np.array([sum(self._shares(text).values()) for text in texts]) + self._bias
        return 0.5 + 0.5 * np.tanh(log_odds / 2)

    def evidence(self, texts: Sequence[str]) -> list[dict[str, float]]:
        """For each text, the phrases that speak for a translation, with what each adds to the log-odds."""
        return [{phrase: share for phrase, share in self._shares(t).items() if share > 0} for t in texts]

    def _shares(self, text: str) -> dict[str, float]:
        times = Counter(filter(self._known.__contains__, _phrases(text)))
        values = {phrase: (1 + math.log(n)) * self._known[phrase][0] for phrase, n in times.items()}
        length = math.hypot(*values.values())
        return {phrase: value / length * self._known[phrase][1] for phrase, value in values.items()}


def cross_validated_hits(originals: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """Whether a judge, trained afresh on the remaining folds, tells each text's pile."""
    from sklearn.model_selection import StratifiedKFold, cross_val_predict

    labels = _labels(originals, others)
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    return np.asarray(cross_val_predict(_pipeline(), [*originals, *others], labels, cv=folds) == labels)
