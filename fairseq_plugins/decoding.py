"""The first of the two decoding passes."""

from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

import torch
from torch import Tensor, nn


@contextmanager
def without_dropout(model: nn.Module) -> Iterator[None]:
    was_training = model.training
    model.eval()
    try:
        yield
    finally:
        model.train(was_training)


@torch.no_grad()
def greedy_decode(model: Any, encoded: dict[str, list[Tensor]], source_lengths: Tensor) -> Tensor:
    """Returns [batch, time]: each row ends in EOS and is padded on the right. source_lengths: [batch]."""
    dictionary = model.decoder.dictionary
    pad, eos = dictionary.pad(), dictionary.eos()
    limits = (source_lengths * 3 // 2 + 10).clamp(max=model.max_decoder_positions())  # [batch]
    tokens = source_lengths.new_full((len(limits), int(limits.max()) + 1), pad)
    tokens[:, 0] = eos
    rows = torch.arange(len(limits), device=limits.device)  # those still being written
    cache: dict[str, Any] = {}
    step = 0
    while len(rows):
        step += 1
        logits = model.decoder(tokens[rows, :step], encoder_out=encoded, incremental_state=cache)[0][:, -1]
        logits[:, pad] = -torch.inf
        chosen = logits.argmax(-1).masked_fill(limits[rows] == step, eos)
        tokens[rows, step] = chosen
        unfinished = chosen.ne(eos).nonzero().squeeze(1)
        if 0 < len(unfinished) < len(rows):
            model.decoder.reorder_incremental_state_scripting(cache, unfinished)
            encoded = model.encoder.reorder_encoder_out(encoded, unfinished)
        rows = rows[unfinished]
    return tokens[:, 1 : step + 1]
