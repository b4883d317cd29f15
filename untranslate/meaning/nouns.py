"""German capitalises every noun, so a capital does not tell a name. These nouns an edit may drop or add."""

import re
from collections.abc import Sequence

_OF_SET_PHRASES = re.compile(
    "Ansicht|Anzahl|Art|Auffassung|Ausdruck|Bereich|Bezug|Erachtens|Falle?|Frage|Gebiet|Grunde?|Grundlage"
    "|Hinblick|Hinsicht|Jahre?|Lage|Meinung|Rahmen|Reihe|Seiten|Tat|Tatsache|Vielzahl|Weise|Zahl|Zeitpunkt"
    "|Zusammenhang|Zwecke?"
)
_ACTION = re.compile(r"(\w{4,})ung(?:en)?")
_LEAST_OTHER_PART = 4  # "Niger" is no part of a compound in "Nigeria".


def is_common_noun(word: str, others: Sequence[str], language: str) -> bool:
    """Whether `word` is that of a set phrase, or lives on among `others` as a verb or in a compound."""
    if language != "de" or not word.istitle():
        return False
    word, action = word.lower(), _ACTION.fullmatch(word.lower())
    return bool(_OF_SET_PHRASES.fullmatch(word.title())) or any(
        (action and other.islower() and action[1] in other)
        or _is_part(word, other.lower())
        or (other.istitle() and _is_part(other.lower(), word))
        for other in others
    )


def _is_part(part: str, compound: str) -> bool:
    return len(part) >= 4 and len(compound) - len(part) >= _LEAST_OTHER_PART and part in compound
