"""The Python interface: strings in, the same strings with less translationese out."""

import os
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from pathlib import Path
from typing import Any, overload

from untranslate.errors import UserError
from untranslate.meaning.quotes import quoted_spans
from untranslate.rewriting.proposers.seq2seq.decoder import Decoder
from untranslate.rewriting.proposers.seq2seq.evidence import HIDDEN_TEXT, Decision, Guard
from untranslate.rewriting.proposers.seq2seq.folder import BUNDLED, ModelFolder
from untranslate.text.codec import Sentence, join_subwords
from untranslate.text.edits import apply_edits, find_edits, touches_hidden_text
from untranslate.text.lines import MAX_LINE_CHARACTERS
from untranslate.text.tokens import model_view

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
        if not 0 <= strength <= 1:
            raise UserError(f"the strength must lie between 0 and 1, not {strength}")
        if beam is not None and beam < 1:
            raise UserError(f"the beam must be at least 1, not {beam}")
        path = BUNDLED if model is None else Path(model).absolute()
        folder = ModelFolder.load(path)
        self._codec, self._lexicon = folder.codec, folder.lexicon
        self._guard = Guard(folder.lexicon, folder.codec.language, strength) if guard else None
        self._decoder = Decoder(
            folder.weights,
            beam=beam or folder.beam,
            max_length=folder.codec.max_length,
            device=device,
            threads=threads,
        )
        options: dict[str, Any] = {
            "strength": strength,
            "guard": guard,
            "beam": beam,
            "device": device,
            "threads": threads,
        }
        self._reload = partial(Rewriter, path, **options)
        self._modified = (folder.weights / "model.bin").stat().st_mtime_ns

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
        encoded = [
            [(sentence, self._why_left_alone(sentence)) for sentence in self._codec.encode(t)] for t in texts
        ]
        shown = [sentence.subwords for sentences in encoded for sentence, reason in sentences if not reason]
        outputs = iter(self._decoder.decode(shown))
        for text, sentences in zip(texts, encoded, strict=True):
            notes, edited = [], []
            quoted = quoted_spans(model_view(text)) if self._guard else []
            for sentence, reason in sentences:
                if reason:
                    start, end = sentence.tokens[0].start, sentence.tokens[-1].end
                    notes.append(Note(start, end, text[start:end], None, False, reason))
                    continue
                decisions = self._decide(sentence, join_subwords(next(outputs)), quoted)
                notes += [_note(text, sentence, decision) for decision in decisions]
                edited.append((sentence, [decision.edit for decision in decisions if not decision.refusal]))
            yield Rewrite(text, apply_edits(text, edited), notes)

    def _why_left_alone(self, sentence: Sentence) -> str | None:
        if not self._lexicon.is_in_language(sentence.words):
            return "not in the model's language"
        if not self._codec.fits(sentence.subwords):
            return "too long for the model"
        if self._guard and self._guard.reads_as_original(sentence.words):
            return "already reads as original"
        return None

    def _decide(self, sentence: Sentence, output: list[str], quoted: list[tuple[int, int]]) -> list[Decision]:
        edits = find_edits(sentence.words, output) if output else []
        if self._guard:
            return self._guard.review(sentence, edits, quoted)
        return [
            Decision(edit, HIDDEN_TEXT if touches_hidden_text(sentence, edit) else None) for edit in edits
        ]


def _note(text: str, sentence: Sentence, decision: Decision) -> Note:
    edit, refusal, gain = decision
    start, end = edit.span(sentence)
    reason = refusal or ("the guard is off" if gain is None else "gains style and passes every check")
    return Note(start, end, text[start:end], " ".join(edit.words), not refusal, reason, gain)
