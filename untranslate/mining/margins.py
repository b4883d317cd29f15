"""The ratio margin of Artetxe and Schwenk (2019)."""

from typing import NamedTuple

import numpy as np

from untranslate.mining.neighbours import NONE, nearest

_BLOCK = 100_000  # queries whose margins are held at a time


class Matches(NamedTuple):
    """For each query, the candidate of the highest margin. All are [queries]."""

    partner: np.ndarray  # NONE where there is no candidate
    margin: np.ndarray
    mutual: np.ndarray  # whether the query is also its partner's best


def best_matches(left: np.ndarray, right: np.ndarray, k: int, *, gpu: bool = False) -> Matches:
    """Match each of `left` [m, width] with one of `right` [n, width]."""
    forward, backward = nearest(left, right, k, gpu), nearest(right, left, k, gpu)
    _add_missed(*forward, *backward)
    _add_missed(*backward, *forward)
    left_density, right_density = _mean_cosine(*forward), _mean_cosine(*backward)
    partner, margin = _best(*forward, left_density, right_density)
    partners_best, _ = _best(*backward, right_density, left_density)
    return Matches(partner, margin, (partner != NONE) & (partners_best[partner] == np.arange(len(left))))


def _add_missed(cosines: np.ndarray, ids: np.ndarray, back_cosines: np.ndarray, back_ids: np.ndarray) -> None:
    """An approximate search misses other neighbours than the search back. Put those in, for the worst."""
    worst = cosines.min(1)  # [queries]
    for start in range(0, len(back_ids), _BLOCK):
        found, values = back_ids[start : start + _BLOCK], back_cosines[start : start + _BLOCK]  # [block, k]
        better = (found != NONE) & (values > worst[found])
        queries, values, finders = found[better], values[better], start + better.nonzero()[0]  # [offers]
        waiting = np.flatnonzero((ids[queries] != finders[:, None]).all(1))
        waiting = waiting[np.argsort(-values[waiting], kind="stable")]
        while len(waiting):  # Each round places every query's best offer, so there are at most k.
            rows, first = np.unique(queries[waiting], return_index=True)
            places = cosines[rows].argmin(1)
            cosines[rows, places], ids[rows, places] = values[waiting[first]], finders[waiting[first]]
            worst[rows] = cosines[rows].min(1)
            waiting = np.delete(waiting, first)
            waiting = waiting[values[waiting] > worst[queries[waiting]]]


def _mean_cosine(cosines: np.ndarray, ids: np.ndarray) -> np.ndarray:
    found = ids != NONE
    return np.where(found, cosines, 0).sum(1) / np.maximum(found.sum(1), 1)


def _best(
    cosines: np.ndarray, ids: np.ndarray, own_density: np.ndarray, other_density: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    blocks = (slice(start, start + _BLOCK) for start in range(0, len(ids), _BLOCK))
    found = [_best_in_block(cosines[rows], ids[rows], own_density[rows], other_density) for rows in blocks]
    partners, margins = zip(*found, strict=True)
    return np.concatenate(partners), np.concatenate(margins)


def _best_in_block(
    cosines: np.ndarray, ids: np.ndarray, own_density: np.ndarray, other_density: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    density = (own_density[:, None] + other_density[ids]) / 2  # [queries, k]
    # Below zero a ratio would rank the least similar first.
    usable = (ids != NONE) & (density > 0)
    margins = np.divide(cosines, density, out=np.full_like(density, -np.inf), where=usable)
    rows, best = np.arange(len(ids)), margins.argmax(1)
    return np.where(usable[rows, best], ids[rows, best], NONE), margins[rows, best]
