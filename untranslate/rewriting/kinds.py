"""Says in plain words what kind of edit a proposal is."""

# ruff: noqa: SIM905

import re
from collections import Counter

_ARTICLES = frozenset(["a", "an", "the"])
_PREPOSITIONS = frozenset(
    """about across against among at between by during for from in into of on over through to towards
    under upon with within""".split()
)
_LINKS = frozenset(
    """also although and because but consequently furthermore hence however moreover nevertheless
    nonetheless since so that therefore though thus too which while whilst yet""".split()
)
_AUXILIARIES = frozenset(
    """am are be been being did do does had has have is shall was were will would""".split()
)
_ACTION_NOUN = re.compile(r"\w{3,}(?:ion|ment|ance|ence|al|sis)s?")


def kind_of(before: str, after: str) -> str:
    """From the sentence without and with the edit. Other languages than English get the broader kinds."""
    old, new = (re.findall(r"\w+", text.lower()) for text in (before, after))
    gone, come = Counter(old) - Counter(new), Counter(new) - Counter(old)
    changed = set(gone + come)
    if after.count(". ") > before.count(". "):
        return "run-on sentence"
    if not changed:
        return "punctuation" if old == new else "word order"
    if changed <= _ARTICLES:
        return "article"
    if changed <= _LINKS:
        return "linking word"
    if gone["of"] and changed <= _ARTICLES | {"of", "s"}:
        return 'chain of "of"'
    if any(_ACTION_NOUN.fullmatch(noun) and _is_its_verb(verb, noun) for noun in gone for verb in come):
        return "noun for a verb"
    if changed <= _PREPOSITIONS | _ARTICLES and gone.total() - come.total() < 2:
        return "preposition"
    forms = {word for a in gone for b in come if _share_a_stem(a, b) for word in (a, b)}
    if changed <= _AUXILIARIES | forms:
        return "word form"
    return "wordy phrase" if gone.total() > come.total() else "word choice"


def _is_its_verb(verb: str, noun: str) -> bool:
    return _share_a_stem(verb, noun) and not _ACTION_NOUN.fullmatch(verb)


def _share_a_stem(one: str, other: str) -> bool:
    return len(one) >= 4 and one[:4] == other[:4]
