"""Plots what each system of a run gains in style against what it keeps of the meaning, beside the paper's.

    python benchmarks/style_against_meaning.py RUN_FOLDER plot.svg

It prints the same figures as a Markdown table. The paper's F1 is roberta-base's, so evaluate with that model.
"""

import json
from pathlib import Path
from typing import Any, NamedTuple

from matplotlib import rc_context
from matplotlib.figure import Figure

from untranslate.errors import UserError
from untranslate.runner.step import run_step

# Table 2a of Jalota et al. (2023): accuracy in percent on the whole test set, and BERTScore F1.
_PAPER_UNTOUCHED = 79.62
_PAPER = {
    "Self-supervised [1]": (71.00, 0.94),
    "Self-supervised [2]": (66.67, 0.94),
    "Joint [1], hTR": (55.97, 0.90),
    "Joint [2], hTR": (57.32, 0.90),
    "Joint [1], mTR": (52.89, 0.89),
    "Joint [2], mTR": (57.26, 0.90),
}


class Change(NamedTuple):
    """In the last judge's flagged share, in points, with its paired 95% interval."""

    points: float
    low: float
    high: float

    def __str__(self) -> str:
        return f"{self.points:+.1f} ({self.low:+.1f} to {self.high:+.1f})"


def changes_from(baseline: str, result: dict[str, Any]) -> dict[str, Change]:
    """For each row that comes after `baseline`."""
    key = f"flagged@{result['judges'][-1]}" if len(result["judges"]) > 1 else "flagged"
    tests = {c["second"]: c["figures"][key] for c in result["comparisons"] if c["first"] == baseline}
    return {
        name: Change(*(100 * share for share in (test["difference"], *test["interval"])))
        for name, test in tests.items()
    }


def plot(run: Path, out: Path, *, control: str = "control") -> None:
    """The systems that follow --control in the config are also compared with it."""
    result = json.loads((run / "evaluate/metrics.json").read_bytes())
    if not result["judges"] or "bertscore_f1" not in result:
        raise UserError("the run's evaluate.metrics must include accuracy and bertscore")
    rows = {row["name"]: row["figures"] for row in result["rows"]}
    against_control = changes_from(control, result)
    figure = Figure(figsize=(11, 4.5), layout="constrained")
    whole, close = figure.subplots(1, 2)
    print(f"| System | BERTScore F1 | Flagged share, change in points | Against `{control}` |")
    print("|---|---|---|---|")
    for name, change in changes_from("translations", result).items():
        f1 = rows[name]["bertscore_f1"]
        colour = whole.plot([f1], [change.points], "o", label=name)[0].get_color()
        close.plot([f1] * 3, [change.low, change.points, change.high], "o-", markevery=[1], color=colour)
        print(f"| {name} | {f1:.4f} | {change} | {against_control.get(name, '')} |")
    for (name, (accuracy, f1)), marker in zip(_PAPER.items(), "sDv^<>", strict=True):
        # Half of the test set is originals, which no system touches.
        points = 2 * (accuracy - _PAPER_UNTOUCHED)
        whole.plot([f1], [points], marker, color="grey", fillstyle="none", label=f"Paper: {name}")
        print(f"| *The paper:* {name} | {f1:.2f} | {points:+.1f} | |")
    whole.set(title="Beside the paper", ylabel="Flagged as translated, change in points")
    close.set(title="Ours alone, with 95% intervals")
    for axes in (whole, close):
        axes.set(xlabel="BERTScore F1 to the input")
        axes.locator_params("x", nbins=5)
        axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper")
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(out)


if __name__ == "__main__":
    run_step(plot)
