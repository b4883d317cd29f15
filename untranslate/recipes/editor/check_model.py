"""DeBERTa-v3 as the check, for training. `untranslate.networks.deberta` runs the result without PyTorch."""

import json
from collections.abc import Sequence
from typing import Any, NamedTuple

import torch
from tokenizers import Tokenizer
from torch import nn

from untranslate.networks.deberta import NEW, OLD, ROLES, Marked
from untranslate.networks.weights import Weights
from untranslate.recipes.editor.adapters import adapt, rounded, rounded_table, trained
from untranslate.recipes.editor.fitting import padded
from untranslate.rewriting.proposers.editor.check import Grade

# The commonest quarter of its subwords can spell any English, and the rest would take 16 MB.
_SUBWORDS, _TABLE_STEP = 32_000, 0.35
_REACH = 48  # The check reads short texts, so longer distances would only cost time.


class Graded(NamedTuple):
    edit: Marked
    shares: list[float]  # of its readers who gave each grade


def shrink(tokenizer: Any, deberta: Any) -> tuple[Tokenizer, Any]:
    """The pretrained tokeniser and model, without their rare subwords and long distances."""
    described = json.loads(tokenizer.backend_tokenizer.to_str())
    described["model"]["vocab"] = described["model"]["vocab"][:_SUBWORDS]
    described |= {"added_tokens": [], "padding": None, "truncation": None}
    state, config = deberta.state_dict(), deberta.config
    words, distances = "embeddings.word_embeddings.weight", "encoder.rel_embeddings.weight"
    middle = len(state[distances]) // 2
    state[words], state[distances] = (
        state[words][:_SUBWORDS],
        state[distances][middle - _REACH : middle + _REACH],
    )
    config.update({"vocab_size": len(state[words]), "position_buckets": -1, "max_relative_positions": _REACH})
    small = type(deberta)(config)
    small.load_state_dict(state)
    return Tokenizer.from_str(json.dumps(described)), small


def rounded_deberta(deberta: Any, step: float) -> Weights:
    words, distances = "embeddings.word_embeddings.weight", "encoder.rel_embeddings.weight"
    return (
        rounded(deberta, step)
        | rounded_table(words, deberta.get_parameter(words), _TABLE_STEP)
        | rounded_table(distances, deberta.get_parameter(distances), 0)
    )


class CheckModel(nn.Module):
    def __init__(self, deberta: Any, weights: Weights, rank: int) -> None:
        super().__init__()
        adapt(deberta, weights, rank)
        self.deberta, width = deberta.eval(), deberta.config.hidden_size
        self.roles = nn.Parameter(torch.zeros(len(ROLES), width))
        self.head = nn.Linear(len(ROLES) * width, len(Grade))
        own = {name: torch.tensor(weights[name]) for name in self._own() if name in weights}
        self.load_state_dict(own, strict=False)

    def logits(self, edits: Sequence[Marked]) -> torch.Tensor:
        """(edits, grades)."""
        subwords = padded([edit.subwords for edit in edits], 0, self.roles.device)  # (edits, subwords)
        roles = padded([edit.roles for edit in edits], -1, self.roles.device)
        embedded = self.deberta.embeddings.word_embeddings(subwords) + self.roles[roles]
        states = self.deberta(inputs_embeds=embedded, attention_mask=(roles >= 0).long()).last_hidden_state
        shares = torch.stack([roles == NEW, roles == OLD], dim=1).float()  # (edits, 2, subwords)
        means = shares / shares.sum(dim=2, keepdim=True) @ states  # (edits, 2, width)
        return self.head(torch.cat([states[:, :1], means], dim=1).flatten(1))

    def forward(self, batch: Sequence[Graded]) -> torch.Tensor:
        shares = torch.tensor([example.shares for example in batch], device=self.roles.device)
        return nn.functional.cross_entropy(self.logits([example.edit for example in batch]), shares)

    def trained(self) -> Weights:
        return trained(self.deberta) | {n: self.get_parameter(n).detach().cpu().numpy() for n in self._own()}

    @staticmethod
    def _own() -> tuple[str, ...]:
        return "roles", "head.weight", "head.bias"
