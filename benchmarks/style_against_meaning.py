"""Plots what each system of a run gains in style against what it keeps of the meaning, beside the paper's.

    python benchmarks/style_against_meaning.py RUN_FOLDER plot.svg

It prints the same figures as a Markdown table. The paper's F1 is roberta-base's, so evaluate with that model.
"""

import json
from pathlib import Path
from typing import Any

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


def our_points(result: dict[str, Any]) -> dict[str, tuple[float, float, float, float]]:
    """For each system: F1, the change in the last judge's flagged share in points, and its interval."""
    if not result["judges"] or "bertscore_f1" not in result:
        raise UserError("the run's evaluate.metrics must include accuracy and bertscore")
    key = f"flagged@{result['judges'][-1]}" if len(result["judges"]) > 1 else "flagged"
    rows = {row["name"]: row["figures"] for row in result["rows"]}
    tests = {c["second"]: c["figures"][key] for c in result["comparisons"] if c["first"] == "translations"}
    return {
        name: (rows[name]["bertscore_f1"], 100 * test["difference"], *(100 * end for end in test["interval"]))
        for name, test in tests.items()
    }


def plot(run: Path, out: Path) -> None:
    ours = our_points(json.loads((run / "evaluate/metrics.json").read_bytes()))
    figure = Figure(figsize=(9, 5), layout="constrained")
    axes = figure.subplots()
    print("| System | BERTScore F1 | Flagged share, change in points | 95% interval |\n|---|---|---|---|")
    for name, (f1, change, low, high) in ours.items():
        line = axes.plot([f1], [change], "o", label=name)[0]
        axes.plot([f1, f1], [low, high], color=line.get_color())
        print(f"| {name} | {f1:.3f} | {change:+.1f} | {low:+.1f} to {high:+.1f} |")
    for (name, (accuracy, f1)), marker in zip(_PAPER.items(), "sDv^<>", strict=True):
        # Half of the test set is originals, which no system touches.
        change = 2 * (accuracy - _PAPER_UNTOUCHED)
        axes.plot([f1], [change], marker, color="grey", fillstyle="none", label=f"Paper: {name}")
        print(f"| *The paper:* {name} | {f1:.2f} | {change:+.1f} | |")
    axes.set(xlabel="BERTScore F1 to the input", ylabel="Flagged as translated, change in points")
    axes.grid(alpha=0.3)
    figure.legend(loc="outside right upper")
    with rc_context({"svg.fonttype": "none"}):
        figure.savefig(out)


if __name__ == "__main__":
    run_step(plot)
