"""The report step: an evaluation, with the training curves and mined pairs of the run around it."""

from pathlib import Path

from untranslate.evaluation.evaluate import FORMAT
from untranslate.evaluation.report import render_report
from untranslate.evaluation.table import terminal_table
from untranslate.files import read_versioned
from untranslate.recipes.training_curves import read_training
from untranslate.runner.step import run_step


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


if __name__ == "__main__":
    run_step(report)
