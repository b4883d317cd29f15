"""The table of an evaluation: its lines, for any renderer, and its form for a terminal."""

from typing import Any, NamedTuple

from untranslate.text.tables import terminal_text

SIGNIFICANT = 0.05
_PERCENT, _SCORE, _COUNT = ".1%", ".3f", ",.0f"
_GROUPS = {
    "Style": {
        "flagged": ("Flagged as translated", _PERCENT),
        "accuracy": ("Accuracy, whole test set", _PERCENT),
        "original_like": ("Original-like lines", _COUNT),
        "retrained_accuracy": ("Accuracy of a retrained judge", _PERCENT),
        "perplexity": ("Perplexity, originals' LM", ".1f"),
        "ttr": ("Type-token ratio", _SCORE),
        "lexical_density": ("Lexical density", ".2f"),
    },
    "Meaning": {
        "bertscore_f1": ("BERTScore F1", _SCORE),
        "bertscore_floor": ("F1 of unrelated sentences", _SCORE),
        "bertscore_rescaled": ("F1 rescaled to that floor", _SCORE),
        "entailment": ("Entailed both ways", _PERCENT),
        "numbers_kept": ("Numbers kept", _PERCENT),
        "names_kept": ("Names kept", _PERCENT),
        "negations_kept": ("Negations kept", _PERCENT),
        "length_ratio": ("Length ratio", _SCORE),
        "length_off": ("Cut short or padded", _PERCENT),
        "loops": ("Repetition loops", _PERCENT),
        "identical": ("Identical lines", _COUNT),
        "empty": ("Empty lines", _COUNT),
    },
}
LEGEND = (
    f"± is half the 95% bootstrap interval. * marks a difference from the translations at p < {SIGNIFICANT}."
)


class Cell(NamedTuple):
    value: str = ""
    margin: str = ""
    significant: bool = False


class Line(NamedTuple):
    key: str
    label: str
    spec: str
    cells: list[Cell]


def table_lines(result: dict[str, Any]) -> dict[str, list[Line]]:
    """For each group of figures, one line a figure and in it one cell a row."""
    rows = result["rows"]
    keys = list(dict.fromkeys(key for row in rows for key in row["figures"]))
    untouched = next(row["name"] for row in rows if row["kind"] == "translations")
    tests = {c["second"]: c["figures"] for c in result["comparisons"] if c["first"] == untouched}
    groups: dict[str, list[Line]] = {}
    for group, figures in _GROUPS.items():
        for base, (label, spec) in figures.items():
            for key in (key for key in keys if key.partition("@")[0] == base):
                judged = base in ("flagged", "accuracy", "original_like") and len(result["judges"]) > 1
                judge = f" ({key.partition('@')[2] or result['judges'][0]})" if judged else ""
                # An untouched text keeps its meaning trivially, so a test against it says nothing there.
                cells = [
                    _cell(row, key, spec, tests.get(row["name"], {}) if group == "Style" else {})
                    for row in rows
                ]
                groups.setdefault(group, []).append(Line(key, label + judge, spec, cells))
    return groups


def _cell(row: dict[str, Any], key: str, spec: str, tests: dict[str, Any]) -> Cell:
    if key not in row["figures"]:
        return Cell()
    low, high = row["intervals"].get(key, (0, 0))
    margin = "±" + format((high - low) / 2, spec).rstrip("%") if high > low and spec != _COUNT else ""
    return Cell(format(row["figures"][key], spec), margin, key in tests and tests[key]["p"] < SIGNIFICANT)


def terminal_table(result: dict[str, Any]) -> str:
    rows = result["rows"]
    sections = [
        [
            [line.label, *(f"{c.value}{'*' if c.significant else ''} {c.margin}".strip() for c in line.cells)]
            for line in lines
        ]
        for lines in table_lines(result).values()
    ]
    if "meaning_kept" in result:
        verdicts = ({True: "yes", False: "NO", None: ""}[row.get("meaning_kept")] for row in rows)
        sections.append([["Meaning kept", *verdicts]])
    table = terminal_text(["", *(row["name"] for row in rows)], *sections)
    notes = [
        f"{row['name']} fails, on its changed lines: {', '.join(row['failed_checks'])}"
        for row in rows
        if row.get("failed_checks")
    ]
    notes += [f"Left out: {reason}" for reason in result["skipped"].values()]
    return "\n".join([table, "", *notes, LEGEND, result["signature"]]) + "\n"
