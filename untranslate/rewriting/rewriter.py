"""The Python interface: strings in, the same strings with less translationese out."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, tee
from typing import Any, overload

from untranslate.errors import UserError
from untranslate.formats.strings import checked_strings, read_string
from untranslate.formats.units import Unit
from untranslate.rewriting.chunks import decide
from untranslate.rewriting.engine import load_engine
from untranslate.rewriting.findings import Note, settle
from untranslate.rewriting.models import BUNDLED, model_folder, model_stamp

__all__ = ["Note", "Rewrite", "Rewriter"]


@dataclass(frozen=True)
class Rewrite:
    """A string before and after, with a note on each change."""

    source: str
    text: str
    notes: list[Note]


class Rewriter:
    """Rewrites text with a bundled English model, `editor` or `phrases`, or with a model folder.

    `strength`, from 0 to 1, trades style against caution. With `guard=False` every edit gets through.
    The terms in `keep` are never changed, in any letter case.
    """

    def __init__(
        self,
        model: str | os.PathLike[str] | None = None,
        *,
        strength: float = 0.5,
        guard: bool = True,
        beam: int | None = None,
        device: str = "auto",
        threads: int | None = None,
        keep: Iterable[str] = (),
    ) -> None:
        terms = list(keep) if isinstance(keep, Iterable) and not isinstance(keep, str) else [None]
        if not all(isinstance(term, str) for term in terms):
            raise UserError('keep takes a list of terms, such as ["medicinal products"]')
        options: dict[str, Any] = {
            "strength": strength,
            "guard": guard,
            "beam": beam,
            "device": device,
            "threads": threads,
            "keep": sorted(terms),
        }
        self._engine = load_engine(model, **options)
        folder = model_folder(model)  # On another machine, a bundled model lies elsewhere.
        self._reload = partial(Rewriter, model if folder in BUNDLED.values() else folder, **options)
        self._modified = model_stamp(model)

    def __reduce__(self) -> tuple[Any, ...]:
        # `datasets.map` pickles its function, for its workers and for its cache key. With the weights'
        # time in the state, a model trained anew in the same place does not hit the old cache.
        return self._reload, (), {"_modified": self._modified}

    @overload
    def rewrite(self, texts: str) -> str: ...  # type: ignore[overload-overlap]
    @overload
    def rewrite(self, texts: Iterable[str]) -> list[str]: ...
    def rewrite(self, texts: str | Iterable[str]) -> str | list[str]:
        """A string for a string, a list for an iterable. Each may hold paragraphs, code and markup."""
        if isinstance(texts, str):
            return self.rewrite([texts])[0]
        return [result.text for result in self.stream(texts)]

    def stream(self, texts: Iterable[str]) -> Iterator[Rewrite]:
        """Lazily and in order, with a note on each edit. None and NaN pass through."""
        return self._stream(checked_strings(texts))

    def _stream(self, texts: Iterator[Any]) -> Iterator[Rewrite]:
        sources, to_read = tee(texts)
        units = (Unit(0, [read_string(text if isinstance(text, str) else "")]) for text in to_read)
        for (unit, outcomes), source in zip(decide(self._engine, units), sources, strict=True):
            notes = [note for finding in settle(unit, outcomes, count(1)) for note in finding.notes]
            notes.sort(key=lambda note: note.start)
            yield Rewrite(source, unit.texts[0].edited if notes else source, notes)
