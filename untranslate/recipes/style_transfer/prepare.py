"""The preparation step: raw files in, deduplicated splits of subwords out."""

import hashlib
import json
import random
from collections import Counter, defaultdict
from collections.abc import Iterable, Iterator
from itertools import chain
from pathlib import Path

from untranslate.errors import UserError
from untranslate.recipes.prepared import MIN_TRAINING_SENTENCES, SIDES
from untranslate.runner.step import run_step
from untranslate.text.codec import Codec
from untranslate.text.learning import learn_codec
from untranslate.text.lines import read_lines, write_lines
from untranslate.text.sentences import SentenceSplitter
from untranslate.text.tokens import model_view

_SPLITTER_CHARACTERS = 2_000_000
_MOST_HELD_OUT = 0.1


def prepare(
    original: Path,
    translated: Path,
    out: Path,
    *,
    language: str = "en",
    mono: Path | None = None,
    dev_original: Path | None = None,
    dev_translated: Path | None = None,
    test_original: Path | None = None,
    test_translated: Path | None = None,
    held_out: int = 1000,
    bpe_merges: int = 10_000,
    max_length: int = 512,
    seed: int = 1,
) -> None:
    """Write OUT/sentences, OUT/subwords, OUT/text and OUT/report.json."""
    # In order of precedence: a sentence stays in the first of these that has it.
    sources = {
        "test.original": test_original,
        "test.translated": test_translated,
        "valid.original": dev_original,
        "valid.translated": dev_translated,
        "train.original": original,
        "train.translated": translated,
        "train.mono": mono,
    }
    splitter = SentenceSplitter.learn(chain(_sample(original), _sample(translated)), language)
    corpus = _Corpus(out)
    for name, path in sources.items():
        corpus.write(name, corpus.new_sentences(name, read_lines(path) if path else [], splitter))
    for side in SIDES:
        corpus.require(f"train.{side}", MIN_TRAINING_SENTENCES, sources[f"train.{side}"])
        corpus.carve(
            side, [split for split in ("valid", "test") if not sources[f"{split}.{side}"]], held_out, seed
        )

    training = [name for name in sources if name.startswith("train.")]
    codec = learn_codec(
        lambda: chain.from_iterable(map(corpus.read, training)),
        splitter,
        out / "text",
        merges=bpe_merges,
        max_length=max_length,
    )
    for name, path in sources.items():
        corpus.encode(name, codec)
        if name != "train.mono":
            corpus.require(name, 2, path or name)
    corpus.concatenate("train.all", training)
    corpus.concatenate("valid.all", [f"valid.{side}" for side in SIDES])

    (out / "report.json").write_text(json.dumps(corpus.counts, indent=1) + "\n", encoding="utf-8")
    for name in filter(lambda name: any(corpus.counts[name].values()), sources):
        print(f"report: {name}: {corpus.summary(name)}")


def _sample(path: Path) -> Iterator[str]:
    size = 0
    for line in read_lines(path):
        yield model_view(line)
        size += len(line)
        if size > _SPLITTER_CHARACTERS:
            return


class _Corpus:
    """The splits on disk, with a count of what each kept and dropped."""

    def __init__(self, out: Path) -> None:
        self._sentences, self._subwords = out / "sentences", out / "subwords"
        self._sentences.mkdir(parents=True, exist_ok=True)
        self._subwords.mkdir(exist_ok=True)
        self._seen: dict[bytes, str] = {}
        self.counts: dict[str, Counter[str]] = defaultdict(Counter)

    def new_sentences(self, name: str, lines: Iterable[str], splitter: SentenceSplitter) -> Iterator[str]:
        for line in lines:
            view = model_view(line)
            spans = splitter.spans(view)
            if not spans:
                self.counts[name]["blank"] += 1
            for start, end in spans:
                digest = hashlib.blake2b(" ".join(view[start:end].split()).encode(), digest_size=8).digest()
                if digest in self._seen:
                    first = self._seen[digest]
                    self.counts[name]["repeated" if first == name else f"also in {first}"] += 1
                else:
                    self._seen[digest] = name
                    yield " ".join(line[start:end].split())

    def read(self, name: str) -> Iterator[str]:
        return read_lines(self._sentences / f"{name}.txt")

    def write(self, name: str, sentences: Iterable[str]) -> None:
        temporary = self._sentences / "partial"  # `sentences` may be read from the file that it replaces
        self.counts[name]["kept"] = write_lines(temporary, sentences)
        temporary.replace(self._sentences / f"{name}.txt")

    def carve(self, side: str, splits: list[str], size: int, seed: int) -> None:
        """Move a random sample of the training sentences into each of `splits`."""
        train = f"train.{side}"
        size = min(size, int(self.counts[train]["kept"] * _MOST_HELD_OUT))
        for split in splits:
            chosen = set(random.Random(seed).sample(range(self.counts[train]["kept"]), size))
            self.write(f"{split}.{side}", (text for i, text in enumerate(self.read(train)) if i in chosen))
            self.write(train, (text for i, text in enumerate(self.read(train)) if i not in chosen))
            self.counts[train][f"moved to {split}"] = size

    def encode(self, name: str, codec: Codec) -> None:
        counts = self.counts[name]
        fitting = filter(codec.fits, map(codec.subwords, self.read(name)))
        kept = write_lines(self._subwords / name, map(" ".join, fitting))
        if kept < counts["kept"]:
            counts["too long"], counts["kept"] = counts["kept"] - kept, kept

    def concatenate(self, name: str, parts: list[str]) -> None:
        write_lines(self._subwords / name, chain.from_iterable(read_lines(self._subwords / p) for p in parts))

    def require(self, name: str, needed: int, source: Path | str | None) -> None:
        if self.counts[name]["kept"] < needed:
            raise UserError(
                f"Too little text in {source}: at least {needed} distinct sentences are needed "
                f"({self.summary(name)})"
            )

    def summary(self, name: str) -> str:
        counts = self.counts[name]
        dropped = [f"{count:,} {reason}" for reason, count in counts.items() if reason != "kept"]
        return ", ".join([f"{counts['kept']:,} kept", *dropped])


if __name__ == "__main__":
    run_step(prepare)
