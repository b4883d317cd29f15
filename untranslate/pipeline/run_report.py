"""The report step: an evaluation, with the training curves and mined pairs of the run around it."""

import math
from pathlib import Path

from untranslate.evaluation.evaluate import FORMAT
from untranslate.evaluation.report import Training, render_report
from untranslate.evaluation.table import terminal_table
from untranslate.files import read_versioned
from untranslate.pipeline.pair_files import pairs_path, read_pairs
from untranslate.pipeline.process import LOG, parse_log_line
from untranslate.pipeline.step import run_step
from untranslate.text.lines import read_lines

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
    # By update, so that after a resume the repeated stretch replaces the lost one.
    curves: dict[str, dict[int, float]] = {key: {} for key in _CURVES}
    best = (math.inf, -1)
    for source, figures in map(parse_log_line, read_lines(folder / LOG) if (folder / LOG).exists() else []):
        if source not in ("train_inner", "valid"):
            continue
        update = int(figures.get("num_updates") or figures["valid_num_updates"])
        for key in curves:
            if figures.get(key) is not None and math.isfinite(float(figures[key])):
                curves[key][update] = float(figures[key])
        if source == "valid":
            best = min(
                best, (float(figures["valid_loss"]), -figures["epoch"])
            )  # fairseq keeps the later of a tie
    best_epoch, counts = -best[1], {}
    while pairs_path(folder, epoch := len(counts) + 1).exists():
        counts[epoch] = len(read_pairs(pairs_path(folder, epoch)))
    pairs = read_pairs(pairs_path(folder, best_epoch)) if counts else []
    shown = {_CURVES[key]: sorted(points.items()) for key, points in curves.items() if points}
    return Training(folder.name, shown, counts, best_epoch, pairs[:: max(1, len(pairs) // _PAIRS_SHOWN)])


if __name__ == "__main__":
    run_step(report)
