"""The steps that make synthetic pairs, and mix them into one system's training data."""

from collections.abc import Iterator
from itertools import chain, compress, islice
from pathlib import Path

import numpy as np

from untranslate.bleu.origins import TRANSLATED
from untranslate.recipes.fairseq_output import read_hypotheses
from untranslate.runner.step import run_step
from untranslate.text.codec import TAG, is_control
from untranslate.text.lines import read_lines, write_lines


def tagged(source: str) -> str:
    """`source` is in subwords, so the tag stays one symbol."""
    return f"{TAG} {source}"


def shard(mono: Path, out: Path, index: int, shards: int) -> None:
    """Write every SHARDS-th line of MONO, starting at INDEX."""
    write_lines(out, islice(read_lines(mono), index, None, shards))


def collect(fairseq_output: Path, out: Path) -> None:
    """Write the reverse model's outputs as sources. It can spell the tag, which only `mix` may add."""
    sources = (
        [piece for piece in pieces if not is_control(piece)] for pieces in read_hypotheses(fairseq_output)
    )
    print(f"report: {write_lines(out, map(' '.join, sources)):,} lines back-translated")


def mix(
    subwords: Path,
    out: Path,
    languages: tuple[str, str],
    *,
    shard: list[Path] | None = None,
    size: int = 0,
    tag_synthetic: bool = False,
    tag_translated: bool = False,
    max_length: int = 150,
    seed: int = 1,
) -> None:
    """Write OUT/train.* and OUT/valid.*: the real pairs, then SIZE of the synthetic ones (0 for all)."""

    def real(split: str) -> Iterator[tuple[str, str]]:
        files = [read_lines(subwords / f"{split}.{suffix}") for suffix in (*languages, "origins")]
        for source, target, origin in zip(*files, strict=True):
            yield tagged(source) if tag_translated and origin == TRANSLATED else source, target

    def synthetic() -> Iterator[tuple[str, str]]:
        for folder in shard or []:
            files = [read_lines(folder / f"synthetic.{language}") for language in languages]
            for source, target in zip(*files, strict=True):
                if 0 < len(source.split()) < max_length:
                    yield tagged(source) if tag_synthetic else source, target

    # With one seed, a smaller amount is a subset of a larger one.
    available = sum(1 for _ in synthetic())
    chosen = np.random.default_rng(seed).permutation(available) < (size or available)
    for side, language in enumerate(languages):
        write_lines(out / f"valid.{language}", (pair[side] for pair in real("valid")))
        training = chain(real("train"), compress(synthetic(), chosen))
        total = write_lines(out / f"train.{language}", (pair[side] for pair in training))
    tags = sum(line.startswith(TAG) for line in read_lines(out / f"train.{languages[0]}"))
    print(f"report: {total - chosen.sum():,} real and {chosen.sum():,} synthetic pairs; {tags:,} tagged")


if __name__ == "__main__":
    run_step(shard, collect, mix)
