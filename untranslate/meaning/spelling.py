"""English spelling that is the author's choice, or that an editor cannot judge."""

import re

from untranslate.text.passages import Change

_AMERICAN = {
    r"our(?=s?$|e[dr]|ing|[ai])": "or",
    r"(?<=[iy])s(?=e[dsr]?s?$|ing|ation)": "z",
    r"ll(?=e[dr]|ing|or)": "l",
    r"(?<=[tb])re(?=s?$)": "er",
    r"(?<=en)ce(?=s?$)": "se",
    r"mme(?=s?$)": "m",
}
_LONG_WORD = re.compile(r"[a-z]{6,}")


def changes_variety(old: str, new: str) -> bool:
    """Whether a word goes from British spelling to American, or back."""
    before, after = (set(_LONG_WORD.findall(text.lower())) for text in (old, new))
    return not set(map(_american, before - after)).isdisjoint(map(_american, after - before))


def guesses_a_sound(sentence: str, change: Change) -> bool:
    """Whether it chooses between `a` and `an` before code or a symbol."""
    articles = {sentence[change.start : change.end].lower(), change.new.lower()}
    return articles == {"a", "an"} and not sentence[change.end :].lstrip()[:1].isalnum()


def _american(word: str) -> str:
    for british, american in _AMERICAN.items():
        word = re.sub(british, american, word)
    return word
