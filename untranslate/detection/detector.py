"""The Python interface: strings in, the probability that each is a translation out."""

import os
import warnings
from collections.abc import Iterable, Iterator
from functools import partial
from numbers import Real
from pathlib import Path
from typing import Any, overload

from untranslate.detection import bundled
from untranslate.detection.models import load_model
from untranslate.detection.scoring import Scored, Scorer
from untranslate.errors import UserError
from untranslate.files import sha256
from untranslate.formats.strings import checked_strings, read_string
from untranslate.formats.units import Unit
from untranslate.judges import folder


class Detector:
    """Scores text with the bundled English detector, or with a folder made by `untranslate detect train`.

    A score is a sign of style, and no proof about an author.
    """

    def __init__(self, judge: str | os.PathLike[str] | None = None, *, device: str = "auto") -> None:
        if not isinstance(judge, str | os.PathLike | None):
            raise UserError(
                f"Detector takes a judge's folder, not {type(judge).__name__}; texts go to score()"
            )
        path = None if judge is None else Path(judge).absolute()
        self._model = load_model(path, device)
        self._reload = partial(Detector, path, device=device)
        self._stamp = sha256(path / folder.MANIFEST if path else bundled.FOLDER / bundled.MANIFEST)

    def __reduce__(self) -> tuple[Any, ...]:
        # A worker loads the weights itself. The stamp keeps `datasets` from reusing another model's cache.
        return self._reload, (), {"_stamp": self._stamp}

    @overload
    def score(self, texts: str) -> float: ...  # type: ignore[overload-overlap]
    @overload
    def score(self, texts: Iterable[str]) -> list[float]: ...
    def score(self, texts: str | Iterable[str]) -> float | list[float]:
        """The probability that each text, as a whole, is translated: a float for a string, else a list.

        Code and markup do not count, and a string with nothing else gets 0.5. None and NaN pass through.
        """
        given = [texts] if isinstance(texts, str) else list(checked_strings(texts))
        scores = [
            text if not isinstance(text, str) else 0.5 if row.probability is None else row.probability
            for row, text in zip(self._scored(given), given, strict=True)
        ]
        return scores[0] if isinstance(texts, str) else scores

    def keeps(self, texts: Iterable[str], *, below: float) -> list[bool]:
        """For each text, whether `untranslate detect filter` keeps it: it scores lower, or has no prose."""
        check_threshold(below, "below")
        return [row.is_kept(below) for row in self._scored(checked_strings(texts))]

    def _scored(self, texts: Iterable[Any]) -> Iterator[Scored]:
        scorer = Scorer(self._model)
        yield from scorer.score(
            Unit(0, [read_string(text)] if isinstance(text, str) else []) for text in texts
        )
        for warning in scorer.warnings():
            warnings.warn(warning, stacklevel=1)


def check_threshold(below: object, name: str) -> None:
    if not (isinstance(below, Real) and 0 <= float(below) <= 1):
        raise UserError(f"{name} takes a probability from 0 to 1, not {below!r}")
