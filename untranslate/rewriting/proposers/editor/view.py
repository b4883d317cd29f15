"""A sentence as the editor reads it, and the way back to the user's own characters."""

import re
from dataclasses import dataclass

from untranslate.text.passages import Change, Span, changes_between
from untranslate.text.tokens import HIDDEN

_PIECE = re.compile(rf"{HIDDEN}+|\s+|.")
_STAND_IN = "X"  # for code, a link or a placeholder: it reads as a name, which no edit may change


@dataclass(frozen=True)
class View:
    text: str  # with single spaces and plain quotes
    places: list[int]  # where each character, and the end, lies in the passage

    @classmethod
    def of(cls, view: str, sentence: Span) -> "View":
        """`view` is the passage after `model_view`."""
        pieces = list(_PIECE.finditer(view, *sentence))
        shown = (_STAND_IN if p[0][0] == HIDDEN else " " if p[0].isspace() else p[0] for p in pieces)
        return cls("".join(shown), [*(piece.start() for piece in pieces), sentence[1]])

    def changes_to(self, edited: str, apostrophe: str) -> tuple[Change, ...]:
        """The changes to the passage that make this sentence read as `edited`."""
        return tuple(
            Change(self.places[start], self.places[end], new.replace("'", apostrophe))
            for start, end, new in changes_between(self.text, edited)
        )
