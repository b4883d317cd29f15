"""The words of a sentence that no change of style may touch: numbers, names and negations."""

import re
from collections import Counter
from collections.abc import Sequence

NEGATIONS = {
    # Moses splits "don't" into "don" and "'t".
    "en": re.compile("not|'t|cannot|no|never|none|nobody|no-one|nothing|nowhere|neither|nor|without"),
    "de": re.compile(
        "nicht|nichts|nie|niemals|niemand(e[mn])?|nirgend(s|wo)|kein(e[mnrs]?|s|erlei|eswegs|esfalls)?|weder|ohne"
    ),
}
# "One" and "ein" are left out: they are far more often a pronoun or an article.
_NUMBER_WORDS = {
    "en": re.compile(
        "(zero|two|three|four|five|six|seven|eight|nine|ten|eleven|twelve|(thir|four|fif|six|seven|eigh|nine)teen"
        "|(twen|thir|for|fif|six|seven|eigh|nine)ty|(dozen|hundred|thousand|million|billion|trillion)s?"
        "|half|twice|(third|quarter|fourth|fifth|sixth|seventh|eighth|ninth|tenth)s?|second|one(?=-))(-.*)?"
    ),
    "de": re.compile(
        "(null|eins|zwei|drei|vier|fünf|sechs?|sieb(en)?|acht|neun|zehn|elf|zwölf|zwanzig|dreißig|einund"
        "|hundert|tausend)(und|zehn|zig|zwanzig|dreißig|hundert|tausend|mal|vier|fünf|sech|sieb|acht|neun)*"
        "|million(en)?|milliarden?|hälfte|drittel|viertel"
    ),
}
BEFORE_A_CAPITAL = frozenset([*""".!?:"'([-""", "..."])
_UNITS = frozenset("%€$£¥")


def is_number(word: str, language: str) -> bool:
    spelt = _NUMBER_WORDS.get(language)
    return any(map(str.isdigit, word)) or word in _UNITS or bool(spelt and spelt.fullmatch(word.lower()))


def is_negation(word: str, language: str) -> bool:
    return language in NEGATIONS and bool(NEGATIONS[language].fullmatch(word.lower()))


def is_name(word: str) -> bool:
    """Of a truecased word. German capitalises every noun, so there every noun counts."""
    return word != word.lower() and word != "I"


def same_numbers(source: Sequence[str], output: Sequence[str], language: str) -> bool:
    before, after = (
        Counter(w.lower() for w in words if is_number(w, language)) for words in (source, output)
    )
    return before == after


def same_names(source: Sequence[str], output: Sequence[str]) -> bool:
    """No name is lost and none is new. A name may change its case or be said fewer times."""
    return all(
        {word.lower() for word in one if is_name(word)} <= {word.lower() for word in other}
        for one, other in ((source, output), (output, source))
    )


def same_negations(source: Sequence[str], output: Sequence[str], language: str) -> bool:
    return sum(is_negation(w, language) for w in source) == sum(is_negation(w, language) for w in output)
