"""Times search and scoring on a denoiser's vectors of real sentences.

python benchmarks/mining_speed.py compare RUN_FOLDER   # against the paper's way, and exact search
python benchmarks/mining_speed.py scale RUN_FOLDER     # a million vectors a side
"""

import resource
import time
from collections.abc import Callable
from pathlib import Path
from typing import Any
from unittest.mock import patch

import faiss
import numpy as np
import torch

from fairseq_plugins.data.datasets import load_sentences
from fairseq_plugins.mining.vectors import sentence_vectors
from fairseq_plugins.models.frozen import load_frozen
from fairseq_plugins.tasks.monolingual import MonolingualConfig, MonolingualTask
from untranslate.mining import neighbours
from untranslate.mining.filters import mine_pairs
from untranslate.mining.settings import MiningSettings
from untranslate.mining.vectors import SentenceVectors
from untranslate.runner.step import run_step

K = MiningSettings.neighbours
PairSet = set[tuple[int, int]]


def encode(run: Path, pile: str, size: int) -> SentenceVectors:
    task = MonolingualTask(MonolingualConfig(data=str(run / "prepare/bin")))
    sentences = load_sentences(run / "prepare/bin" / pile / "train", task.dictionary)
    encoder = load_frozen(run / "dae/checkpoint_best.pt", task).encoder
    return sentence_vectors(encoder, sentences, np.arange(min(size, len(sentences))))


def ours(left: SentenceVectors, right: SentenceVectors) -> PairSet:
    pairs = mine_pairs(left, right, MiningSettings())
    return set(zip(pairs.translated.tolist(), pairs.original.tolist(), strict=True))


def exact(left: SentenceVectors, right: SentenceVectors) -> PairSet:
    def nearest(queries: np.ndarray, candidates: np.ndarray, k: int, gpu: bool) -> tuple[np.ndarray, ...]:
        blocks = [
            (block @ torch.from_numpy(candidates).T).topk(k) for block in torch.from_numpy(queries).split(256)
        ]
        return tuple(torch.cat(column).numpy() for column in zip(*blocks, strict=True))

    with patch("untranslate.mining.margins.nearest", nearest):
        return ours(left, right)


def baseline(left: SentenceVectors, right: SentenceVectors) -> PairSet:
    return set.intersection(*(_mutual(x, y) for x, y in zip(left, right, strict=True)))


def _mutual(left: np.ndarray, right: np.ndarray) -> PairSet:
    found = _ivf100(left, right), _ivf100(right, left)
    densities = [cosines.mean(1) for cosines, _ in found]
    best: list[list[int]] = [[], []]
    for side, (own, other) in enumerate(((left, right), (right, left))):
        for i, ids in enumerate(found[side][1]):
            margins = [own[i] @ other[j] / ((densities[side][i] + densities[1 - side][j]) / 2) for j in ids]
            best[side].append(int(ids[np.argmax(margins)]))
    return {(i, j) for i, j in enumerate(best[0]) if best[1][j] == i}


def _ivf100(queries: np.ndarray, candidates: np.ndarray) -> Any:
    index: Any = faiss.index_factory(candidates.shape[1], "IVF100,Flat", faiss.METRIC_INNER_PRODUCT)
    index.train(candidates)
    index.add(candidates)
    index.nprobe = 20
    return index.search(queries, K)


def _timed(search: Callable[..., PairSet], *sides: SentenceVectors) -> tuple[float, PairSet]:
    started = time.perf_counter()
    pairs = search(*sides)
    return time.perf_counter() - started, pairs


def compare(run: Path, *, size: int = 100_000) -> None:
    """Both representations, both directions, and the `mutual` filter."""
    sides = [encode(run, pile, size) for pile in ("translated", "original")]
    print(f"{sides[0].states.shape} x {sides[1].states.shape}", flush=True)
    results = {search.__name__: _timed(search, *sides) for search in (ours, baseline, exact)}
    for name, (seconds, pairs) in results.items():
        truth = results["exact"][1]
        print(
            f"{name:10}{seconds:7.1f} s  {results['baseline'][0] / seconds:4.1f} times as fast  "
            f"{len(pairs):,} pairs, with {len(pairs & truth) / len(truth):.2%} of the exact ones"
        )


def scale(run: Path, *, size: int = 1_000_000, real: int = 200_000) -> None:
    """Each side grows from half of REAL sentences: every vector is a blend of two of its real ones."""
    vectors, rng, sides = encode(run, "all", real), np.random.default_rng(1), []
    for half in np.array_split(np.arange(len(vectors.states)), 2):
        first, second = rng.choice(half, (2, size))
        sides.append(SentenceVectors(*(kind[first] + 0.5 * kind[second] for kind in vectors)))
        for kind in sides[-1]:
            faiss.normalize_L2(kind)
    seconds, pairs = _timed(ours, *sides)
    gigabytes = resource.getrusage(resource.RUSAGE_SELF).ru_maxrss / 2**20
    cells, probes = neighbours.cells_and_probes(size)
    print(
        f"{size:,} a side, {probes}/{cells} cells: {seconds:.0f} s, {gigabytes:.1f} GB, {len(pairs):,} pairs"
    )


if __name__ == "__main__":
    run_step(compare, scale)
