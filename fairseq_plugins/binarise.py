"""Writes the files of `fairseq-preprocess --only-source --srcdict`, which fills a tensor token by token."""

from pathlib import Path

import torch
from fairseq.data import Dictionary, indexed_dataset

from untranslate.runner.step import run_step
from untranslate.text.lines import read_lines


def binarise(
    dictionary: Path,
    out: Path,
    *,
    train: Path | None = None,
    valid: Path | None = None,
    test: Path | None = None,
) -> None:
    """Write OUT/SPLIT.bin and OUT/SPLIT.idx for each split that is given."""
    symbols = Dictionary.load(str(dictionary))
    indices, unk, eos = symbols.indices, symbols.unk(), symbols.eos()
    out.mkdir(parents=True, exist_ok=True)
    symbols.save(str(out / "dict.txt"))
    for split, path in {"train": train, "valid": valid, "test": test}.items():
        if path:
            builder = indexed_dataset.make_builder(str(out / f"{split}.bin"), "mmap", len(symbols))
            for line in read_lines(path):
                builder.add_item(torch.IntTensor([indices.get(piece, unk) for piece in line.split()] + [eos]))
            builder.finalize(str(out / f"{split}.idx"))


if __name__ == "__main__":
    run_step(binarise)
