"""Gumbel-softmax distributions over a sentence's next words, kept sparse."""

import math
from typing import NamedTuple

import torch
import torch.nn.functional as F
from torch import Tensor, nn

# A word this much less likely than the best is left out. At the paper's temperature a few dozen remain.
_NEGLIGIBLE = 1e-6


class SoftWords(NamedTuple):
    """A distribution for each position that is no padding, row by row. Both are [positions, words]."""

    ids: Tensor
    weights: Tensor  # float32

    def embedded(self, embedding: nn.Embedding, real: Tensor) -> Tensor:
        """E π as [batch, time, width], with 0 where `real` [batch, time] is false."""
        table = embedding.weight
        if table.dtype == torch.bfloat16:  # On CUDA, embedding_bag has no backward for it.
            table = table.float()
        means = F.embedding_bag(self.ids, table, mode="sum", per_sample_weights=self.weights.to(table.dtype))
        means = means.to(embedding.weight.dtype)
        return means.new_zeros(*real.shape, means.size(1)).index_put((real,), means)


def gumbel_softmax(logits: Tensor, tau: float, uniform: Tensor | None = None) -> SoftWords:
    """Eq. 3. logits and uniform (draws from [0, 1]): [positions, vocabulary]."""
    # In half precision the noise would be coarse, and the division by tau would overflow.
    logits, limits = logits.float(), torch.finfo(torch.float32)
    with torch.no_grad():
        uniform = torch.rand_like(logits) if uniform is None else uniform.to(logits, copy=True)
        noise = uniform.clamp_(limits.tiny, 1 - limits.eps).log_().neg_().log_().neg_()
        scores = logits + noise
        bar = scores.amax(1, keepdim=True) + tau * math.log(_NEGLIGIBLE)
        # At least one, so that logits that overflowed give a NaN loss, which the trainer knows to skip.
        ids = scores.topk(max(1, int(scores.ge(bar).count_nonzero(1).max())), sorted=False).indices
    # Logits differ from log-probabilities by a constant, which the softmax cancels.
    return SoftWords(ids, F.softmax((logits.gather(1, ids) + noise.gather(1, ids)) / tau, dim=1))
