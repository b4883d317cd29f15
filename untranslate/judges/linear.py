"""Logistic regression on TF-IDF weights of words and word pairs."""

import gzip
import json
import zlib
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
from scipy.special import expit
from sklearn.feature_extraction.text import TfidfVectorizer
from sklearn.linear_model import LogisticRegression
from sklearn.model_selection import StratifiedKFold, cross_val_predict
from sklearn.pipeline import make_pipeline

from untranslate.errors import UserError
from untranslate.text.tokens import plain_typography

_WEIGHTS = "weights.json.gz"
FOLDS = 5


def _vectoriser(**options: Any) -> TfidfVectorizer:
    # Punctuation counts as words: the placing of commas is among the strongest signs.
    return TfidfVectorizer(
        preprocessor=lambda text: plain_typography(text).lower(),
        token_pattern=r"\w+|[^\w\s]",
        ngram_range=(1, 2),
        sublinear_tf=True,
        **options,
    )


def _classifier() -> LogisticRegression:
    return LogisticRegression(C=2.0, solver="liblinear", dual=True, random_state=0)


def _labels(originals: Sequence[str], translations: Sequence[str]) -> np.ndarray:
    return np.repeat([0, 1], [len(originals), len(translations)])


class LinearJudge:
    kind = "linear"

    def __init__(self, phrases: list[str], idf: list[float], weights: list[float], bias: float) -> None:
        self._stored = {"phrases": phrases, "idf": idf, "weights": weights, "bias": bias}
        self._phrases, self._weights, self._bias = phrases, np.array(weights), bias
        self._vectoriser = _vectoriser(vocabulary=phrases)
        self._vectoriser.idf_ = np.array(idf)

    @classmethod
    def train(cls, originals: Sequence[str], translations: Sequence[str]) -> "LinearJudge":
        vectoriser = _vectoriser(min_df=2)
        try:
            features = vectoriser.fit_transform([*originals, *translations])
        except ValueError:
            raise UserError("no word occurs in more than one line, so a judge has nothing to learn") from None
        fitted = _classifier().fit(features, _labels(originals, translations))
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

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        return np.asarray(expit(self._vectoriser.transform(texts) @ self._weights + self._bias))

    def evidence(self, texts: Sequence[str]) -> list[dict[str, float]]:
        """For each text, the phrases that speak for a translation, with what each adds to the log-odds."""
        shares = self._vectoriser.transform(texts).multiply(self._weights).tolil()
        return [
            {self._phrases[column]: value for column, value in zip(columns, values, strict=True) if value > 0}
            for columns, values in zip(shares.rows, shares.data, strict=True)
        ]


def cross_validated_hits(originals: Sequence[str], others: Sequence[str]) -> np.ndarray:
    """Whether a judge, trained afresh on the remaining folds, tells each text's pile."""
    labels = _labels(originals, others)
    folds = StratifiedKFold(FOLDS, shuffle=True, random_state=0)
    judge = make_pipeline(_vectoriser(), _classifier())
    return np.asarray(cross_val_predict(judge, [*originals, *others], labels, cv=folds) == labels)
