"""Moses tokenisation that remembers where each token stands in the line."""

import re
from functools import cache, lru_cache
from typing import Any, NamedTuple

UNKNOWN = "<unk>"
# Stands in, character for character, for text that a model must neither see nor change.
HIDDEN = "\ue000"
_LONGEST_WORD = 64

_PROTECTED = re.compile(
    r"""
      \b(?:https?://|www\.)[^\s<>"]*[^\s<>".,;:!?)\]'’”]     # URL
    | (?<![\w.+-])[\w.+-]{1,64}@[\w-]+(?:\.[\w-]+)+           # e-mail address
    | <[/!?]?[A-Za-z-][^<>]{0,1000}> | &\#?\w{1,16};          # markup
    | `[^`]{1,1000}`                                          # inline code
    | \$?\{{1,3}[^{}]{0,200}\}+ | \$[A-Za-z_]\w*              # placeholders
    | (?<!\d)%(?:\d+\$|\(\w+\))?[\d.]{0,8}[sdif@](?![A-Za-z])
    """,
    re.VERBOSE,
)
_MAY_BE_PROTECTED = re.compile(r"[<&`{$%@]|://|www\.")
_PLAIN_TYPOGRAPHY = str.maketrans("‘’‚“”„«»–—\ufeff", '\'\'\'"""""-- ')
_CHUNK = re.compile(rf"{HIDDEN}+|[^\s{HIDDEN}]+")


class Token(NamedTuple):
    text: str
    start: int
    end: int


def model_view(line: str) -> str:
    """`line` at the same length, with plain quotes and dashes, and protected spans hidden."""
    if _MAY_BE_PROTECTED.search(line):
        line = _PROTECTED.sub(lambda match: HIDDEN * len(match[0]), line)
    return plain_typography(line)


def plain_typography(text: str) -> str:
    return text if text.isascii() else text.translate(_PLAIN_TYPOGRAPHY)


def tokenise(view: str, language: str, start: int = 0, end: int | None = None) -> list[Token]:
    """The tokens of the sentence `view[start:end]`, where `view` comes from `model_view`."""
    pieces, tokens = _pieces(view[start:end], language), []
    for piece, word in zip(pieces, _hide(pieces), strict=True):
        first = view.index(piece, start)
        start = first + len(piece)
        tokens.append(Token(word, first, start))
    return tokens


def words_of(sentence: str, language: str) -> list[str]:
    """The texts of a sentence's tokens. Without their places, a corpus goes several times as fast."""
    return _hide(_pieces(model_view(sentence), language))


def _pieces(view: str, language: str) -> list[str]:
    chunks, pieces = _CHUNK.findall(view) if HIDDEN in view else view.split(), []
    for after, chunk in enumerate(chunks, 1):
        if (chunk.isalnum() and chunk.isascii()) or chunk[0] == HIDDEN or len(chunk) > _LONGEST_WORD:
            pieces.append(chunk)
        else:
            pieces += _split_chunk(chunk, _stand_in(chunks[after]) if after < len(chunks) else "", language)
    return pieces


def _hide(pieces: list[str]) -> list[str]:
    return [UNKNOWN if piece[0] == HIDDEN or len(piece) > _LONGEST_WORD else piece for piece in pieces]


def _stand_in(chunk: str) -> str:
    return "a" if chunk[0].islower() else "1" if chunk[0].isdigit() else "A"


@lru_cache(maxsize=200_000)
def _split_chunk(chunk: str, following: str, language: str) -> tuple[str, ...]:
    # Moses looks no further than the kind of the next word's first letter, so chunks can be cached.
    pieces = moses_tokeniser(language).tokenize(f"A {chunk} {following}", escape=False)
    pieces = pieces[1:-1] if following else pieces[1:]
    return tuple(pieces) if "".join(pieces) == chunk else (chunk,)


@cache
def moses_tokeniser(language: str) -> Any:
    from sacremoses import MosesTokenizer

    return MosesTokenizer(language)


@cache
def _moses_detokeniser(language: str) -> Any:
    from sacremoses import MosesDetokenizer

    return MosesDetokenizer(language)


def detokenise(words: list[str], language: str) -> str:
    """A sentence from its words, for when there is no source line to put them back into."""
    return capitalise(_moses_detokeniser(language).detokenize(words, unescape=False))


def capitalise(word: str) -> str:
    return word[:1].upper() + word[1:]


def first_word(words: list[str]) -> int | None:
    """The index of the word that carries the sentence's capital: the first that is no punctuation."""
    return next((index for index, word in enumerate(words) if word[0].isalnum()), None)
