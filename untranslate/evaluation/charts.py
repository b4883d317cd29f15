"""The arithmetic behind the report's SVG charts."""

import math
from collections.abc import Iterable
from dataclasses import dataclass

_TICKS = 5


@dataclass(frozen=True)
class Axis:
    """Maps values to pixels, between two round numbers."""

    ticks: list[float]
    start: float
    end: float

    @classmethod
    def around(cls, values: Iterable[float], start: float, end: float) -> "Axis":
        values = list(values)
        low, high = min(values), max(values)
        rough = (high - low) / _TICKS or abs(high) / _TICKS or 1
        power = 10 ** math.floor(math.log10(rough))
        step = next(factor * power for factor in (1, 2, 5, 10, 20) if factor * power >= rough)
        first = math.floor(low / step)
        last = max(first + 1, math.ceil(round(high / step, 9)))
        return cls([round(index * step, 9) for index in range(first, last + 1)], start, end)

    def __call__(self, value: float) -> float:
        share = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return round(self.start + share * (self.end - self.start), 1)


def spread_labels(heights: list[float], gap: float) -> list[float]:
    """Heights near the given ones, in the same order, and at least `gap` apart."""
    placed, previous = list(heights), -math.inf
    for index in sorted(range(len(heights)), key=heights.__getitem__):
        placed[index] = previous = max(heights[index], previous + gap)
    overhang = max(0.0, previous - max(heights) - gap)
    return [height - min(overhang, min(placed) - gap / 2) for height in placed]
