"""The paper's losses as functions of tensors. Sums run in float32 whatever the model's precision."""

from collections.abc import Iterator
from contextlib import contextmanager

import torch
import torch.nn.functional as F
from torch import Tensor, nn


def supervised_loss(logits: Tensor, target: Tensor, pad: int, smoothing: float) -> Tensor:
    """Eq. 1, as a mean over tokens. logits: [batch, time, vocabulary]; target: [batch, time]."""
    flat = logits.float().flatten(0, 1)
    return F.cross_entropy(flat, target.flatten(), ignore_index=pad, label_smoothing=smoothing)


def gumbel_softmax(logits: Tensor, tau: float, uniform: Tensor | None = None) -> Tensor:
    """Eq. 3. logits, uniform (draws from [0, 1]) and the result: [..., vocabulary]."""
    logits = logits.float()
    uniform = torch.rand_like(logits) if uniform is None else uniform.float()
    limits = torch.finfo(torch.float32)
    noise = -(-uniform.clamp(limits.tiny, 1 - limits.eps).log()).log()
    # Logits differ from log-probabilities by a constant, which the softmax cancels.
    return F.softmax((logits + noise) / tau, dim=-1)


def language_model_loss(lm: nn.Module, soft: Tensor, tokens: Tensor, *, pad: int, eos: int) -> Tensor:
    """Eq. 4, as a mean over tokens.

    soft: [batch, time, vocabulary], a distribution for each output position.
    tokens: [batch, time], the first pass's output; only its padding counts here.
    """
    embedding: nn.Embedding = lm.decoder.embed_tokens  # type: ignore[union-attr, assignment]
    start = embedding.weight[eos].expand(len(tokens), 1, -1)
    expected = soft[:, :-1].to(embedding.weight.dtype) @ embedding.weight  # [batch, time - 1, width]
    with _embedded_as(embedding, torch.cat([start, expected], dim=1)):
        logits = lm(shift_right(tokens, pad=pad, eos=eos))[0]  # [batch, time, vocabulary]
    cross_entropy = -(soft * F.log_softmax(logits.float(), dim=-1)).sum(-1)  # [batch, time]
    return cross_entropy[tokens.ne(pad)].mean()


def encode_soft(encoder: nn.Module, soft: Tensor, tokens: Tensor, pad: int) -> Tensor:
    """e(E π): the encoder's states [time, batch, width] for distributions in place of tokens."""
    weight: Tensor = encoder.embed_tokens.weight  # type: ignore[union-attr, assignment]
    output = encoder(tokens, tokens.ne(pad).sum(1), token_embeddings=soft.to(weight.dtype) @ weight)
    return output["encoder_out"][0]


def sum_states(states: Tensor, tokens: Tensor, pad: int) -> Tensor:
    """states: [time, batch, width]; tokens: [batch, time]. Returns [batch, width], without padding."""
    return states.float().masked_fill(tokens.eq(pad).T.unsqueeze(-1), 0).sum(0)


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
