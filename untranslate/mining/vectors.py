"""The paper's two representations of a sentence."""

import logging
from typing import NamedTuple

import numpy as np
import torch.nn.functional as F
from torch import Tensor

from untranslate.errors import UserError

logger = logging.getLogger(__name__)


class SentenceVectors(NamedTuple):
    """Both are [sentences, width], in float32 and of unit length."""

    embeddings: np.ndarray  # w: the sum of token embeddings
    states: np.ndarray  # e: the sum of the last encoder layer's states


def sum_states(states: Tensor, tokens: Tensor, pad: int) -> Tensor:
    """states: [time, batch, width]; tokens: [batch, time]. Returns [batch, width], without padding."""
    return states.float().masked_fill(tokens.eq(pad).T.unsqueeze(-1), 0).sum(0)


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
