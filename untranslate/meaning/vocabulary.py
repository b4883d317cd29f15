"""The ordinary words of a language, which tell a name from a first word, and a language from another."""

from collections.abc import Sequence
from functools import cache
from pathlib import Path

_ALSO_FOREIGN = frozenset(("a", "de", "die", "und", "et", "pour", "en", "la", "der", "van", "von", "non"))
_GLUE = frozenset(("the", "of", "and", "to", "with", "that", "for", "by", "are", "from", "this", "which"))


@cache
def ordinary_words(language: str) -> frozenset[str]:
    """Those that Europarl and WMT news mostly write in lower case. Empty for a language without a list."""
    path = Path(__file__).with_name(f"lower_case.{language}.txt")
    return frozenset(path.read_text(encoding="utf-8").split()) if path.exists() else frozenset()


def reads_as_english(words: Sequence[str]) -> bool:
    """Capitalised words say nothing: they may be names. Jargon has English between its words."""
    spelt = [word for word in words if word.isalpha() and word.islower()]
    known = [word for word in spelt if word in ordinary_words("en") and word not in _ALSO_FOREIGN]
    return 2 * len(known) > len(spelt) or len(_GLUE.intersection(known)) >= max(2, len(spelt) / 4)
