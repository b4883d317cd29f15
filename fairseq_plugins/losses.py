"""The paper's losses as functions of tensors. Sums run in float32 whatever the model's precision."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
import torch.nn.functional as F
from torch import Tensor, nn

from fairseq_plugins.gumbel import SoftWords


def supervised_loss(logits: Tensor, target: Tensor, pad: int, smoothing: float) -> Tensor:
    """Eq. 1, as a mean over tokens. logits: [batch, time, vocabulary]; target: [batch, time]."""
    flat = logits.float().flatten(0, 1)
    return F.cross_entropy(flat, target.flatten(), ignore_index=pad, label_smoothing=smoothing)


def real_logits(decoder: Any, tokens: Tensor, *, pad: int, eos: int, **inputs: Any) -> Tensor:
    """[positions, vocabulary]: the logits that predict `tokens` [batch, time], padding left out."""
    states = decoder(shift_right(tokens, pad=pad, eos=eos), features_only=True, **inputs)[0]
    return decoder.output_layer(states[tokens.ne(pad)])


def language_model_loss(lm: Any, soft: SoftWords, tokens: Tensor, *, pad: int, eos: int) -> Tensor:
    """Eq. 4, as a mean over tokens. tokens: [batch, time], the first pass's; only its padding counts."""
    embedding = lm.decoder.embed_tokens
    start = embedding.weight[eos].expand(len(tokens), 1, -1)
    expected = soft.embedded(embedding, tokens.ne(pad))[:, :-1]  # [batch, time - 1, width]
    with _embedded_as(embedding, torch.cat([start, expected], dim=1)):
        logits = real_logits(lm.decoder, tokens, pad=pad, eos=eos)
    return -(soft.weights * F.log_softmax(logits.float(), dim=1).gather(1, soft.ids)).sum(1).mean()


def encode_soft(encoder: Any, soft: SoftWords, tokens: Tensor, pad: int) -> Tensor:
    """e(E π): the encoder's states [time, batch, width] for distributions in place of tokens."""
    real = tokens.ne(pad)
    output = encoder(tokens, real.sum(1), token_embeddings=soft.embedded(encoder.embed_tokens, real))
    return output["encoder_out"][0]


def similarity_loss(source: Tensor, output: Tensor) -> Tensor:
    """Eq. 5. source and output: [batch, width]."""
    return (1 - F.cosine_similarity(source, output)).square().mean()


def joint_loss(
    supervised: Tensor, fluency: Tensor, similarity: Tensor, *, alpha: float, beta: float, gamma: float
) -> Tensor:
    """Eq. 6 and 7."""
    return alpha * supervised + (1 - alpha) * (beta * fluency + gamma * similarity)


def token_losses(lm: nn.Module, tokens: Tensor, *, pad: int, eos: int) -> Tensor:
    """The LM's cross-entropy in nats for each of `tokens` [batch, time], and 0 for padding."""
    logits = lm(shift_right(tokens, pad=pad, eos=eos))[0].float()
    return F.cross_entropy(logits.transpose(1, 2), tokens, ignore_index=pad, reduction="none")


def shift_right(tokens: Tensor, *, pad: int, eos: int) -> Tensor:
    """The decoder input that predicts `tokens` [batch, time]. fairseq starts a sentence with EOS."""
    shifted = F.pad(tokens[:, :-1], (1, 0), value=eos)
    return shifted.masked_fill(tokens.eq(pad), pad)


@contextmanager
def _embedded_as(embedding: nn.Embedding, vectors: Tensor) -> Iterator[None]:
    # fairseq's decoder takes no embeddings. Swapping them in here keeps its scaling and positions.
    with embedding.register_forward_hook(lambda _module, _input, _output: vectors):
        yield
