"""From labelled paragraphs of Parliament's proceedings to clean sentences, each of them once."""

import hashlib
import re
from collections import Counter
from collections.abc import Iterable, Iterator
from itertools import chain
from typing import NamedTuple

from untranslate.text.sentences import SentenceSplitter
from untranslate.text.tokens import plain_typography

ORIGINAL, TRANSLATED, MONO = PILES = ("original", "translated", "mono")
MIN_WORDS, MAX_WORDS = 4, 100
_SPLITTER_CHARACTERS = 1_000_000

_STAGE_DIRECTION = re.compile(r"(?:^|(?<=[.!?)] ))\([A-ZÄÖÜ](?:[^()]|\([^()]*\))*\)\.?(?= [^a-zäöü]|$)")
_TIGHT_BRACKET = re.compile(r"(?<=[.!?)])(?=\( ?[A-ZÄÖÜ][A-Za-zäöü])|(?<=[A-Za-z]{2}\))(?=[A-ZÄÖÜ])")
_SPLIT_APOSTROPHE = re.compile(r"(?<=\w)' (?=(?:s|t|d|m|ll|re|ve|clock)\b)")
_SPACE_AFTER_QUOTE = re.compile(r"""(?<=['"]) (?=[,.;:?!](?: |$))""")
_WHOLE_SENTENCE = re.compile(r"""[^a-zäöü].*[.!?]['")\]]*""")


class Passage(NamedTuple):
    group: str  # What no two splits may share: a sitting day, as a rule.
    label: str  # One of PILES, or else the reason to drop the text.
    text: str


def tidy(text: str) -> str:
    """Undo what the typesetters did. It differs between the piles, and a judge would learn it."""
    # A soft hyphen between spaces stands for a dash.
    text = " ".join(plain_typography(text).replace(" \xad ", " - ").replace("\xad", "").split())
    return _SPACE_AFTER_QUOTE.sub("", _SPLIT_APOSTROPHE.sub("'", _TIGHT_BRACKET.sub(" ", text)))


def usable_sentences(passages: Iterable[Passage], language: str, dropped: Counter[str]) -> Iterator[Passage]:
    """Counts the others in `dropped`, by reason. Of a repeated sentence, the first copy stays."""
    tidied = (passage._replace(text=tidy(passage.text)) for passage in passages)
    sample = list(_first_characters(tidied, _SPLITTER_CHARACTERS))
    splitter = SentenceSplitter.learn((passage.text for passage in sample), language)
    seen: set[int] = set()
    for group, label, text in chain(sample, tidied):
        text, directions = _STAGE_DIRECTION.subn("\n", text)
        dropped["stage direction"] += directions
        for start, end in splitter.spans(text):
            sentence = text[start:end].lstrip("-. ")
            if fault := _fault(sentence) if label in PILES else label:
                dropped[fault] += 1
            elif (digest := _digest(sentence)) in seen:
                dropped["repeated"] += 1
            else:
                seen.add(digest)
                yield Passage(group, label, sentence)


def _first_characters(passages: Iterator[Passage], size: int) -> Iterator[Passage]:
    while size > 0 and (passage := next(passages, None)):
        yield passage
        size -= len(passage.text)


def _fault(sentence: str) -> str | None:
    if not MIN_WORDS <= len(sentence.split()) <= MAX_WORDS:
        return f"under {MIN_WORDS} or over {MAX_WORDS} words"
    return None if _WHOLE_SENTENCE.fullmatch(sentence) else "not a whole sentence"


def _digest(sentence: str) -> int:
    """Blind to case and punctuation, and small, so that millions fit in memory."""
    letters = re.sub(r"\W+", "", sentence.casefold())
    return int.from_bytes(hashlib.blake2b(letters.encode(), digest_size=8).digest(), "big")
