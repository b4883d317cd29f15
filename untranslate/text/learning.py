"""Learns the truecaser, the joint BPE and the one vocabulary that a `Codec` reads."""

import io
from collections import Counter
from collections.abc import Callable, Iterable
from contextlib import redirect_stderr
from itertools import islice
from pathlib import Path

from sacremoses import MosesTruecaser
from subword_nmt.apply_bpe import BPE
from subword_nmt.learn_bpe import learn_bpe

from untranslate.text import codec
from untranslate.text.sentences import SentenceSplitter
from untranslate.text.tokens import UNKNOWN, words_of

_TRUECASER_SENTENCES = 200_000
_FAIRSEQ_SYMBOLS = 4  # <s>, <pad>, </s> and <unk> precede those in the file


def learn_codec(
    sentences: Callable[[], Iterable[str]],
    splitter: SentenceSplitter,
    folder: Path,
    *,
    merges: int,
    max_length: int,
) -> codec.Codec:
    """`sentences` gives the training text anew at each call, so that it never has to fit in memory."""

    def tokenised() -> Iterable[list[str]]:
        return (words_of(sentence, splitter.language) for sentence in sentences())

    casing = _learn_casing(islice(tokenised(), _TRUECASER_SENTENCES))
    counts: Counter[str] = Counter()
    for words in tokenised():
        counts.update(codec.truecase(words, casing))
    del counts[UNKNOWN]

    folder.mkdir(parents=True, exist_ok=True)
    codec.save_settings(folder, splitter, max_length)
    (folder / codec.CASING).write_text("".join(f"{word}\n" for word in casing.values()), encoding="utf-8")
    with (folder / codec.CODES).open("w+", encoding="utf-8") as codes, redirect_stderr(io.StringIO()):
        learn_bpe([f"{word} {count}" for word, count in counts.items()], codes, merges, is_dict=True)
        bpe = BPE(codes)
    entries = "".join(f"{symbol} {count}\n" for symbol, count in _vocabulary(counts, bpe))
    (folder / codec.DICTIONARY).write_text(entries, encoding="utf-8")
    return codec.Codec(folder)


def _learn_casing(sentences: Iterable[list[str]]) -> dict[str, str]:
    # MosesTruecaser.train would hold every token in memory, so its weights are summed here.
    truecaser = MosesTruecaser()
    weights: Counter[str] = Counter()
    for words in sentences:
        weights.update(surface for _, surface, _ in truecaser.learn_truecase_weights(words))
    return {surface.lower(): surface for surface, _ in reversed(weights.most_common())}


def _vocabulary(counts: Counter[str], bpe: BPE) -> list[tuple[str, int]]:
    symbols: Counter[str] = Counter()
    for word, count in counts.items():
        for piece in bpe.segment_tokens([word]):
            symbols[piece] += count
    # With each character in both positions, any new word of known characters can be spelt.
    for character in sorted(set("".join(counts))):
        symbols.update({character: 0, character + codec.CONTINUES: 0})
    entries = [*symbols.most_common(), (codec.MASK, 0), (codec.TAG, 0)]
    padding = -(len(entries) + _FAIRSEQ_SYMBOLS) % 8  # Tensor cores want multiples of 8.
    return entries + [(f"{codec.FILLER}{index:04}", 0) for index in range(padding)]
