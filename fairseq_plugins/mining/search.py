"""Nearest neighbours with FAISS, and the ratio margin of Artetxe and Schwenk (2019)."""

from typing import Any, NamedTuple

import numpy as np

EXACT_UP_TO = 20_000
CELLS, PROBES = 100, 20
NONE = -1  # FAISS's id for "no neighbour found"


class Matches(NamedTuple):
    """For each query, the candidate of the highest margin. All are [queries]."""

    partner: np.ndarray  # NONE where there is no candidate
    margin: np.ndarray
    mutual: np.ndarray  # whether the query is also its partner's best


def nearest(queries: np.ndarray, candidates: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
    """Cosines and ids [queries, k] for unit vectors [n, width]. Ids may be NONE."""
    import faiss

    layout = "Flat" if len(candidates) <= EXACT_UP_TO else f"IVF{CELLS},Flat"
    index: Any = faiss.index_factory(candidates.shape[1], layout, faiss.METRIC_INNER_PRODUCT)
    if layout != "Flat":
        index.nprobe = PROBES  # A GPU copy inherits this.
    if faiss.get_num_gpus() > 0:
        import torch

        resources = faiss.StandardGpuResources()
        index = faiss.index_cpu_to_gpu(resources, torch.cuda.current_device(), index)
    index.train(candidates)
    index.add(candidates)
    cosines, ids = index.search(queries, min(k, len(candidates)))
    return cosines, ids


def best_matches(left: np.ndarray, right: np.ndarray, k: int) -> Matches:
    """Match each of `left` [m, width] with one of `right` [n, width]."""
    forward, backward = nearest(left, right, k), nearest(right, left, k)
    left_density, right_density = _mean_cosine(*forward), _mean_cosine(*backward)
    partner, margin = _best(*forward, left_density, right_density)
    partners_best, _ = _best(*backward, right_density, left_density)
    return Matches(partner, margin, (partner != NONE) & (partners_best[partner] == np.arange(len(left))))


def _mean_cosine(cosines: np.ndarray, ids: np.ndarray) -> np.ndarray:
    found = ids != NONE
    return np.where(found, cosines, 0).sum(1) / np.maximum(found.sum(1), 1)


def _best(
    cosines: np.ndarray, ids: np.ndarray, own_density: np.ndarray, other_density: np.ndarray
) -> tuple[np.ndarray, np.ndarray]:
    density = (own_density[:, None] + other_density[ids]) / 2  # [queries, k]
    # Below zero a ratio would rank the least similar first.
    usable = (ids != NONE) & (density > 0)
    margins = np.divide(cosines, density, out=np.full_like(density, -np.inf), where=usable)
    rows, best = np.arange(len(ids)), margins.argmax(1)
    return np.where(usable[rows, best], ids[rows, best], NONE), margins[rows, best]
