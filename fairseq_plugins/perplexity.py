"""Scores raw text with a run's language model, for `untranslate evaluate`."""

from pathlib import Path

import numpy as np
import torch
from fairseq.data import Dictionary, data_utils

from fairseq_plugins.data.datasets import pad_batch
from fairseq_plugins.losses import token_losses
from fairseq_plugins.models.frozen import load_language_model
from untranslate.pretrained import pick_device
from untranslate.runner.step import run_step
from untranslate.text.byte_pairs import open_codec
from untranslate.text.codec import DICTIONARY
from untranslate.text.lines import read_lines


def score(checkpoint: Path, source: Path, out: Path, *, device: str = "auto") -> None:
    """Save an array [lines, 2] of nats and subwords. A sentence longer than the model is scored in pieces."""
    codec, dictionary_path = open_codec(checkpoint.parent), checkpoint.with_name(DICTIONARY)
    dictionary, where = Dictionary.load(str(dictionary_path)), pick_device(device)
    lm = load_language_model(checkpoint, dictionary_path, dictionary_path).to(where)
    lines = list(read_lines(source))
    pieces, owners = [], []
    for number, line in enumerate(lines):
        for sentence in codec.encode(line):
            ids = torch.tensor([*map(dictionary.index, sentence.subwords), dictionary.eos()])
            for piece in ids.split(codec.max_length):
                pieces.append(piece)
                owners.append(number)
    sizes, totals = np.array(list(map(len, pieces))), np.zeros((len(lines), 2))
    order = np.argsort(sizes, kind="stable")
    for rows in data_utils.batch_by_size(
        order, None, num_tokens_vec=sizes[order], max_tokens=4 * codec.max_length
    ):
        tokens = pad_batch([pieces[row] for row in rows], dictionary).to(where)
        with torch.no_grad():
            nats = token_losses(lm, tokens, pad=dictionary.pad(), eos=dictionary.eos()).sum(1).cpu().numpy()
        np.add.at(totals, [owners[row] for row in rows], np.stack([nats, sizes[rows]], axis=1))
    np.save(out, totals)


if __name__ == "__main__":
    run_step(score)
