"""Mines two text files, for `untranslate mine`."""

import sys
from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq.data import Dictionary

from fairseq_plugins.mining.vectors import SentenceVectors, finite_rows, pooled, sentence_vectors
from fairseq_plugins.models.frozen import load_frozen
from fairseq_plugins.tasks.monolingual import MonolingualConfig, MonolingualTask
from untranslate.errors import UserError
from untranslate.files import write_text
from untranslate.mining.filters import MiningSettings, mine_pairs
from untranslate.mining.pair_files import MinedPair, format_pairs
from untranslate.pretrained import load_pretrained, padded_batches, pick_device
from untranslate.recipes.style_transfer.data_stages import TEXT
from untranslate.runner.step import run_step
from untranslate.text.codec import Codec
from untranslate.text.lines import read_lines

_TOKENISED_AT_A_TIME = 20_000
# From lines to the indices of those that it has room for, and their vectors.
Encode = Callable[[list[str]], tuple[np.ndarray, SentenceVectors]]


def mine(
    translated: Path,
    original: Path,
    model: str,
    pair_filter: str,
    threshold: float,
    neighbours: int,
    max_pairs: int,
    device: str,
    *,
    out: Path | None = None,
) -> None:
    lines = [_distinct_lines(path) for path in (translated, original)]
    encode = _encoder(model, device)
    (left, left_vectors), (right, right_vectors) = map(partial(_side, encode), (translated, original), lines)
    found = mine_pairs(
        left_vectors, right_vectors, MiningSettings(pair_filter, threshold, neighbours, max_pairs)
    )
    pairs = [
        MinedPair(margin, top, lines[0][left[i]], lines[1][right[j]], left[i], right[j])
        for i, j, margin, top in zip(*(column.tolist() for column in found), strict=True)
    ]
    if out:
        write_text(out, format_pairs(pairs))
    else:
        sys.stdout.write(format_pairs(pairs))
    advice = "" if pairs else ": lower the threshold, or choose another filter"
    print(f"{len(pairs):,} pairs from {len(left):,} and {len(right):,} lines{advice}", file=sys.stderr)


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


def _encoder(model: str, device: str) -> Encode:
    path = Path(model).absolute()
    if (path / "run.json").exists():
        path = path / "dae" / "checkpoint_best.pt"
    if path.suffix != ".pt":
        return partial(_pretrained_vectors, *load_pretrained(model, "AutoModel", device))
    text = path.parent.parent / TEXT
    codec, task = Codec(text), MonolingualTask(MonolingualConfig(data=str(text)))
    rewriter = load_frozen(path, task)
    if not hasattr(rewriter, "encoder"):
        raise UserError(f"{model} has no encoder: name the denoiser's or a rewriter's checkpoint")
    return partial(_rewriter_vectors, codec, task.dictionary, rewriter.to(pick_device(device)).encoder)


class _Sentences(list[torch.Tensor]):
    sizes: np.ndarray


def _rewriter_vectors(
    codec: Codec, dictionary: Dictionary, encoder: Any, lines: list[str]
) -> tuple[np.ndarray, SentenceVectors]:
    sentences = _Sentences(
        torch.tensor([*map(dictionary.index, codec.subwords(line)), dictionary.eos()]) for line in lines
    )
    sentences.sizes = np.array(list(map(len, sentences)))
    indices = np.flatnonzero(sentences.sizes <= codec.max_length)
    if not len(indices):
        raise UserError(f"no line has fewer than {codec.max_length} subwords; put one sentence on a line")
    return indices, sentence_vectors(encoder, sentences, indices)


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


if __name__ == "__main__":
    run_step(mine)
