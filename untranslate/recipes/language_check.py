"""Notices training text that is not in the language that a config names."""

import re
from collections import Counter
from itertools import islice
from pathlib import Path

from untranslate.runner.local import say
from untranslate.text.lines import read_lines

# In ordinary prose these are a seventh or more of all words.
_COMMONEST = {
    "da": "og i at det er en til af for på som ikke vi med den har de jeg",
    "de": "die der und in zu den das von ist für nicht wir ich mit des eine auf es",
    "en": "the of to and in that is we for this it on be are with not have was",
    "es": "de la que el en y los se las del por una para es con no un al",
    "fi": "ja on että ei se myös ovat mutta ole kuin sen tämä oli joka jotka niin hän",
    "fr": "de la et le les des que en du une est dans pour nous qui un pas je",
    "it": "di e che la il in per del della un è non una le si con dei sono",
    "nl": "de van het en een in dat is te voor op niet zijn met die ik we ook",
    "pl": "w i na z się do nie że to jest o jak dla od po przez ale oraz",
    "pt": "de a que o e do da em os para uma não um com no dos é na",
    "ru": "и в не на что с по как это к из за для от он но у мы",
    "sv": "att och i det som för av är en på till om den vi inte har med jag",
}
_LINES_READ, _WORDS_A_LINE, _FEWEST_WORDS = 500, 100, 200


def warn_of_another_language(path: Path, language: str, setting: str) -> None:
    """`setting` is the key that names the language."""
    lines = islice(read_lines(path), _LINES_READ)
    words = Counter(word for line in lines for word in re.findall(r"\w+", line.lower())[:_WORDS_A_LINE])
    if words.total() < _FEWEST_WORDS:
        return
    shares = {
        code: sum(words[word] for word in common.split()) / words.total()
        for code, common in _COMMONEST.items()
    }
    likeliest = max(shares, key=shares.__getitem__)
    # A language without a list may share small words with a neighbour, so that case takes more evidence.
    if shares[likeliest] > (max(0.1, 1.4 * shares[language]) if language in shares else 0.25):
        say(f"warning: {setting} is {language}, but {path} reads as {likeliest}")
    elif shares.get(language, 1) < 0.05:
        say(f"warning: {setting} is {language}, but {path} has few of that language's commonest words")
