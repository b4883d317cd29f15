"""Reads from the folder of a training stage what a report shows of it."""

import math
from pathlib import Path

from untranslate.evaluation.report import Training
from untranslate.mining.pair_files import pairs_path, read_pairs
from untranslate.runner.training_log import best_validation, logged

_PAIRS_SHOWN = 12
_CURVES = {
    "loss": "Training loss",
    "lm_loss": "LM loss (Eq. 4)",
    "sim_loss": "Similarity loss (Eq. 5)",
    "valid_loss": "Dev score (lowest wins)",
    "valid_bertscore": "Dev BERTScore",
    "valid_damaged": "Dev share damaged",
}


def read_training(folder: Path) -> Training:
    entries = sorted(
        [*logged(folder, "train_inner").items(), *logged(folder, "valid").items()], key=lambda e: e[0]
    )
    curves = {
        title: [
            (update, float(entry[key]))
            for update, entry in entries
            if math.isfinite(float(entry.get(key) or "nan"))
        ]
        for key, title in _CURVES.items()
    }
    counts: dict[int, int] = {}
    while pairs_path(folder, epoch := len(counts) + 1).exists():
        counts[epoch] = len(read_pairs(pairs_path(folder, epoch)))
    best_epoch = best_validation(folder).get("epoch", len(counts))
    pairs = read_pairs(pairs_path(folder, best_epoch)) if counts else []
    shown = {title: points for title, points in curves.items() if points}
    return Training(folder.name, shown, counts, best_epoch, pairs[:: max(1, len(pairs) // _PAIRS_SHOWN)])
