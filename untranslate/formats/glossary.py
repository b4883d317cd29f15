"""The file of `--keep`."""

import csv
from pathlib import Path

from untranslate.errors import UserError
from untranslate.formats.names import ending, format_by_name
from untranslate.text.lines import read_lines


def read_glossary(path: Path) -> list[str]:
    """One term a line. In a table every cell is a term, since protecting too many does no harm."""
    if format_by_name(path) in ("json", "po", "xliff", "html") or ending(path) in ("tbx", "tmx", "xml"):
        raise UserError(f"{path} is no list of terms; save the glossary with one term a line, or as CSV")
    lines = list(read_lines(path))
    separators = ",;\t" if format_by_name(path) == "csv" else "\t"
    try:
        rows = [row for separator in separators for row in csv.reader(lines, delimiter=separator)]
    except csv.Error:
        raise UserError(f"{path} has an overlong term, or a quotation mark that is never closed") from None
    return list(dict.fromkeys([*lines, *(cell for row in rows for cell in row)]))
