"""The subwords of BART and GPT-2, for a run that starts from those models. They spell any text exactly."""

from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tokenizers import Tokenizer, decoders

from untranslate.files import read_versioned
from untranslate.text.codec import FORMAT, SETTINGS, Codec
from untranslate.text.sentences import SentenceSplitter
from untranslate.text.tokens import model_view

TOKENIZER = "tokenizer.json"
START = "<s>"  # BART has never seen a sentence without it.
END_OF_TEXT = "<|endoftext|>"


class Piece(NamedTuple):
    """The sentence at `line[start:end]`."""

    start: int
    end: int
    subwords: list[str]


class BytePairs:
    """What `Codec` is to a model that was trained from scratch."""

    def __init__(self, folder: Path) -> None:
        settings = read_versioned(folder / SETTINGS, FORMAT, "a folder made by `untranslate run`")
        self._splitter = SentenceSplitter(**settings["splitter"])
        self.max_length: int = settings["max_length"]
        self._tokenizer = Tokenizer.from_file(str(folder / TOKENIZER))
        self._tokenizer.encode_special_tokens = True  # A user's "<s>" is text.

    def encode(self, line: str) -> list[Piece]:
        spans = self._splitter.spans(model_view(line))
        return [Piece(start, end, self.subwords(line[start:end])) for start, end in spans]

    def subwords(self, sentence: str) -> list[str]:
        return [START, *self._tokenizer.encode(sentence.strip(), add_special_tokens=False).tokens]

    def fits(self, subwords: list[str]) -> bool:
        """Whether the model has room for the sentence and its end symbol."""
        return 1 < len(subwords) < self.max_length


def spelt_words(subwords: Iterable[str]) -> list[str]:
    """A model's output, split at its spaces and line breaks."""
    return decoders.ByteLevel().decode([subword for subword in subwords if subword != START]).split()


def open_codec(folder: Path) -> Codec | BytePairs:
    """The kind that a run's text folder holds."""
    return BytePairs(folder) if (folder / TOKENIZER).exists() else Codec(folder)
