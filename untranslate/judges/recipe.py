"""How an encoder judge is fine-tuned. The defaults suit a CPU."""

from dataclasses import dataclass
from typing import Literal

Pooling = Literal["mean", "first"]


@dataclass(frozen=True, kw_only=True)
class EncoderRecipe:
    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    layers: int = 2  # keep only the lowest layers; 0 keeps all
    # "first" is BERT's own, but the first position sums up little in a shallow model.
    pooling: Pooling = "mean"
    epochs: int = 1
    lr: float = 3e-4
    warmup: int = 100
    batch_size: int = 64
