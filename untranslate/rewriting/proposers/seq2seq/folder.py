"""The layout of a fairseq model's folder. It holds data alone: text, JSON and CTranslate2's weight file."""

import gzip
import json
import zlib
from dataclasses import dataclass
from pathlib import Path

from untranslate.errors import UserError
from untranslate.files import verify_checksums
from untranslate.rewriting.models import read_manifest
from untranslate.rewriting.proposers.seq2seq.lexicon import Lexicon
from untranslate.text import codec
from untranslate.text.lines import read_lines

WEIGHTS, LEXICON = "weights", "lexicon.json.gz"
_VOCABULARY = f"{WEIGHTS}/shared_vocabulary.json"
_FAIRSEQ_SYMBOLS = 4
_LEAST_CASED = 0.9  # A word that only ever starts a sentence has no entry.


@dataclass(frozen=True)
class ModelFolder:
    weights: Path
    codec: codec.Codec
    lexicon: Lexicon
    beam: int

    @classmethod
    def load(cls, folder: Path) -> "ModelFolder":
        manifest = read_manifest(folder)
        verify_checksums(folder, manifest.get("checksums"))
        try:
            lexicon = _load_lexicon(folder / LEXICON)
            if "checksums" not in manifest and (cut := _cut_text_file(folder, lexicon)):
                raise UserError(f"{folder / cut} is damaged: it has been cut")
            return cls(folder / WEIGHTS, codec.Codec(folder), lexicon, int(manifest["beam"]))
        except (OSError, ValueError, TypeError, KeyError) as error:
            raise UserError(f"the model folder {folder} is damaged: {error}") from None


def _load_lexicon(path: Path) -> Lexicon:
    try:
        return Lexicon.load(path)
    except (EOFError, zlib.error, gzip.BadGzipFile, ValueError):
        raise UserError(f"{path} is damaged") from None


def _cut_text_file(folder: Path, lexicon: Lexicon) -> str | None:
    """A folder of the first release has no checksums, but its files must agree with each other."""
    for name in (codec.CASING, codec.CODES, codec.DICTIONARY):
        if not (folder / name).read_bytes().endswith(b"\n"):
            return name
    symbols = [line.rpartition(" ")[0] for line in read_lines(folder / codec.DICTIONARY)]
    try:
        converted = json.loads((folder / _VOCABULARY).read_bytes())
    except ValueError:
        return _VOCABULARY
    if len(symbols) + _FAIRSEQ_SYMBOLS < len(converted):
        return codec.DICTIONARY
    merged = {line.replace(" ", "").removesuffix("</w>") for line in read_lines(folder / codec.CODES)}
    pieces = (symbol.removesuffix(codec.CONTINUES) for symbol in symbols if not codec.is_control(symbol))
    if any(len(piece) > 1 and piece not in merged for piece in pieces):
        return codec.CODES
    cased = {word.lower() for word in read_lines(folder / codec.CASING)}
    known = sum(word in cased for word in lexicon.frequent)
    return codec.CASING if known < _LEAST_CASED * len(lexicon.frequent) else None
