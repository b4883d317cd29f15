"""Figures that remember their sentences, so that they can be resampled."""

from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

RESAMPLES, SEED = 1000, 12345


@dataclass(frozen=True)
class Figure:
    """sum(values) / sum(weights), or its exponential; without weights, the sum. Both are [sentences]."""

    values: np.ndarray
    weights: np.ndarray | None
    exponential: bool = False

    @classmethod
    def mean(cls, values: Any) -> "Figure":
        return cls(np.asarray(values, dtype=float), np.ones(len(values)))

    @classmethod
    def count(cls, hits: Any) -> "Figure":
        return cls(np.asarray(hits, dtype=int), None)

    @property
    def value(self) -> float:
        return self.over(slice(None))

    @cached_property
    def resampled(self) -> np.ndarray:
        # One seed for all: figures over the same sentences get the same draws, which pairs them.
        rng, size = np.random.default_rng(SEED), len(self.values)
        return np.array([self.over(rng.integers(size, size=size)) for _ in range(RESAMPLES)])

    @property
    def interval(self) -> list[float]:
        """The 95% percentile bootstrap interval."""
        return list(map(float, np.percentile(self.resampled, [2.5, 97.5])))

    def over(self, rows: Any) -> float:
        total = self.values[rows].sum()
        if self.weights is None:
            return int(total)
        ratio = total / (self.weights[rows].sum() or 1)
        return float(np.exp(ratio) if self.exponential else ratio)


def paired_test(first: Figure, second: Figure) -> dict[str, Any]:
    """`second` minus `first`, with its 95% interval and a two-sided bootstrap p-value."""
    observed, differences = second.value - first.value, second.resampled - first.resampled
    as_extreme = np.sum(np.abs(differences - observed) >= abs(observed))
    return {
        "difference": observed,
        "interval": list(map(float, np.percentile(differences, [2.5, 97.5]))),
        "p": float((as_extreme + 1) / (RESAMPLES + 1)),
    }
