"""Finds what a model changed and puts only that back into the user's own string."""

from collections.abc import Iterable
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import pairwise
from typing import NamedTuple

from untranslate.text.codec import Sentence
from untranslate.text.tokens import UNKNOWN, capitalise, first_word

_CLOSERS, _OPENERS = frozenset(",.;:!?)]}%"), frozenset("([{")


@dataclass(frozen=True)
class Edit:
    """Replace `sentence.words[start:end]` with `words`."""

    start: int
    end: int
    words: tuple[str, ...]

    def span(self, sentence: Sentence) -> tuple[int, int]:
        """The characters of the line that it replaces."""
        tokens = sentence.tokens
        start = tokens[self.start].start if self.start < len(tokens) else tokens[-1].end
        return start, tokens[self.end - 1].end if self.end > self.start else start


class _Piece(NamedTuple):
    text: str
    source: int | None  # the index of the token that it keeps, or None for a new word


def find_edits(source: list[str], output: list[str]) -> list[Edit]:
    if source == output:
        return []
    steps = SequenceMatcher(None, source, output, autojunk=False).get_opcodes()
    return [Edit(a, b, tuple(output[c:d])) for kind, a, b, c, d in steps if kind != "equal"]


def edited_words(source: list[str], edits: list[Edit]) -> list[str]:
    words = list(source)
    for edit in sorted(edits, key=lambda edit: edit.start, reverse=True):
        words[edit.start : edit.end] = edit.words
    return words


def touches_hidden_text(sentence: Sentence, edit: Edit) -> bool:
    """Such an edit has no spelling: the model saw, or wrote, only UNKNOWN."""
    return UNKNOWN in edit.words or UNKNOWN in sentence.words[edit.start : edit.end]


def raw_edits(sentence: Sentence, output: list[str]) -> list[Edit]:
    """Every edit of the model that can be written down. An empty output changes nothing."""
    edits = find_edits(sentence.words, output) if output else []
    return [edit for edit in edits if not touches_hidden_text(sentence, edit)]


def apply_edits(line: str, edited: Iterable[tuple[Sentence, list[Edit]]]) -> str:
    """`line` with the edits made. Sentences and their edits come in order and do not overlap."""
    parts, done = [], 0
    for sentence, edits in edited:
        if edits:
            parts += [line[done : sentence.tokens[0].start], write_sentence(line, sentence, edits)]
            done = sentence.tokens[-1].end
    return "".join(parts) + line[done:]


def write_sentence(line: str, sentence: Sentence, edits: list[Edit]) -> str:
    """The sentence alone, with the edits made and the line's own spacing."""
    kept = [_Piece(line[token.start : token.end], index) for index, token in enumerate(sentence.tokens)]
    pieces = list(kept)
    apostrophe = "’" if "’" in line else "'"
    for edit in reversed(edits):
        pieces[edit.start : edit.end] = [_Piece(word.replace("'", apostrophe), None) for word in edit.words]
    if not pieces:
        return ""
    _move_capital(pieces, kept, sentence)
    gaps = _Gaps(line, sentence, pieces)
    return pieces[0].text + "".join(
        gaps.between(a, b) + pieces[b].text for a, b in pairwise(range(len(pieces)))
    )


def _move_capital(pieces: list[_Piece], kept: list[_Piece], sentence: Sentence) -> None:
    old, new = first_word([piece.text for piece in kept]), first_word([piece.text for piece in pieces])
    if old is None or new is None or pieces[new].source == old:
        return
    if kept[old].text[0].isupper() and capitalise(sentence.words[old]) == sentence.tokens[old].text:
        for index, piece in enumerate(pieces):
            if piece.source == old:
                pieces[index] = _Piece(sentence.words[old][0] + piece.text[1:], old)
    if not kept[old].text[0].islower() and pieces[new].text.islower():
        source = pieces[new].source
        if source is None or sentence.words[source] != UNKNOWN:
            pieces[new] = _Piece(capitalise(pieces[new].text), source)


class _Gaps:
    """The white space between output pieces: the source's own wherever it has a say."""

    def __init__(self, line: str, sentence: Sentence, pieces: list[_Piece]) -> None:
        inner = [line[left.end : right.start] for left, right in pairwise(sentence.tokens)]
        self._before = [" ", *inner, " "]  # [i] precedes token i, and [i + 1] follows it
        self._pieces = pieces

    def between(self, left: int, right: int) -> str:
        first, second = self._pieces[left].source, self._pieces[right].source
        if first is not None and second == first + 1:
            return self._before[second]
        if self._opens(left) or self._closes(right):
            return ""
        after_left = self._before[first + 1] if first is not None else ""
        before_right = self._before[second] if second is not None else ""
        return after_left or before_right or " "

    def _opens(self, index: int) -> bool:
        text, source = self._pieces[index]
        if source is None:
            return text in _OPENERS or (text == '"' and self._starts_quote(index))
        leans_right = not self._before[source + 1] and not text[-1].isalnum()
        return leans_right and (text in _OPENERS or (bool(self._before[source]) and not text[0].isalnum()))

    def _closes(self, index: int) -> bool:
        text, source = self._pieces[index]
        if source is None:
            clitic = text[0] in "'’" and text[1:].isalpha()
            return text in _CLOSERS or clitic or (text == '"' and not self._starts_quote(index))
        return not self._before[source] and not text[0].isalnum() and text not in _OPENERS

    def _starts_quote(self, index: int) -> bool:
        return sum(piece.text in '"“”„«»' for piece in self._pieces[:index]) % 2 == 0
