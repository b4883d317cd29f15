"""How pairs are chosen. Kept apart so that naming a default loads nothing."""

from dataclasses import dataclass
from typing import Literal

PairFilter = Literal["mutual", "mutual_or_threshold", "mutual_and_threshold"]


@dataclass(frozen=True)
class MiningSettings:
    filter: PairFilter = "mutual"
    threshold: float = 1.01
    neighbours: int = 20
    max_pairs: int = 0  # 0 keeps all
