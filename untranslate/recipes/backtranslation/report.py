"""The report step of a study: its tables as a page and as text."""

from pathlib import Path
from typing import Any, NamedTuple

from untranslate.bleu.origins import ORIGINAL, TRANSLATED
from untranslate.bleu.table import LEGEND, difference_table, notes, score_tables, signatures
from untranslate.evaluation.report import render_page
from untranslate.files import read_versioned
from untranslate.recipes.backtranslation.analysis import FORMAT
from untranslate.recipes.training_curves import read_training
from untranslate.runner.step import run_step
from untranslate.text.tables import terminal_text


class Part(NamedTuple):
    title: str
    tables: list[list[list[str]]]  # each a header and its rows
    notes: list[str]


def report(metrics: Path, out: Path, stages: list[Path]) -> None:
    """Write OUT/report.html and OUT/table.txt."""
    result = read_versioned(metrics, FORMAT, "an evaluation")
    pooled = {f"{name}, all seeds": test for name, test in result.get("pooled", {}).items()}
    parts = [part for name, test in (result["tests"] | pooled).items() for part in _test_parts(name, test)]
    choices = [[row, choice[ORIGINAL], choice[TRANSLATED]] for row, choice in result["choices"].items()]
    chosen = [["Chosen for", ORIGINAL, TRANSLATED], *choices]
    parts.append(
        Part("dev, and the selection", [score_tables(result["dev"])[0], chosen], notes(result["dev"]))
    )
    footer = [LEGEND, *signatures(result["dev"])]

    page = render_page(
        "study.html.jinja",
        parts=parts,
        tests=result["tests"],
        trainings=list(map(read_training, stages)),
        footer=footer,
    )
    (out / "report.html").write_text(page, encoding="utf-8")
    blocks = [
        block
        for part in parts
        for block in (f"== {part.title}", *(terminal_text(t[0], t[1:]) for t in part.tables), *part.notes)
    ]
    (out / "table.txt").write_text("\n\n".join([*blocks, "\n".join(footer)]) + "\n", encoding="utf-8")


def _test_parts(name: str, test: dict[str, Any]) -> list[Part]:
    parts = [Part(f"{name}: scores by origin", score_tables(test["systems"]), notes(test["systems"]))]
    if pairs := [*test["tag"], *test["forced"]]:
        note = "+tag is the same model, with the tag forced on every source."
        parts.append(Part(f"{name}: what the tag does", [difference_table(pairs)], [note]))
    return parts


if __name__ == "__main__":
    run_step(report)
