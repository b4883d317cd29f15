"""How what single sentences say adds up to a probability for a text."""

import math
from dataclasses import dataclass, field


@dataclass(slots=True)
class Evidence:
    """The weighted sum of some sentences' log-odds of being translated, and the sum of their weights."""

    log_odds: float = 0.0
    sentences: float = 0.0
    phrases: dict[str, float] = field(default_factory=dict)  # those that speak for a translation

    def add(self, other: "Evidence") -> None:
        self.log_odds += other.log_odds
        self.sentences += other.sentences

    def probability(self, correlation: float) -> float:
        """Sentences of one text share an author and a topic, so each further one tells less."""
        log_odds = self.log_odds / (1 + correlation * max(self.sentences - 1, 0))
        return 0.5 + 0.5 * math.tanh(log_odds / 2)
