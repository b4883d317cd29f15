"""Labelled passages from Multilingual Parallel Direct Europarl (Amponsah-Kaakyire et al. 2021)."""

import csv
import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

from untranslate.corpora.passages import ORIGINAL, TRANSLATED, Passage
from untranslate.corpora.splits import SPLITS
from untranslate.errors import UserError
from untranslate.text.lines import read_lines

_COLUMNS = ("iid", "src", "dest", "text", "label")
_SEPARATORS = "\t,;|"
_LINES_TO_FIND_HEADER = 50
_LABELS = {"0": ORIGINAL, "1": TRANSLATED, "0.0": ORIGINAL, "1.0": TRANSLATED}  # pandas may write floats.
_DAY = re.compile(r"(\d{4})(\d\d)(\d\d)(?!\d)")  # An iid is DAY:TURN:PARAGRAPH:PARAGRAPHS.


class Row(NamedTuple):
    day: str
    source: str
    language: str
    text: str
    label: str


def find_tables(paths: Iterable[Path]) -> list[Path]:
    tables = []
    for path in paths:
        if not path.is_dir():
            tables.append(path)
        elif found := [file for file in path.iterdir() if file.name.lower().endswith((".tsv", ".tsv.gz"))]:
            tables += found
        else:
            raise UserError(f"{path} has no .tsv file")
    return sorted(set(tables))


def split_of(table: Path) -> str:
    named = set(re.findall("[a-z]+", table.name.lower())).intersection(SPLITS)
    if len(named) != 1:
        raise UserError(f"{table}: with --keep-splits, a file's name must say one of {', '.join(SPLITS)}")
    return named.pop()


def labelled_passages(
    tables: list[Path], language: str, sources: Collection[str], keep_splits: bool, rows: Counter[str]
) -> Iterator[Passage]:
    """Counts in `rows` how many there are of each language."""
    splits = {table: split_of(table) for table in tables} if keep_splits else {}
    if splits:  # Test comes first, so that it keeps a sentence that the splits share.
        tables = sorted(tables, key=lambda table: -SPLITS.index(splits[table]))
    for table in tables:
        for row in read_rows(table):
            rows[row.language] += 1
            if row.language == language:
                yield Passage(splits.get(table, row.day), _label(row, sources), row.text)
    if not rows[language]:
        found = ", ".join(sorted(rows)) or "none"
        raise UserError(f"no row has dest '{language}' (found: {found}); check --lang")


def _label(row: Row, sources: Collection[str]) -> str:
    if (row.label == ORIGINAL) != (row.source == row.language):
        return "label contradicts src and dest"
    if row.label == TRANSLATED and sources and row.source not in sources:
        return "not from a --from language"
    return row.label


def read_rows(path: Path) -> Iterator[Row]:
    header_line, separator, titles = _find_header(path)
    lines = (line + "\n" for line in islice(read_lines(path), header_line, None))
    reader = csv.reader(lines, delimiter=separator, strict=True)
    number = header_line + 1  # where the row begins
    try:
        for cells in reader:
            if any(map(str.strip, cells)) and _titles(cells) != titles:  # `cat` repeats the header.
                yield _row(cells, titles, f"{path}, line {number}")
            number = header_line + reader.line_num + 1
    except csv.Error as error:
        raise UserError(
            f"{path}, line {number}: a cell that holds a quote must be quoted, as in CSV ({error!r})"
        ) from None


def _row(cells: list[str], titles: list[str], where: str) -> Row:
    if len(cells) <= max(map(titles.index, _COLUMNS)) or any(map(str.strip, cells[len(titles) :])):
        raise UserError(f"{where}: {len(cells)} cells where the header has {len(titles)}")
    iid, source, language, text, label = (cells[titles.index(column)].strip() for column in _COLUMNS)
    if not (day := _DAY.match(iid)):
        raise UserError(f"{where}: iid {iid[:40]!r} does not begin with the sitting day, as YYYYMMDD")
    if label not in _LABELS:
        raise UserError(f"{where}: label {label[:40]!r} is neither 0 (original) nor 1 (translated)")
    if "\n" in text and "\t" in text:
        raise UserError(f"{where}: an open quote runs on into the next row")
    return Row("-".join(day.groups()), source.lower(), language.lower(), text, _LABELS[label])


def _titles(cells: list[str]) -> list[str]:
    return [cell.strip().lower() for cell in cells]


def _find_header(path: Path) -> tuple[int, str, list[str]]:
    """The header's line, its separator and its titles."""
    missing = list(_COLUMNS)
    for number, line in enumerate(islice(read_lines(path), _LINES_TO_FIND_HEADER), 1):
        for separator in _SEPARATORS:
            titles = _titles(next(csv.reader([line[: csv.field_size_limit()]], delimiter=separator)))
            missing = min(missing, [column for column in _COLUMNS if column not in titles], key=len)
            if not missing:
                if twice := [column for column in _COLUMNS if titles.count(column) > 1]:
                    raise UserError(f"{path}, line {number}: more than one column is called '{twice[0]}'")
                return number, separator, titles
    raise UserError(
        f"{path} is not one of MPDE's translationese tables: it lacks the columns {', '.join(missing)}"
    )
