"""The paper's two representations of a sentence."""

from typing import Any, NamedTuple

import numpy as np
import torch
import torch.nn.functional as F
from fairseq.data import data_utils

from fairseq_plugins.data.datasets import pad_batch
from fairseq_plugins.decoding import without_dropout
from fairseq_plugins.losses import sum_states


class SentenceVectors(NamedTuple):
    """Both are [sentences, width], in float32 and of unit length."""

    embeddings: np.ndarray  # w: the sum of token embeddings
    states: np.ndarray  # e: the sum of the last encoder layer's states


@torch.no_grad()
def sentence_vectors(encoder: Any, sentences: Any, indices: np.ndarray) -> SentenceVectors:
    weight, pad = encoder.embed_tokens.weight, encoder.dictionary.pad()
    vectors = np.empty((2, len(indices), weight.size(1)), dtype=np.float32)
    sizes = sentences.sizes[indices].astype(np.int64)
    order = np.argsort(sizes, kind="stable")
    max_tokens = max(32_000 if weight.is_cuda else 2_000, int(sizes.max()))
    with without_dropout(encoder):
        for rows in data_utils.batch_by_size(order, None, num_tokens_vec=sizes[order], max_tokens=max_tokens):
            tokens = pad_batch([sentences[int(index)] for index in indices[rows]], encoder.dictionary)
            tokens = tokens.to(weight.device)  # [batch, time]
            states = encoder(tokens, tokens.ne(pad).sum(1))["encoder_out"][0]  # [time, batch, width]
            for kind, summands in enumerate((encoder.embed_tokens(tokens.T), states)):
                vectors[kind, rows] = F.normalize(sum_states(summands, tokens, pad)).cpu().numpy()
    return SentenceVectors(*vectors)
