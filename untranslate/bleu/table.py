"""Scores by origin as rows of text, for a terminal or a page."""

from typing import Any

from untranslate.bleu.scores import SUBSETS
from untranslate.evaluation.table import SIGNIFICANT
from untranslate.text.tables import terminal_text

_METRICS = {"bleu": "BLEU", "chrf": "chrF"}
LEGEND = (
    "± is half the 95% bootstrap interval. In brackets, the difference from the first system; "
    f"* marks p < {SIGNIFICANT} in a paired bootstrap."
)


def score_tables(results: list[dict[str, Any]]) -> list[list[list[str]]]:
    """For each metric, a header and then one row a system."""
    sizes = results[0]["sizes"]
    return [
        [
            [title, *(f"{subset} ({sizes[subset]:,})" for subset in SUBSETS)],
            *([result["name"], *(_cell(result[key][subset]) for subset in SUBSETS)] for result in results),
        ]
        for key, title in _METRICS.items()
    ]


def difference_table(results: list[dict[str, Any]]) -> list[list[str]]:
    """Each system's BLEU less that of its own baseline."""
    rows = [["Difference in BLEU", *SUBSETS]]
    for result in results:
        sides = (result["bleu"][subset] for subset in SUBSETS)
        cells = (_difference(side["against_baseline"]) if side else "-" for side in sides)
        rows.append([f"{result['name']} less {result['baseline']}", *cells])
    return rows


def notes(results: list[dict[str, Any]]) -> list[str]:
    empty = [
        f"{result['name']} has {result['empty']:,} empty lines." for result in results if result["empty"]
    ]
    return [*results[0]["notes"], *empty]


def signatures(results: list[dict[str, Any]]) -> list[str]:
    return [f"{title}: {results[0]['signatures'][key]}" for key, title in _METRICS.items()]


def terminal_tables(results: list[dict[str, Any]]) -> str:
    tables = [terminal_text(header, rows) + "\n" for header, *rows in score_tables(results)]
    return "\n".join([*tables, *notes(results), LEGEND, *signatures(results)]) + "\n"


def _cell(details: dict[str, Any] | None) -> str:
    if details is None:
        return "-"
    test = details["against_baseline"]
    return f"{details['score']:.2f} {_margin(details)}" + (f" ({_difference(test)})" if test else "")


def _difference(test: dict[str, Any]) -> str:
    return f"{test['difference']:+.2f}{'*' if test['p'] < SIGNIFICANT else ''} {_margin(test)}"


def _margin(figure: dict[str, Any]) -> str:
    low, high = figure["interval"]
    return f"±{(high - low) / 2:.2f}"
