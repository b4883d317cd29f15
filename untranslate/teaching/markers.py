"""Finds the phrases that set a user's translations apart from their originals."""

import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import groupby, islice
from math import log, sqrt

from untranslate.text.tokens import model_view

MOST_TEXTS = 50_000  # Of each side. More would cost memory and change little.
_MOST_PHRASES = 25  # Of each side. They are paid for in every request.
_LONGEST_PHRASE = 4
_LEAST_RATIO = 2
_LEAST_DEVIATIONS = 3
_TOKEN = re.compile(r"\w+(?:['-]\w+)*|\S")


def find_markers(translations: Iterable[str], originals: Iterable[str]) -> dict[str, list[str]]:
    """For `translated` and for `original`, the phrases that are far more common there, the surest first."""
    translated, original = _phrase_counts(translations), _phrase_counts(originals)
    return {"translated": _commoner(translated, original), "original": _commoner(original, translated)}


def _phrase_counts(texts: Iterable[str]) -> Counter[str]:
    """Once a text, so that one text which repeats a phrase does not make it a marker."""
    counts: Counter[str] = Counter()
    for text in islice(dict.fromkeys(texts), MOST_TEXTS):
        counts.update(set(_phrases(text)))
    return counts


def _phrases(text: str) -> Iterator[str]:
    """Names, numbers and code end a phrase: they mark a topic, not a style."""
    tokens = _TOKEN.findall(model_view(text))
    tokens[:1] = [token.lower() for token in tokens[:1] if token != "I"] or tokens[:1]
    for is_plain, run in groupby(tokens, _is_plain):
        words = list(run) if is_plain else []
        for start in range(len(words)):
            for end in range(start + 1, min(start + _LONGEST_PHRASE, len(words)) + 1):
                yield " ".join(words[start:end])


def _is_plain(token: str) -> bool:
    return token in (",", "I") or (token.islower() and not any(map(str.isdigit, token)))


def _commoner(own: Counter[str], other: Counter[str]) -> list[str]:
    """By the log of the ratio of their rates, over its standard error."""
    if not (own and other):
        return []
    scale, scored = other.total() / own.total(), []
    for phrase, count in own.items():
        here, there = count + 0.5, other[phrase] + 0.5
        ratio = scale * here / there
        deviations = log(ratio) / sqrt(1 / here + 1 / there)
        if ratio >= _LEAST_RATIO and deviations >= _LEAST_DEVIATIONS and phrase != ",":
            scored.append((-deviations, phrase))
    chosen: list[str] = []
    for _, phrase in sorted(scored):
        if len(chosen) == _MOST_PHRASES:
            break
        if not any(f" {phrase} " in f" {known} " or f" {known} " in f" {phrase} " for known in chosen):
            chosen.append(phrase)
    return [phrase.replace(" ,", ",") for phrase in chosen]
