"""Sentence vectors from a fairseq encoder."""

from typing import Any

import numpy as np
import torch
from fairseq.data import data_utils

from fairseq_plugins.data.datasets import pad_batch
from fairseq_plugins.decoding import without_dropout
from fairseq_plugins.mining import workers
from untranslate.mining.vectors import SentenceVectors, pooled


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
