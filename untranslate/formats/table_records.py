"""One column of CSV or TSV.

The csv module cannot say where a cell stands in its row, and writing a row through it would change the
quoting of the other cells. So cells are found here, by its rules.
"""

import re
from collections import deque
from collections.abc import Iterator
from functools import cache, partial
from itertools import islice
from typing import NamedTuple

from untranslate.errors import UserError
from untranslate.formats.records import NumberedLines, Record, content_start
from untranslate.text.lines import MAX_LINE_CHARACTERS
from untranslate.text.tables import looks_like_formula

_SEPARATORS = ",;\t|"
_LINES_TO_FIND_HEADER = 50
_QUOTED_SO_FAR = re.compile(r'[^"]*(?:""[^"]*)*')


class _Cell(NamedTuple):
    start: int
    end: int
    text: str
    quoted: bool


def table_records(lines: NumberedLines, field: str, name: str, usual_separator: str) -> Iterator[Record]:
    pending = deque(islice(lines, _LINES_TO_FIND_HEADER))
    if not pending:
        return
    header_line, separator, column, width = _find_header(list(pending), field, name, usual_separator)

    def next_line() -> tuple[int, str] | None:
        return pending.popleft() if pending else next(lines, None)

    while line := next_line():
        number, raw = line
        if number <= header_line:
            yield Record(number, raw)
            continue
        cells = _cells(raw, separator)
        # A quoted cell may hold line breaks. In TSV it may just as well be text that opens a quotation.
        while (opened := _open_cell(raw, cells)) is not None:
            rest, size = [], len(raw)
            while size <= MAX_LINE_CHARACTERS and (line := next_line()):
                rest.append(line)
                size += len(line[1])
                if not _QUOTED_SO_FAR.fullmatch(line[1]) or (separator == "\t" and "\t" in line[1]):
                    break
            joined = raw + "".join(text for _, text in rest)
            whole = _cells(joined, separator)
            if whole[opened].quoted and not (separator == "\t" and "\t" in whole[opened].text):
                raw, cells = joined, whole
            elif separator == "\t":
                pending.extendleft(reversed(rest))
                break
            else:
                raise UserError(
                    f"{name}, line {number}: a quoted cell is not closed "
                    f"within {MAX_LINE_CHARACTERS:,} characters"
                )
        if any(cell.text.strip() for cell in cells[width:]):
            raise UserError(
                f"{name}, line {number}: {len(cells)} cells where the header has {width}; "
                f"a cell that holds {separator!r} must be quoted"
            )
        if column >= len(cells):
            yield Record(number, raw)
        else:
            cell = cells[column]
            yield Record(number, raw, cell.text, cell.start, cell.end, partial(_spell, cell, separator))


def _find_header(
    lines: list[tuple[int, str]], field: str, name: str, usual: str
) -> tuple[int, str, int, int]:
    """The header's line, its separator, the field's column and the number of columns."""
    for number, raw in lines:
        found = []
        for separator in dict.fromkeys(usual + _SEPARATORS):
            titles = [cell.text.strip() for cell in _cells(raw, separator)]
            alike = [
                index for index, title in enumerate(titles) if title.casefold() == field.strip().casefold()
            ]
            if columns := [index for index in alike if titles[index] == field] or alike:
                found.append((separator, columns, len(titles)))
        if found:
            separator, columns, width = max(found, key=lambda candidate: candidate[2])
            if len(columns) > 1:
                raise UserError(f"{name}, line {number}: {len(columns)} columns are called '{field}'")
            return number, separator, columns[0], width
    first = next((raw[content_start(raw) :].strip() for _, raw in lines if raw.strip()), "")
    raise UserError(f"{name} has no column '{field}'; it begins with: {first[:100]}")


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    ends = re.escape(separator) + r"\r\n"
    return re.compile(rf' *"({_QUOTED_SO_FAR.pattern})" *(?=[{ends}]|\Z)|[^{ends}]*')


def _cells(raw: str, separator: str) -> list[_Cell]:
    cells, position = [], content_start(raw)
    while match := _cell_pattern(separator).match(raw, position):
        if match[1] is None:
            cells.append(_Cell(*match.span(), match[0], False))
        else:
            cells.append(_Cell(*match.span(1), match[1].replace('""', '"'), True))
        position = match.end() + 1
        if raw[match.end() : position] != separator:
            break
    return cells


def _open_cell(raw: str, cells: list[_Cell]) -> int | None:
    """The index of a cell whose opening quote is still unanswered at the end of `raw`."""
    for index, cell in enumerate(cells):
        if not cell.quoted and cell.text.startswith('"') and _QUOTED_SO_FAR.fullmatch(raw, cell.start + 1):
            return index
    return None


def _spell(cell: _Cell, separator: str, text: str) -> str:
    if looks_like_formula(text) and not looks_like_formula(cell.text):
        text = cell.text
    escaped = text.replace('"', '""')
    if cell.quoted:
        return escaped
    needs_quotes = separator in text or (separator != "\t" and '"' in text and '"' not in cell.text)
    return f'"{escaped}"' if needs_quotes else text
