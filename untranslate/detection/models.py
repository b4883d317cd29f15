"""What scores texts: the bundled detector, or a judge that the user trained."""

from collections.abc import Sequence
from pathlib import Path
from typing import Protocol

import numpy as np

from untranslate.detection.bundled import bundled_model
from untranslate.detection.evidence import Evidence
from untranslate.judges.folder import load_judge
from untranslate.judges.judge import Judge
from untranslate.text.tokens import HIDDEN

_SUREST = 1 - 1e-12


class Model(Protocol):
    correlation: float  # see `Evidence.probability`
    is_english: bool

    def weigh(self, texts: Sequence[str], *, phrases: bool = False) -> list[Evidence]:
        """A text without prose gets no evidence."""


class _JudgeModel:
    correlation = 1.0  # Nothing is known of it, so several texts together are no surer than their mean.

    def __init__(self, judge: Judge) -> None:
        self._judge, self.is_english = judge, judge.is_english

    def weigh(self, texts: Sequence[str], *, phrases: bool = False) -> list[Evidence]:
        texts = [text.replace(HIDDEN, "").strip() for text in texts]
        filled = list(filter(None, texts))
        chances = self._judge.probabilities(filled).clip(1 - _SUREST, _SUREST) if filled else np.zeros(0)
        found = [Evidence(value, 1) for value in np.log(chances / (1 - chances)).tolist()]
        if phrases and hasattr(self._judge, "evidence"):
            for evidence, own in zip(found, self._judge.evidence(filled), strict=True):
                evidence.phrases = own
        remaining = iter(found)
        return [next(remaining) if text else Evidence() for text in texts]


def load_model(judge: Path | None, device: str = "auto") -> Model:
    return _JudgeModel(load_judge(judge, device)) if judge else bundled_model()
