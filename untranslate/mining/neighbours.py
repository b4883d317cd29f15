"""Nearest neighbours by cosine. The index depends on the corpus's size, and on whether FAISS has a GPU."""

from collections.abc import Iterator
from concurrent.futures import ThreadPoolExecutor
from contextlib import contextmanager
from typing import Any

import numpy as np
import torch
from threadpoolctl import threadpool_limits
from torch import Tensor

EXACT_UP_TO = 20_000
EXACT_ON_GPU_UP_TO = 1_000_000
NONE = -1  # FAISS's id for "no neighbour found"
_QUERY_BLOCK = 12_500
_SCORE_BLOCK = 1 << 20  # cosines held at a time
_KMEANS = {"niter": 10, "max_points_per_centroid": 64, "spherical": True}


def nearest(
    queries: np.ndarray, candidates: np.ndarray, k: int, gpu: bool = False
) -> tuple[np.ndarray, np.ndarray]:
    """Cosines and ids [queries, k] for unit vectors [n, width]. Ids may be NONE."""
    import faiss

    on_gpu, k = gpu and faiss.get_num_gpus() > 0, min(k, len(candidates))
    exact = len(candidates) <= (EXACT_ON_GPU_UP_TO if on_gpu else EXACT_UP_TO)
    index = faiss_index(candidates, exact=exact, on_gpu=on_gpu) if exact or on_gpu else _Cells(candidates)
    cosines, ids = np.empty((len(queries), k), np.float32), np.empty((len(queries), k), np.int64)

    def search(start: int) -> None:
        block = slice(start, start + _QUERY_BLOCK)
        cosines[block], ids[block] = index.search(queries[block], k)

    starts = range(0, len(queries), _QUERY_BLOCK)
    if isinstance(index, _Cells):
        with _one_thread_a_task() as pool:
            list(pool.map(search, starts))
    else:
        for start in starts:
            search(start)
    return cosines, ids


@contextmanager
def _one_thread_a_task() -> Iterator[ThreadPoolExecutor]:
    # Called in turn, NumPy's and PyTorch's own threads would spin while they wait, and starve each other.
    threads = torch.get_num_threads()
    torch.set_num_threads(1)
    try:
        with threadpool_limits(1, "blas"), ThreadPoolExecutor(threads) as pool:
            yield pool
    finally:
        torch.set_num_threads(threads)


def cells_and_probes(size: int) -> tuple[int, int]:
    """Into how many cells `size` vectors are clustered, and how many of them a query visits."""
    cells = round(size**0.5)
    return cells, min(cells, round(3 * cells**0.5))


def faiss_index(candidates: np.ndarray, *, exact: bool, on_gpu: bool) -> Any:
    """An index of unit vectors [n, width], filled and ready to search."""
    import faiss

    cells, probes = cells_and_probes(len(candidates))
    layout = "Flat" if exact else f"IVF{cells},Flat"
    index: Any = faiss.index_factory(candidates.shape[1], layout, faiss.METRIC_INNER_PRODUCT)
    if not exact:
        index.nprobe = probes  # A GPU copy inherits this.
    if on_gpu:
        torch.cuda.empty_cache()  # After an epoch of training, PyTorch's cache holds all free memory.
        index = faiss.index_cpu_to_gpu(faiss.StandardGpuResources(), torch.cuda.current_device(), index)
    index.train(candidates)
    index.add(candidates)
    return index


class _Cells:
    """An inverted index that scores a cell against all its queries in one matrix product.

    FAISS's own goes query by query on a CPU, which is several times slower.
    """

    def __init__(self, candidates: np.ndarray) -> None:
        import faiss

        cells, self._probes = cells_and_probes(len(candidates))
        kmeans = faiss.Kmeans(candidates.shape[1], cells, **_KMEANS)
        kmeans.train(candidates)
        self._candidates, self._centres = torch.from_numpy(candidates), torch.from_numpy(kmeans.centroids)
        self._members = list(self._rows_by_cell(self._closest_cells(self._candidates, 1)))

    def search(self, block: np.ndarray, k: int) -> tuple[np.ndarray, np.ndarray]:
        queries = torch.from_numpy(block)  # [queries, width]
        best, ids = torch.full((len(queries), k), -torch.inf), torch.full((len(queries), k), NONE)
        probed = self._closest_cells(queries, self._probes)  # [queries, probes]
        # The closest cell sets a bar that most of the others do not reach, and those need no sorting.
        for visits in (probed[:, :1], probed[:, 1:]):
            for members, visitors in zip(self._members, self._rows_by_cell(visits), strict=True):
                if not len(members):
                    continue
                vectors = self._candidates[members].numpy().T  # [width, members]
                for rows in visitors.split(max(1, _SCORE_BLOCK // len(members))):
                    # On AMD processors NumPy multiplies twice as fast as PyTorch.
                    scores = torch.from_numpy(block.take(rows.numpy(), 0) @ vectors)  # [rows, members]
                    better = scores.amax(1) > best[rows, -1]
                    rows = rows[better]
                    best[rows], places = torch.cat([best[rows], scores[better]], dim=1).topk(k)
                    kept = ids[rows].gather(1, places.clamp(max=k - 1))
                    ids[rows] = torch.where(places < k, kept, members[(places - k).clamp(min=0)])
        return best.numpy(), ids.numpy()

    def _closest_cells(self, vectors: Tensor, count: int) -> Tensor:
        # Filled in place: small results kept between the blocks' scores would pin gigabytes of freed heap.
        cells = torch.empty(len(vectors), count, dtype=torch.long)
        step = max(1, _SCORE_BLOCK // len(self._centres))
        for start in range(0, len(vectors), step):
            cells[start : start + step] = (
                (vectors[start : start + step] @ self._centres.T).topk(count).indices
            )
        return cells

    def _rows_by_cell(self, cells: Tensor) -> Iterator[Tensor]:
        """For each cell, the rows of `cells` [rows, choices] that name it."""
        sizes = cells.flatten().bincount(minlength=len(self._centres))
        rows = cells.flatten().argsort(stable=True) // cells.size(1)
        return iter(rows.split(sizes.tolist()))
