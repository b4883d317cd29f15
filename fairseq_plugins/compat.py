"""Every mend that stock fairseq needs on current Python, PyTorch and NumPy. Importing applies them."""

import argparse
import functools
import shutil
import sys
from pathlib import Path
from types import SimpleNamespace
from typing import Any

import numpy as np
import torch
from fairseq.data import data_utils
from fairseq.distributed import utils as distributed_utils
from fairseq.file_io import PathManager
from fairseq.tasks.translation import TranslationTask
from fairseq.trainer import Trainer
from fairseq.utils import move_to_cpu

from untranslate.files import atomic_path

_stock_batch_by_size, _stock_load_checkpoint = data_utils.batch_by_size, Trainer.load_checkpoint


@functools.wraps(_stock_batch_by_size)
def _batch_by_size(indices: Any, *args: Any, **kwargs: Any) -> list[np.ndarray]:
    """fairseq drops the last batch unless its size is a multiple of 8, and with it those sentences."""
    indices = np.fromiter(indices, dtype=np.int64)
    if len(indices) == 0:
        return []
    batches = list(_stock_batch_by_size(indices, *args, **kwargs))
    batched = sum(map(len, batches))
    return batches if batched == len(indices) else [*batches, indices[batched:]]


def _copy_atomically(src_path: str, dst_path: str, overwrite: bool = False) -> bool:
    """fairseq copies onto checkpoint_last.pt in place, so a kill at that moment would end all resuming."""
    with atomic_path(Path(dst_path)) as temporary:
        shutil.copyfile(src_path, temporary)
    return True


def _all_gather_list(data: Any, group: Any = None, max_size: int = 0) -> list[Any]:
    """fairseq's needs CUDA. Its other way to share logs needs equal keys, which an idle worker lacks."""
    gathered = [None] * torch.distributed.get_world_size(group)
    torch.distributed.all_gather_object(gathered, move_to_cpu(data), group)
    return gathered


def _allow_checkpoint_contents() -> None:
    """PyTorch loads only weights by default. That stays so: these types hold data and run nothing."""
    array_types = [np.ndarray, np.dtype, type(np.dtype(np.float64)), type(np.dtype(np.int64))]
    array_builders = [np.zeros(0).__reduce__()[0], np.float64(0).__reduce__()[0]]
    allowed: list[Any] = [argparse.Namespace, *array_types, *array_builders]
    torch.serialization.add_safe_globals(allowed)


class KeepsPatience:
    """A task mixin. fairseq counts patience outside the checkpoint, so a resumed run would forget it."""

    def get_checkpoint_dict(self) -> dict[str, dict[str, Any]]:
        return {type(self).__name__: dict(_patience_counters())}

    def set_checkpoint_dict(self, saved: dict[str, Any]) -> None:
        _patience_counters().update(saved)


def _patience_counters() -> dict[str, Any]:
    train = sys.modules.get("fairseq_cli.train")
    return vars(train.should_stop_early) if train else {}


def _load_or_finish(trainer: Any, *args: Any, **kwargs: Any) -> Any:
    """Started again after its last checkpoint, as after a late kill, fairseq would train a little more."""
    state = _stock_load_checkpoint(trainer, *args, **kwargs)
    if state and trainer.get_num_updates() > 0:
        limits, counters = trainer.cfg.optimization, state.get(type(trainer.task).__name__, {})
        if (
            0 < limits.max_update <= trainer.get_num_updates()
            or 0 < limits.max_epoch < state["train_iterator"]["epoch"]
            or 0 < trainer.cfg.checkpoint.patience <= counters.get("num_runs", 0)
        ):
            print("report: training had already finished")
            sys.exit(0)
    return state


Trainer.load_checkpoint = _load_or_finish
data_utils.batch_by_size = _batch_by_size
distributed_utils.all_gather_list = _all_gather_list
PathManager.copy = staticmethod(_copy_atomically)
TranslationTask.get_checkpoint_dict = KeepsPatience.get_checkpoint_dict
TranslationTask.set_checkpoint_dict = KeepsPatience.set_checkpoint_dict
_allow_checkpoint_contents()
# `--sample-break-mode eos` uses an alias that NumPy 2 removed.
vars(np).setdefault("compat", SimpleNamespace(long=int))
