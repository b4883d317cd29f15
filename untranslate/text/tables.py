"""Tables as text: aligned for a terminal, or tab-separated and safe to open in a spreadsheet."""

import csv
import io
from collections.abc import Sequence


def terminal_text(header: Sequence[str], *sections: Sequence[Sequence[str]]) -> str:
    """Aligned columns, with a blank line between sections of rows. No cell is read as markup."""
    from rich import box
    from rich.console import Console
    from rich.table import Table
    from rich.text import Text

    table = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for index, title in enumerate(header):
        table.add_column(Text(title), justify="right" if index else "left")
    for rows in sections:
        for row in rows:
            table.add_row(*map(Text, row))
        table.add_section()
    text = io.StringIO()
    Console(file=text, width=1000, color_system=None).print(table)
    return "\n".join(line.rstrip() for line in text.getvalue().rstrip().splitlines())


def tsv_row(*cells: object) -> str:
    row = io.StringIO()
    csv.writer(row, delimiter="\t", lineterminator="\n").writerow(map(_inert, cells))
    return row.getvalue()


def looks_like_formula(text: str) -> bool:
    return text.lstrip().startswith(("=", "+", "-", "@"))


def _inert(cell: object) -> object:
    """A leading apostrophe keeps a spreadsheet from taking text for a formula."""
    return f"'{cell}" if isinstance(cell, str) and looks_like_formula(cell) else cell
