"""The first of the two decoding passes."""

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import islice, starmap, takewhile
from operator import eq
from typing import Any

import torch
from torch import Tensor, nn

# Past this many passes on average, the model is not copying, and going word by word is cheaper.
_DRAFTS_A_ROW = 3
_CONTEXT = 3  # words that say where in the source an output has got to


@contextmanager
def without_dropout(model: nn.Module) -> Iterator[None]:
    """Evaluation mode for the block, with gradients left on."""
    was_training = model.training
    model.eval()
    try:
        yield
    finally:
        model.train(was_training)


@torch.no_grad()
def greedy_decode(model: Any, encoded: dict[str, list[Tensor]], source: Tensor) -> Tensor:
    """What `decode_stepwise` gives for `source` [batch, time], but sooner where the output is mostly a copy.

    The source serves as a draft, which one parallel pass checks. A row is right up to and including the
    first word at which the model disagrees; from there it gets a new draft.
    """
    dictionary = model.decoder.dictionary
    pad, eos = dictionary.pad(), dictionary.eos()
    lengths = source.ne(pad).sum(1)
    sources = [[token for token in row if token != pad] for row in source.tolist()]
    limits, outputs = _limits(model, lengths).tolist(), [list[int]() for _ in sources]
    rows, budget = list(range(len(sources))), _DRAFTS_A_ROW * len(sources)  # `rows` are not finished
    while rows:
        chosen_rows = torch.tensor(rows, device=source.device)
        their_states = model.encoder.reorder_encoder_out(encoded, chosen_rows)
        budget -= len(rows)
        if budget < 0:
            stepwise = decode_stepwise(model, their_states, lengths[chosen_rows]).tolist()
            for row, tokens in zip(rows, stepwise, strict=True):
                outputs[row] = tokens[: tokens.index(eos) + 1]
            break
        drafts = [_draft(sources[row], outputs[row])[: limits[row] - len(outputs[row])] for row in rows]
        choices = _choices(model, their_states, [outputs[row] for row in rows], drafts)
        for row, draft, chosen in zip(rows, drafts, choices, strict=True):
            for drafted, token in zip(draft, chosen, strict=True):
                outputs[row].append(eos if len(outputs[row]) + 1 == limits[row] else token)
                if token != drafted or token == eos:
                    break
        rows = [row for row in rows if outputs[row][-1] != eos]
    return _padded(outputs, pad, source.device)


def _draft(source: list[int], written: list[int]) -> list[int]:
    """The rest of `source`, from the place that best matches the end of `written`."""

    def match(place: int) -> tuple[int, int]:
        ends = zip(reversed(source[:place]), reversed(written[-_CONTEXT:]), strict=False)
        return len(list(takewhile(bool, starmap(eq, ends)))), -abs(place - len(written))

    return source[max(range(len(source)), key=match) if written else 0 :]


def _choices(
    model: Any, encoded: dict[str, list[Tensor]], written: list[list[int]], drafts: list[list[int]]
) -> list[list[int]]:
    """For each word of each draft, the one that the model would write in its place."""
    dictionary, device = model.decoder.dictionary, encoded["encoder_out"][0].device
    pairs = list(zip(written, drafts, strict=True))
    inputs = _padded(
        [[dictionary.eos(), *done, *draft[:-1]] for done, draft in pairs], dictionary.pad(), device
    )
    drafted = _padded([[0] * len(done) + [1] * len(draft) for done, draft in pairs], 0, device).bool()
    states = model.decoder(inputs, encoder_out=encoded, features_only=True)[0]  # [rows, time, width]
    logits = model.decoder.output_layer(states[drafted])  # [drafted words, vocabulary]
    logits[:, dictionary.pad()] = -torch.inf
    chosen = iter(logits.argmax(1).tolist())
    return [list(islice(chosen, len(draft))) for draft in drafts]


def _padded(rows: list[list[int]], pad: int, device: torch.device) -> Tensor:
    longest = max(map(len, rows))
    return torch.tensor([row + [pad] * (longest - len(row)) for row in rows], device=device)


def _limits(model: Any, source_lengths: Tensor) -> Tensor:
    return (source_lengths * 3 // 2 + 10).clamp(max=model.max_decoder_positions())


@torch.no_grad()
def decode_stepwise(model: Any, encoded: dict[str, list[Tensor]], source_lengths: Tensor) -> Tensor:
    """Returns [batch, time]: each row ends in EOS and is padded on the right. source_lengths: [batch]."""
    dictionary = model.decoder.dictionary
    pad, eos = dictionary.pad(), dictionary.eos()
    limits = _limits(model, source_lengths)  # [batch]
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
