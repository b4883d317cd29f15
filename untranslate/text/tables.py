"""Rows of tab-separated text that are safe to open in a spreadsheet."""

import csv
import io


def tsv_row(*cells: object) -> str:
    row = io.StringIO()
    csv.writer(row, delimiter="\t", lineterminator="\n").writerow(map(_inert, cells))
    return row.getvalue()


def looks_like_formula(text: str) -> bool:
    return text.lstrip().startswith(("=", "+", "-", "@"))


def _inert(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from taking text for a formula."""
    return f"'{cell}" if isinstance(cell, str) and looks_like_formula(cell) else cell
