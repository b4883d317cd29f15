"""The report step: an evaluation, with the training curves and mined pairs of the run around it."""

import math
from pathlib import Path

from untranslate.evaluation.evaluate import FORMAT
from untranslate.evaluation.report import Training, render_report
from untranslate.evaluation.table import terminal_table
from untranslate.files import read_versioned
from untranslate.mining.pair_files import pairs_path, read_pairs
from untranslate.runner.step import run_step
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


def report(metrics: Path, out: Path, stages: list[Path]) -> None:
    """Write OUT/report.html and OUT/table.txt."""
    result, trainings = read_versioned(metrics, FORMAT, "an evaluation"), list(map(read_training, stages))
    (out / "report.html").write_text(render_report(result, trainings), encoding="utf-8")
    mined = [
        f"{training.name}: {training.pair_counts[training.best_epoch]:,} pairs in epoch {training.best_epoch}"
        for training in trainings
        if training.pair_counts
    ]
    text = (
        terminal_table(result)
        + "\nMined pairs at the best checkpoint:\n"
        + "".join(f"  {m}\n" for m in mined)
    )
    (out / "table.txt").write_text(text, encoding="utf-8")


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


if __name__ == "__main__":
    run_step(report)
