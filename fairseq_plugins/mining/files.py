"""Mines two text files with a run's own encoder, for `untranslate mine`."""

import json
import logging
from functools import partial
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq.data import Dictionary

from fairseq_plugins.mining.vectors import sentence_vectors
from fairseq_plugins.models.frozen import load_frozen
from fairseq_plugins.tasks.monolingual import MonolingualConfig, MonolingualTask
from untranslate.errors import UserError
from untranslate.mining.settings import MiningSettings
from untranslate.mining.text_files import Encode, mine_files
from untranslate.mining.vectors import SentenceVectors
from untranslate.outputs import output_file
from untranslate.pretrained import pick_device
from untranslate.recipes.prepared import TEXT
from untranslate.runner.step import run_step
from untranslate.text.codec import Codec


def mine(
    translated: Path, original: Path, checkpoint: Path, settings: str, device: str, *, out: Path | None = None
) -> None:
    """SETTINGS is a JSON object."""
    logging.getLogger().setLevel(logging.WARNING)  # Importing fairseq has turned every library's notes on.
    with output_file(out, inputs=[translated, original, checkpoint]) as table:
        encode = run_encoder(checkpoint.absolute(), device)
        mine_files(translated, original, table, encode, MiningSettings(**json.loads(settings)), device)


def run_encoder(path: Path, device: str) -> Encode:
    """Vectors from the encoder of a checkpoint that lies in a run folder."""
    text = path.parent.parent / TEXT
    codec, task = Codec(text), MonolingualTask(MonolingualConfig(data=str(text)))
    rewriter = load_frozen(path, task)
    if not hasattr(rewriter, "encoder"):
        raise UserError(f"{path} has no encoder: name the denoiser's or a rewriter's checkpoint")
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


if __name__ == "__main__":
    run_step(mine)
