"""The HTML report: one file, with no script and nothing to fetch."""

import re
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from jinja2 import Environment, PackageLoader, StrictUndefined

from untranslate.evaluation.charts import Axis, spread_labels
from untranslate.evaluation.diffs import line_edits
from untranslate.evaluation.table import LEGEND, SIGNIFICANT, table_lines
from untranslate.evaluation.verdict import AT_LEAST
from untranslate.mining.pair_files import MinedPair


@dataclass(frozen=True)
class Training:
    """What the report shows of one training stage."""

    name: str
    curves: dict[str, list[tuple[int, float]]]  # by title: (update, value)
    pair_counts: dict[int, int]  # by epoch
    best_epoch: int
    pairs: list[MinedPair]  # spread evenly over the ranks of the best epoch


def render_page(template: str, **values: Any) -> str:
    environment = Environment(
        loader=PackageLoader("untranslate.evaluation"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    environment.globals.update(word_diff=word_diff, axis=Axis.around)
    return environment.get_template(template).render(values)


def render_report(result: dict[str, Any], trainings: Sequence[Training] = ()) -> str:
    return render_page(
        "report.html.jinja",
        result=result,
        systems=[row for row in result["rows"] if row["kind"] == "system"],
        untouched=next(row for row in result["rows"] if row["kind"] == "translations"),
        groups=table_lines(result),
        legend=LEGEND,
        significant=SIGNIFICANT,
        plot=_style_against_meaning(result),
        trainings=trainings,
    )


def word_diff(source: str, output: str) -> list[tuple[str, str]]:
    """Runs of text, each tagged `same`, `del` or `ins`. A word carries the space before it."""
    before, after = (re.findall(r"\s*(?:\w+|[^\w\s])", text) for text in (source, output))
    runs, done, shift = [], 0, 0
    for edit in line_edits(*([word.strip() for word in words] for words in (before, after))):
        inserted = after[edit.start + shift : edit.start + shift + len(edit.words)]
        runs += [
            ("same", before[done : edit.start]),
            ("del", before[edit.start : edit.end]),
            ("ins", inserted),
        ]
        done, shift = edit.end, shift + len(edit.words) - (edit.end - edit.start)
    return [(tag, "".join(words)) for tag, words in [*runs, ("same", before[done:])] if words]


def _style_against_meaning(result: dict[str, Any]) -> dict[str, Any] | None:
    style = next((key for key in ("flagged", "retrained_accuracy") if key in result), None)
    if not style or "bertscore_floor" not in result:
        return None
    rows = [row for row in result["rows"] if row["kind"] != "originals"]
    floor = result["bertscore_floor"]
    goal = result["rows"][0]["figures"].get(style) if result["rows"][0]["kind"] == "originals" else None
    x = Axis.around([floor, 1, *(row["figures"]["bertscore_f1"] for row in rows)], 60, 560)
    y = Axis.around([0, 1], 320, 20)
    return {
        "style": style,
        "x": x,
        "y": y,
        "rows": rows,
        "label_heights": spread_labels([y(row["figures"][style]) for row in rows], 15),
        "floor": floor,
        "bound": floor + AT_LEAST["bertscore_rescaled"] * (1 - floor),
        "goal": goal,
    }
