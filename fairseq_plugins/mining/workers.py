"""How several training processes share the work of mining. With one process, each call is trivial."""

from collections.abc import Callable
from datetime import timedelta
from functools import cache
from typing import Any, TypeVar

import numpy as np
import torch
import torch.distributed as dist

Item = TypeVar("Item")


@cache
def _group() -> Any:
    # Its own group: the vectors lie in CPU memory, and a search can outlast NCCL's timeout.
    return dist.new_group(backend="gloo", timeout=timedelta(days=1))


def own_share(items: list[Item]) -> list[Item]:
    """The items that fall to this worker."""
    return items[dist.get_rank() :: dist.get_world_size()] if dist.is_initialized() else items


def sum_in_place(array: np.ndarray) -> None:
    """Leave the sum of all workers' arrays in each."""
    if dist.is_initialized():
        dist.all_reduce(torch.from_numpy(array), group=_group())


def from_first_worker(work: Callable[[], Item]) -> Item:
    """The first worker does the work, and all get its result."""
    if not dist.is_initialized():
        return work()
    group = _group()
    result: list[Any] = [work() if dist.get_rank() == 0 else None]
    dist.broadcast_object_list(result, group=group, device=torch.device("cpu"))
    return result[0]
