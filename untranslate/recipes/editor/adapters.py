"""Low-rank fine-tuning (LoRA) on top of rounded weights.

The frozen weights are those that the model folder will hold, so training makes up for their rounding.
"""

from typing import Any

import numpy as np
import torch
from torch import nn

from untranslate.networks.linear import Linear
from untranslate.networks.weights import Weights, quantise, restore

_ALPHA = 32
_FACTOR_STEP = 0.06


class _FrozenProduct(torch.autograd.Function):
    @staticmethod
    def forward(context: Any, rows: torch.Tensor, layer: "Adapted") -> torch.Tensor:
        context.layer = layer
        return torch.from_numpy(layer.there(rows.detach().numpy()))

    @staticmethod
    def backward(context: Any, *gradients: torch.Tensor) -> tuple[torch.Tensor, None]:
        layer = context.layer
        return torch.from_numpy(layer.back((gradients[0] * layer.scale).numpy())), None


class Adapted(nn.Module):
    """A frozen matrix, plus a trained one of low rank and a trained bias. Rank 0 freezes it whole."""

    scale: torch.Tensor
    levels: torch.Tensor

    def __init__(self, weights: Weights, name: str, rank: int) -> None:
        super().__init__()
        levels, scale = weights[f"{name}.weight"], weights[f"{name}.weight.scale"]
        self.there, self.back = Linear(levels, scale), Linear(levels.T, np.ones_like(levels[0], np.float32))
        self.register_buffer("scale", torch.tensor(scale), persistent=False)
        self.register_buffer("levels", torch.tensor(levels), persistent=False)
        self.rank = rank
        if not rank:
            return
        if f"{name}.weight.up" in weights:
            down, up = (torch.tensor(restore(weights, f"{name}.weight.{part}")) for part in ("down", "up"))
            self.rank = len(down)
        else:
            down, up = nn.Linear(levels.shape[1], rank).weight.data, torch.zeros(rank, len(levels))
        self.down = nn.Parameter(down)  # (rank, inputs)
        self.up = nn.Parameter(up * self.rank / _ALPHA)  # (rank, outputs)
        self.bias = nn.Parameter(torch.tensor(weights[f"{name}.bias"]))

    def forward(self, states: torch.Tensor) -> torch.Tensor:
        rows = states.reshape(-1, states.shape[-1])
        if rows.is_cpu:
            result = _FrozenProduct.apply(rows, self)
        else:
            result = rows @ self.levels.T.to(rows.dtype) * self.scale
        if self.rank:
            result = result.addmm_(rows @ self.down.T * (_ALPHA / self.rank), self.up).add_(self.bias)
        return result.view(*states.shape[:-1], -1)


def adapt(model: nn.Module, weights: Weights, rank: int) -> None:
    """Give `model` the values in `weights`, and leave only adapters, biases and norms to be trained."""
    model.requires_grad_(False)
    for name, module in list(model.named_modules()):
        if isinstance(module, nn.Linear):
            model.set_submodule(name, Adapted(weights, name, rank))
        elif isinstance(module, nn.LayerNorm):
            module.load_state_dict(
                {key: torch.tensor(weights[f"{name}.{key}"]) for key in ("weight", "bias")}
            )
            module.requires_grad_(True)
        elif isinstance(module, nn.Embedding) and f"{name}.weight" in weights:
            module.weight.data = torch.tensor(restore(weights, f"{name}.weight"))


def rounded(model: nn.Module, step: float) -> Weights:
    """The linear layers and norms of a pretrained model, as a model folder stores them."""
    weights: Weights = {}
    for name, module in model.named_modules():
        if isinstance(module, nn.Linear | nn.LayerNorm):
            weights |= {f"{name}.{key}": value.numpy().copy() for key, value in module.state_dict().items()}
        if isinstance(module, nn.Linear):
            weights |= quantise(f"{name}.weight", weights[f"{name}.weight"], step)
    return weights


def rounded_table(name: str, table: torch.Tensor, step: float | np.ndarray) -> Weights:
    """An embedding table. Its rows share a large mean, which is not worth storing in each."""
    rows = table.detach().numpy()
    mean = rows.mean(axis=0)
    return quantise(name, rows - mean, step) | {f"{name}.mean": mean}


def trained(model: nn.Module) -> Weights:
    """All that training changed."""
    weights: Weights = {}
    for name, parameter in model.named_parameters():
        owner, _, part = name.rpartition(".")
        value = parameter.detach().cpu().numpy()
        if part in ("down", "up"):
            gain = _ALPHA / len(value) if part == "up" else 1
            weights |= quantise(f"{owner}.weight.{part}", value * gain, _FACTOR_STEP)
        elif parameter.requires_grad:
            weights[name] = value
    return weights
