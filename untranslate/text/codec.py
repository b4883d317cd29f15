"""Everything learnt about a corpus's text, kept in one folder that every stage shares."""

from collections.abc import Iterable
from dataclasses import asdict, dataclass
from functools import lru_cache
from itertools import chain
from pathlib import Path

from untranslate.files import read_versioned, write_versioned
from untranslate.text.lines import read_lines
from untranslate.text.sentences import SentenceSplitter
from untranslate.text.tokens import UNKNOWN, Token, first_word, model_view, tokenise, words_of

FORMAT = 1
SETTINGS, CASING, CODES, DICTIONARY = FILES = ("text.json", "casing.txt", "bpe.codes", "dict.txt")
MASK, TAG = "<mask>", "<BT>"
FILLER = "madeupword"  # fairseq's name for the symbols that pad a dictionary
CONTINUES = "@@"


@dataclass(frozen=True)
class Sentence:
    """One sentence of a line. `words[i]` is how the model sees `tokens[i]`."""

    tokens: list[Token]
    words: list[str]
    subwords: list[str]


def is_control(symbol: str) -> bool:
    return (symbol.startswith("<") and symbol.endswith(">")) or symbol.startswith(FILLER)


def join_subwords(subwords: Iterable[str]) -> list[str]:
    """Words from a model's output. One that holds a control symbol becomes UNKNOWN."""
    words, pending, broken = [], "", False
    for subword in subwords:
        broken = broken or is_control(subword)
        pending += subword.removesuffix(CONTINUES)
        if not subword.endswith(CONTINUES):
            words.append(UNKNOWN if broken else pending)
            pending, broken = "", False
    return [*words, pending] if pending else words


def truecase(words: list[str], casing: dict[str, str]) -> list[str]:
    """Give the first word the case that it usually has inside a sentence."""
    index = first_word(words)
    if index is None:
        return words
    return [*words[:index], casing.get(words[index].lower(), words[index]), *words[index + 1 :]]


def save_settings(folder: Path, splitter: SentenceSplitter, max_length: int) -> None:
    write_versioned(folder / SETTINGS, FORMAT, {"max_length": max_length, "splitter": asdict(splitter)})


class Codec:
    """Splits, tokenises, truecases and segments text as the training data was."""

    def __init__(self, folder: Path) -> None:
        from subword_nmt.apply_bpe import BPE

        settings = read_versioned(folder / SETTINGS, FORMAT, "a folder made by `untranslate run`")
        self.splitter = SentenceSplitter(**settings["splitter"])
        self.language = self.splitter.language
        self.max_length: int = settings["max_length"]
        self._casing = {word.lower(): word for word in read_lines(folder / CASING)}
        self._symbols = {line.rpartition(" ")[0] for line in read_lines(folder / DICTIONARY)}
        with (folder / CODES).open(encoding="utf-8") as codes:
            self._bpe = BPE(codes, vocab=self._symbols)
        self._segment = lru_cache(maxsize=200_000)(self._segment_word)

    def encode(self, line: str) -> list[Sentence]:
        view = model_view(line)
        return [self._encode_span(view, start, end) for start, end in self.splitter.spans(view)]

    def subwords(self, sentence: str) -> list[str]:
        """For text that needs no splitting and no way back."""
        return self.segment(truecase(words_of(sentence, self.language), self._casing))

    def segment(self, words: Iterable[str]) -> list[str]:
        """The subwords of words that are already tokenised and truecased."""
        return list(chain.from_iterable(map(self._segment, words)))

    def fits(self, subwords: list[str]) -> bool:
        """Whether the model has room for the sentence and its end symbol."""
        return 0 < len(subwords) < self.max_length

    def _encode_span(self, view: str, start: int, end: int) -> Sentence:
        tokens = tokenise(view, self.language, start, end)
        words, subwords = truecase([token.text for token in tokens], self._casing), []
        for index, word in enumerate(words):
            pieces = self._segment(word)
            if pieces[0] == UNKNOWN:
                words[index] = UNKNOWN
            subwords.extend(pieces)
        return Sentence(tokens, words, subwords)

    def _segment_word(self, word: str) -> list[str]:
        # A word with one unknown character is hidden whole, so that no edit can land inside it.
        if word == UNKNOWN or CONTINUES in word:
            return [UNKNOWN]
        pieces: list[str] = self._bpe.segment_tokens([word])
        self._bpe.cache.clear()  # Unlike ours, its cache has no bound.
        return pieces if self._symbols.issuperset(pieces) else [UNKNOWN]
