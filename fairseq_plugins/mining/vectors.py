"""The paper's two representations of a sentence."""

import logging
from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from fairseq.data import data_utils
from torch import Tensor

from fairseq_plugins.data.datasets import pad_batch
from fairseq_plugins.decoding import without_dropout
from fairseq_plugins.losses import sum_states
from fairseq_plugins.mining import workers
from untranslate.errors import UserError

logger = logging.getLogger("fairseq_plugins")


class SentenceVectors(NamedTuple):
    """Both are [sentences, width], in float32 and of unit length."""

    embeddings: np.ndarray  # w: the sum of token embeddings
    states: np.ndarray  # e: the sum of the last encoder layer's states


@torch.no_grad()
def sentence_vectors(encoder: Any, sentences: Any, indices: np.ndarray) -> SentenceVectors:
    """Each worker encodes a share of the sentences, and all get the whole result."""
    weight, pad = encoder.embed_tokens.weight, encoder.dictionary.pad()
    vectors = np.zeros((2, len(indices), weight.size(1)), dtype=np.float32)
    sizes = sentences.sizes[indices].astype(np.int64)
    order = np.argsort(sizes, kind="stable")
    max_tokens = max(32_000 if weight.is_cuda else 2_000, int(sizes.max()))
    batches = data_utils.batch_by_size(order, None, num_tokens_vec=sizes[order], max_tokens=max_tokens)
    with without_dropout(encoder):
        for rows in workers.own_share(batches):
            tokens = pad_batch([sentences[int(index)] for index in indices[rows]], encoder.dictionary)
            tokens = tokens.to(weight.device)  # [batch, time]
            states = encoder(tokens, tokens.ne(pad).sum(1))["encoder_out"][0]  # [time, batch, width]
            for kind, summands in enumerate((encoder.embed_tokens(tokens.T), states)):
                vectors[kind, rows] = pooled(summands, tokens, pad)
    workers.sum_in_place(vectors)
    return SentenceVectors(*vectors)


def pooled(summands: Tensor, tokens: Tensor, pad: int) -> np.ndarray:
    """Unit vectors [batch, width]. summands: [time, batch, width]; tokens: [batch, time]."""
    return F.normalize(sum_states(summands, tokens, pad)).cpu().numpy()


def finite_rows(vectors: SentenceVectors, lines: np.ndarray, side: str) -> tuple[np.ndarray, SentenceVectors]:
    """A mask [sentences] of the usable vectors, and those vectors. The other `lines` are reported."""
    finite = np.isfinite(vectors.embeddings.sum(1) + vectors.states.sum(1))
    if finite.all():
        return finite, vectors
    if not finite.any():
        raise UserError(f"no {side} sentence has a finite vector: the model has diverged")
    numbers = ", ".join(map(str, lines[~finite][:20]))
    logger.warning("left out %d %s lines whose vectors hold NaN: %s", (~finite).sum(), side, numbers)
    return finite, SentenceVectors(vectors.embeddings[finite], vectors.states[finite])
