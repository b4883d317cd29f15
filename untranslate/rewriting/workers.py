"""Runs batches side by side, one thread each."""

import os
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

from threadpoolctl import threadpool_limits

Item = TypeVar("Item")
Result = TypeVar("Result")

_BATCH_SUBWORDS = 350  # Larger batches are no faster, and each thread's memory grows with them.


def usable_cores() -> int:
    """Under SLURM or taskset, only some of the machine's cores are ours."""
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def side_by_side(work: Callable[[Item], Result], items: Sequence[Item], threads: int) -> list[Result]:
    """The threads end with the call, so a fork between calls is safe."""
    with threadpool_limits(1), ThreadPoolExecutor(threads) as pool:
        return list(pool.map(work, items))


def in_batches(
    work: Callable[[list[Item]], Sequence[Result]], items: Sequence[Item], sizes: Sequence[int], threads: int
) -> list[Result]:
    """One result for each item, in order."""

    def batches() -> Iterator[list[Item]]:
        limit, start, size = min(_BATCH_SUBWORDS, sum(sizes) / threads), 0, 0
        for end, length in enumerate(sizes, 1):
            size += length
            if size >= limit or end == len(items):
                yield list(items[start:end])
                start, size = end, 0

    return [result for results in side_by_side(work, list(batches()), threads) for result in results]
