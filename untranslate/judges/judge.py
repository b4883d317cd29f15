"""What every judge can do."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np


class Judge(Protocol):
    kind: str

    @property
    def is_english(self) -> bool:
        """Whether it is known to have learnt from English."""

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        """For each text, the probability that it is a translation."""

    def save(self, folder: Path) -> None: ...


def is_flagged(probabilities: np.ndarray) -> np.ndarray:
    """Which texts count as translations."""
    return probabilities > 0.5


def accuracy(judge: Judge, originals: Sequence[str], translations: Sequence[str]) -> float:
    """The share of all these texts that the judge puts in the right pile."""
    flagged = is_flagged(judge.probabilities([*originals, *translations]))
    return float(np.mean(flagged == (np.arange(len(flagged)) >= len(originals))))
