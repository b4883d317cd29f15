"""Turns changes of a passage into changes of its source, or says that the markup does not allow them."""

import re
from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Iterable, Sequence
from itertools import pairwise

from untranslate.formats.prose import Piece, Prose
from untranslate.text.passages import Change, Span, changes_between
from untranslate.text.tables import looks_like_formula
from untranslate.text.tokens import HIDDEN, model_view

_UNWRITABLE = re.compile(rf"[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff{HIDDEN}]")
_FURTHEST_BREAK_MOVE = 40


class _Misfit(Exception):
    """The changes cannot be put back whole."""


class Placer:
    """Words keep their emphasis and links, and every line break stays, if need be a word further on."""

    def __init__(self, prose: Prose) -> None:
        self._prose, self._text, self._pieces = prose, prose.passage.text, prose.pieces
        self._starts = [piece.start for piece in prose.pieces]
        view = list(model_view(self._text).replace("\n", HIDDEN))
        for start, end in prose.passage.locked:
            view[start:end] = HIDDEN * (end - start)
        self._fixed = "".join(view)  # HIDDEN wherever no change may reach
        self._letters: Counter[int] = Counter()
        for piece in prose.pieces:
            self._letters[piece.style] += _visible(self._text[piece.start : piece.end])

    def place(self, proposals: Iterable[Sequence[Change]]) -> list[Change] | None:
        """Changes of the source that make all the proposals, or None if any would be incomplete."""
        try:
            steps = sorted(step for changes in proposals for step in self._steps(changes))
            self._require_words_left(steps)
            splices = self._splices(steps)
            _require(all(one.end <= other.start for one, other in pairwise(splices)))
            keeps_markup = self._prose.syntax.keeps_markup
            _require(not keeps_markup or keeps_markup(self._prose.raw, splices))
        except _Misfit:
            return None
        return [splice.shifted(self._prose.offset) for splice in splices]

    def _covered(self, step: Change) -> Sequence[Piece]:
        if step.start == step.end:
            return ()
        return self._pieces[bisect_right(self._starts, step.start) - 1 : bisect_left(self._starts, step.end)]

    def _home(self, step: Change) -> Piece:
        """The piece that takes the new text. Between two, it is the one with less markup."""
        if covered := self._covered(step):
            return covered[0]
        sides = [at for at in (step.start - 1, step.start) if self._fixed[at : at + 1] not in ("", HIDDEN)]
        _require(bool(sides))
        if step.new[-1:].isspace():  # A new word belongs with the one that it precedes.
            sides.reverse()
        return min((self._pieces[bisect_right(self._starts, at) - 1] for at in sides), key=lambda p: p.depth)

    def _is_simple(self, step: Change) -> bool:
        covered = self._covered(step)
        return (
            len({piece.style for piece in covered}) <= 1
            and all(piece.kind != "break" for piece in covered)
            and HIDDEN not in self._fixed[step.start : step.end]
        )

    def _steps(self, changes: Sequence[Change]) -> list[Change]:
        """One proposal, cut into changes that each lie within one style, or only delete."""
        steps: list[Change] = []
        for change in _joined(changes):
            _require(0 <= change.start <= change.end <= len(self._text))
            _require(len(self._pieces) == 1 or self._keeps_spacing(change))
            steps += [change] if len(self._covered(change)) <= 1 else self._narrowed(change)
        forbidden = self._prose.syntax.forbidden
        for step in steps:
            _require(HIDDEN not in self._fixed[step.start : step.end] and not _UNWRITABLE.search(step.new))
            _require(not (forbidden and forbidden.search(self._text[step.start : step.end] + step.new)))
            _require(not step.new or len({piece.style for piece in self._covered(step)}) <= 1)
            for piece in self._covered(step) or [self._home(step)]:
                splits = piece.start < step.start < piece.end or piece.start < step.end < piece.end
                _require(piece.kind == "plain" or not splits)
        self._require_styles_kept(steps)
        return steps

    def _keeps_spacing(self, change: Change) -> bool:
        """Two line breaks with nothing left between them would end the paragraph."""
        left = self._text[change.start - 1] if change.start else " "
        right = self._text[change.end : change.end + 1] or " "
        old, new = (
            re.search(r"\s\s", left + middle + right)
            for middle in (self._text[change.start : change.end], change.new)
        )
        return bool(old or not new)

    def _narrowed(self, change: Change) -> Iterable[Change]:
        for part in changes_between(self._text[change.start : change.end], change.new):
            start, end, new = part = part.shifted(change.start)
            old_words, new_words = self._text[start:end].split(" "), new.split(" ")
            if self._is_simple(part):
                yield part
            elif not new:
                yield next(filter(self._is_simple, self._same_deletions(start, end)), part)
            elif len(old_words) == len(new_words):
                for old_word, new_word in zip(old_words, new_words, strict=True):
                    if old_word != new_word:
                        yield Change(start, start + len(old_word), new_word)
                    start += len(old_word) + 1
            else:
                yield part

    def _same_deletions(self, start: int, end: int) -> Iterable[Change]:
        """Words can go with the space before them or with the one after."""
        if self._text[start] == " " == self._text[end : end + 1]:
            yield Change(start + 1, end + 1, "")
        if start and self._text[start - 1] == " " == self._text[end - 1]:
            yield Change(start - 1, end - 1, "")

    def _deleted(self, step: Change) -> Iterable[tuple[int, str]]:
        for piece in self._covered(step):
            yield piece.style, self._text[max(piece.start, step.start) : min(piece.end, step.end)]

    def _require_styles_kept(self, steps: list[Change]) -> None:
        """No word may move into or out of emphasis or a link."""
        gained: defaultdict[str, Counter[int]] = defaultdict(Counter)
        for step in steps:
            texts = [(style, text, -1) for style, text in self._deleted(step)]
            for style, text, sign in [*texts, (self._home(step).style, step.new, 1)]:
                for word in re.findall(r"\w+", text.casefold()):
                    gained[word][style] += sign
        _require(not any(min(styles.values()) < 0 < max(styles.values()) for styles in gained.values()))

    def _require_words_left(self, steps: list[Change]) -> None:
        """No markup is left empty, and no cell of a spreadsheet turns into a formula."""
        growth: Counter[int] = Counter()
        for step in steps:
            growth[self._home(step).style] += _visible(step.new)
            for style, text in self._deleted(step):
                growth[style] -= _visible(text)
        _require(all(self._letters[style] + more > 0 for style, more in growth.items() if more < 0))
        opening, done = "", 0
        for start, end, new in steps:
            opening, done = opening + self._text[done : min(start, done + 100)] + new, end
            if opening.strip():
                break
        opening += self._text[done : done + 100]
        _require(looks_like_formula(self._text[:100]) or not looks_like_formula(opening))

    def _splices(self, steps: list[Change]) -> list[Change]:
        raw, spell = self._prose.raw, self._prose.syntax.spell
        splices: list[Change] = []
        taken = {at for step in steps for at in range(step.start, step.end)}
        for step in steps:
            pieces = self._covered(step) or [self._home(step)]
            spans = [(_raw_place(piece, step.start), _raw_place(piece, step.end)) for piece in pieces]
            breaks = [
                raw[a:b] for (a, b), p in zip(spans, pieces, strict=True) if p.kind == "break" and a < b
            ]
            words = spell(step.new).split(" ")
            gaps = [" "] * (len(words) - 1)
            inner = min(len(breaks), len(gaps))
            for index, spelling in enumerate(breaks[:inner]):
                gaps[(2 * index + 1) * len(gaps) // (2 * inner)] = spelling
            new = "".join(word + gap for word, gap in zip(words, [*gaps, ""], strict=True))
            splices += [Change(a, b, "" if index else new) for index, (a, b) in enumerate(spans)]
            splices += [self._moved_break(step, spelling, taken) for spelling in breaks[inner:]]
        return _joined(splices)

    def _moved_break(self, step: Change, spelling: str, taken: set[int]) -> Change:
        """Put a line break whose words have gone in place of the nearest space."""
        for distance in range(_FURTHEST_BREAK_MOVE):
            for at in (step.end + distance, step.start - 1 - distance):
                around = self._text[max(at - 1, 0) : at + 2]
                if 0 < at < len(self._text) - 1 and self._fixed[at] == " " and at not in taken:
                    piece = self._pieces[bisect_right(self._starts, at) - 1]
                    if piece.kind == "plain" and len(around.split()) == 2:
                        taken.add(at)
                        return Change(_raw_place(piece, at), _raw_place(piece, at + 1), spelling)
        raise _Misfit


def source_span(prose: Prose, start: int, end: int) -> Span:
    """Where a span of the passage stands in the source."""
    first = prose.pieces[bisect_right(prose.pieces, start, key=lambda piece: piece.start) - 1]
    last = prose.pieces[max(bisect_left(prose.pieces, end, key=lambda piece: piece.start) - 1, 0)]
    raw_start = _raw_place(first, start)
    raw_end = max(raw_start, _raw_place(last, end)) if end > start else raw_start
    return prose.offset + raw_start, prose.offset + raw_end


def _require(condition: bool) -> None:
    if not condition:
        raise _Misfit


def _visible(text: str) -> int:
    return len("".join(text.split()))


def _raw_place(piece: Piece, at: int) -> int:
    if at >= piece.end:
        return piece.raw_end
    return piece.raw_start + (max(at - piece.start, 0) if piece.kind == "plain" else 0)


def _joined(changes: Iterable[Change]) -> list[Change]:
    """In order, with those that touch made one."""
    joined: list[Change] = []
    for change in sorted(changes, key=lambda change: change[:2]):
        if joined and joined[-1].end == change.start:
            last = joined.pop()
            change = Change(last.start, change.end, last.new + change.new)
        joined.append(change)
    return joined
