"""How an encoder judge is fine-tuned. The defaults suit a CPU."""

from dataclasses import dataclass


@dataclass(frozen=True, kw_only=True)
class EncoderRecipe:
    model: str = "sentence-transformers/all-MiniLM-L6-v2"
    layers: int = 0  # keep only the lowest layers; 0 keeps all
    epochs: int = 1
    lr: float = 2e-4
    warmup: int = 100
    batch_size: int = 32
