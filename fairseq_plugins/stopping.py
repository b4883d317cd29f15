"""Which validations count when fairseq chooses its best checkpoint and runs out of patience."""

import logging
import sys
from dataclasses import dataclass
from functools import partial
from typing import Any

from fairseq import checkpoint_utils

logger = logging.getLogger("fairseq_plugins")


@dataclass(frozen=True)
class StoppingRule:
    """Scores up to the update `start` belong to a model that has not met the unsupervised losses yet."""

    start: int
    patience_in_epochs: bool

    def install(self) -> None:
        """fairseq-train has no hook here, so its own function is wrapped."""
        train = sys.modules.get("fairseq_cli.train")
        if train:
            stock = getattr(train.validate_and_save, "args", [train.validate_and_save])[0]
            vars(train)["validate_and_save"] = partial(self._validate_and_save, stock)

    def _validate_and_save(
        self, stock: Any, cfg: Any, trainer: Any, task: Any, epochs: Any, subsets: Any, end_of_epoch: bool
    ) -> tuple[list[float | None], bool]:
        update, patience = trainer.get_num_updates(), cfg.checkpoint.patience
        if self.start and update == self.start + 1:
            # Until the next validation, the earlier best stays on disk in case training ends.
            vars(checkpoint_utils.save_checkpoint).pop("best", None)
        if update <= self.start or (self.patience_in_epochs and not end_of_epoch):
            cfg.checkpoint.patience = -1
        losses, stop = stock(cfg, trainer, task, epochs, subsets, end_of_epoch)
        cfg.checkpoint.patience = patience
        if end_of_epoch and epochs.epoch == cfg.optimization.max_epoch and update <= self.start:
            logger.warning(
                "report: warning: the last epoch ended at update %d, before the unsupervised losses start; "
                "raise max_epochs or lower unsupervised_start",
                update,
            )
        return losses, stop
