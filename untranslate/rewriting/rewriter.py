"""The Python interface: strings in, the same strings with less translationese out."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any, overload

from untranslate.errors import UserError
from untranslate.rewriting.engine import load_engine
from untranslate.rewriting.models import model_folder, model_stamp
from untranslate.text.lines import MAX_LINE_CHARACTERS
from untranslate.text.passages import Passage, apply_changes

# Enough for batches of like length, and little enough for memory to stay flat.
_CHUNK_TEXTS, _CHUNK_CHARACTERS = 4000, 300_000


@dataclass(frozen=True)
class Note:
    """One edit that the model proposed, or one sentence that it was not shown (`after` is then None)."""

    start: int  # `before` is source[start:end]
    end: int
    before: str
    after: str | None
    kept: bool
    reason: str
    gain: float | None = None


@dataclass(frozen=True)
class Rewrite:
    source: str
    text: str
    notes: list[Note]


class Rewriter:
    """Rewrites text with a model folder that `untranslate run` exported, or with the bundled English one.

    `strength`, from 0 to 1, trades style against caution. With `guard=False` every edit gets through.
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
    ) -> None:
        options: dict[str, Any] = {
            "strength": strength,
            "guard": guard,
            "beam": beam,
            "device": device,
            "threads": threads,
        }
        self._engine = load_engine(model, **options)
        self._reload = partial(Rewriter, model_folder(model), **options)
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
        """A string for a string, a list for an iterable. Each may hold any number of sentences."""
        if isinstance(texts, str):
            return self.rewrite([texts])[0]
        return [result.text for result in self.stream(texts)]

    def stream(self, texts: Iterable[str]) -> Iterator[Rewrite]:
        """Lazily and in order, with a note on each edit."""
        chunk, characters = [], 0
        for text in texts:
            if len(text) > MAX_LINE_CHARACTERS:
                raise UserError(f"a text is longer than {MAX_LINE_CHARACTERS:,} characters")
            chunk.append(text)
            characters += len(text)
            if len(chunk) == _CHUNK_TEXTS or characters >= _CHUNK_CHARACTERS:
                yield from self._rewrite_chunk(chunk)
                chunk, characters = [], 0
        yield from self._rewrite_chunk(chunk)

    def _rewrite_chunk(self, texts: list[str]) -> Iterator[Rewrite]:
        for text, outcome in zip(texts, self._engine.edit([Passage(text) for text in texts]), strict=True):
            notes = [Note(a, b, text[a:b], None, False, reason) for (a, b), reason in outcome.skipped]
            for decision in outcome.decisions:
                kept, reason = not decision.refusal, decision.refusal or "passes every check"
                for start, end, new in decision.proposal.changes:
                    notes.append(Note(start, end, text[start:end], new, kept, reason, decision.proposal.gain))
            notes.sort(key=lambda note: note.start)
            yield Rewrite(text, apply_changes(text, outcome.changes), notes)
