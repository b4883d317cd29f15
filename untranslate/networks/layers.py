"""The parts of a transformer that have no large matrix."""

from collections.abc import Iterable

import numpy as np

from untranslate.networks.weights import Weights


class Norm:
    def __init__(self, weights: Weights, name: str, epsilon: float) -> None:
        self._gain, self._bias = weights[f"{name}.weight"], weights[f"{name}.bias"]
        self._epsilon = epsilon

    def __call__(self, rows: np.ndarray) -> np.ndarray:
        rows = rows - rows.mean(axis=1, keepdims=True)
        variance = np.einsum("rw,rw->r", rows, rows) / rows.shape[1]
        rows *= ((variance + self._epsilon) ** -0.5)[:, None]
        rows *= self._gain
        rows += self._bias
        return rows


def softmax(scores: np.ndarray) -> np.ndarray:
    shares = np.exp(scores - scores.max(axis=-1, keepdims=True))
    shares /= shares.sum(axis=-1, keepdims=True)
    return shares


def by_head(rows: np.ndarray, parts: int, heads: int) -> np.ndarray:
    """(tokens, parts * width) to (parts, heads, tokens, width / heads)."""
    return rows.reshape(len(rows), parts, heads, -1).transpose(1, 2, 0, 3)


def mixed(scores: np.ndarray, values: np.ndarray) -> np.ndarray:
    """Scores (heads, queries, keys) and values (heads, keys, width / heads) to (queries, width)."""
    return (softmax(scores) @ values).transpose(1, 0, 2).reshape(scores.shape[1], -1)


def runs(lengths: Iterable[int]) -> list[slice]:
    """Where each sequence lies when all are laid end to end, as they are to spare padding."""
    found, start = [], 0
    for length in lengths:
        found.append(slice(start, start := start + length))
    return found
