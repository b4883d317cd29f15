"""BART as an editor, for training. `untranslate.networks.bart` runs the result without PyTorch."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import torch
from torch import nn

from untranslate.networks.weights import Weights, quantise, restore
from untranslate.recipes.editor.adapters import Adapted, adapt, rounded, rounded_table
from untranslate.recipes.editor.fitting import padded
from untranslate.recipes.editor.forks import Fork

POSITIONS = 200
# BART's subwords are numbered by frequency. The rare ones are mostly copied, so they need little precision.
_COMMON, _COMMON_STEP, _RARE_STEP = 12_000, 0.22, 0.9
_ALWAYS_WRITABLE = 4000
_TYPICAL_LENGTH = 32
_IGNORED = -100


class Pair(NamedTuple):
    """Subword numbers, each between the start and the end symbol."""

    source: list[int]
    target: list[int]
    forks: tuple[Fork, ...] = ()


def rounded_bart(bart: Any, step: float) -> Weights:
    rows = np.arange(len(bart.shared.weight))
    weights = rounded(bart, step)
    weights |= rounded_table(
        "shared.weight", bart.shared.weight, np.where(rows < _COMMON, _COMMON_STEP, _RARE_STEP)
    )
    for side in ("encoder", "decoder"):
        name = f"{side}.embed_positions.weight"
        weights |= rounded_table(name, bart.get_parameter(name)[: POSITIONS + 2], 0)
    return weights


def writable_subwords(pairs: Sequence[Pair], vocabulary: int) -> np.ndarray:
    """What the editor may write besides the sentence's own subwords. To allow all would be slow."""
    written = {subword for source, target, _ in pairs for subword in set(target) - set(source)}
    written |= {fork.leaving for pair in pairs for fork in pair.forks if fork.leaving not in pair.source}
    return np.array(sorted(written.union(range(min(_ALWAYS_WRITABLE, vocabulary)))))


class EditorModel(nn.Module):
    places: torch.Tensor

    def __init__(self, bart: Any, weights: Weights, rank: int) -> None:
        super().__init__()
        adapt(bart, weights, rank)
        self.bart = bart.eval()  # Over so few passes, dropout only costs time.
        writable = weights["writable"]
        self.output = Adapted(quantise("all.weight", restore(weights, "shared.weight", writable)), "all", 0)
        places = torch.full((len(bart.shared.weight),), -1)
        places[writable] = torch.arange(len(writable))
        self.register_buffer("places", places, persistent=False)

    def forward(self, batch: Sequence[Pair]) -> torch.Tensor:
        config, device = self.bart.config, self.places.device
        filler = config.pad_token_id
        source = padded([pair.source for pair in batch], filler, device)  # (batch, source)
        written = padded([[config.eos_token_id, *pair.target[:-1]] for pair in batch], filler, device)
        target = padded([pair.target[1:] for pair in batch], filler, device)  # (batch, target)
        states = self.bart(
            input_ids=source, attention_mask=source != filler, decoder_input_ids=written, use_cache=False
        ).last_hidden_state[:, 1:]  # (batch, target, width)

        repeats = (source[:, :, None] == source[:, None, :]).tril(-1).any(dim=2)
        listed_elsewhere = repeats | (self.places[source] >= 0)
        copying = (states @ self.bart.shared(source).mT).masked_fill(listed_elsewhere[:, None], -torch.inf)
        writing = self.output(states)  # (batch, target, writable)
        logits = torch.cat([writing, copying], dim=2)  # (batch, target, writable + source)

        def columns(subwords: torch.Tensor, sources: torch.Tensor) -> torch.Tensor:
            copied_from = (subwords[:, :, None] == sources[:, None, :]).byte().argmax(dim=2)
            written = self.places[subwords]
            return torch.where(written >= 0, written, writing.shape[2] + copied_from)

        labels = columns(target, source).masked_fill(target == filler, _IGNORED)
        loss = nn.functional.cross_entropy(logits.flatten(0, 1), labels.flatten(), reduction="sum")
        if forks := [(row, *fork) for row, pair in enumerate(batch) for fork in pair.forks]:
            rows, places, *choices, wanted, weights = (
                torch.tensor(column, device=device) for column in zip(*forks, strict=True)
            )
            both = columns(torch.stack(choices, dim=1), source[rows])  # (forks, 2)
            staying, leaving = logits[rows[:, None], places[:, None] - 1, both].unbind(dim=1)
            loss += nn.functional.binary_cross_entropy_with_logits(
                leaving - staying, wanted, weights, reduction="sum"
            )
        return loss / (len(batch) * _TYPICAL_LENGTH)
