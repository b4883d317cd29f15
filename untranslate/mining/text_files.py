"""Mines two text files, for `untranslate mine`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any, BinaryIO

import numpy as np
import torch

from untranslate.errors import UserError
from untranslate.mining.filters import mine_pairs
from untranslate.mining.pair_files import MinedPair, format_pairs
from untranslate.mining.settings import MiningSettings
from untranslate.mining.vectors import SentenceVectors, finite_rows, pooled
from untranslate.pretrained import load_pretrained, padded_batches, pick_device
from untranslate.text.lines import read_lines

_TOKENISED_AT_A_TIME = 20_000
# From lines to the indices of those that it has room for, and their vectors.
Encode = Callable[[list[str]], tuple[np.ndarray, SentenceVectors]]


def mine_files(
    translated: Path, original: Path, out: BinaryIO, encode: Encode, settings: MiningSettings, device: str
) -> None:
    """Write the table of pairs to `out`."""
    lines = [_distinct_lines(path) for path in (translated, original)]
    (left, left_vectors), (right, right_vectors) = map(partial(_side, encode), (translated, original), lines)
    found = mine_pairs(left_vectors, right_vectors, settings, gpu=pick_device(device).type == "cuda")
    pairs = [
        MinedPair(margin, top, lines[0][left[i]], lines[1][right[j]], left[i], right[j])
        for i, j, margin, top in zip(*(column.tolist() for column in found), strict=True)
    ]
    out.write(format_pairs(pairs).encode())
    advice = "" if pairs else ": lower the threshold, or choose another filter"
    print(f"{len(pairs):,} pairs from {len(left):,} and {len(right):,} lines{advice}", file=sys.stderr)


def pretrained_encoder(name: str, device: str) -> Encode:
    """Vectors from a Hugging Face encoder."""
    return partial(_pretrained_vectors, *load_pretrained(name, "AutoModel", device))


def _distinct_lines(path: Path) -> dict[str, int]:
    """Each line with its first number. Repeats would fill one another's neighbourhoods."""
    numbers: dict[str, int] = {}
    for number, line in enumerate(read_lines(path), 1):
        if line.strip():
            numbers.setdefault(line.strip(), number)
    if not numbers:
        raise UserError(f"{path} holds no text")
    return numbers


def _side(encode: Encode, path: Path, numbers: dict[str, int]) -> tuple[list[str], SentenceVectors]:
    lines = list(numbers)
    indices, vectors = encode(lines)
    if len(indices) < len(lines):
        print(f"{path}: left out {len(lines) - len(indices):,} lines too long for the model", file=sys.stderr)
    finite, vectors = finite_rows(vectors, np.array(list(numbers.values()))[indices], str(path))
    return [lines[index] for index in indices[finite]], vectors


@torch.no_grad()
def _pretrained_vectors(tokenizer: Any, model: Any, lines: list[str]) -> tuple[np.ndarray, SentenceVectors]:
    embed = model.get_input_embeddings()
    widths = embed.embedding_dim, model.config.hidden_size
    vectors = SentenceVectors(*(np.empty((len(lines), width), np.float32) for width in widths))
    for start in range(0, len(lines), _TOKENISED_AT_A_TIME):
        for rows, batch in padded_batches(tokenizer, model, lines[start : start + _TOKENISED_AT_A_TIME]):
            both = embed(batch["input_ids"]), model(**batch).last_hidden_state  # each [batch, time, width]
            for kind, summands in zip(vectors, both, strict=True):
                kind[np.add(rows, start)] = pooled(summands.transpose(0, 1), batch["attention_mask"], pad=0)
    return np.arange(len(lines)), vectors
