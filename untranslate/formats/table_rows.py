"""Columns of CSV or TSV.

The csv module cannot say where a cell stands in its row, and writing a row through it would change the
quoting of the other cells. So cells are found here, by its rules.
"""

import re
from collections import deque
from collections.abc import Iterable, Iterator, Sequence
from functools import cache, partial
from itertools import chain, islice
from typing import NamedTuple

from untranslate.errors import UserError
from untranslate.formats.strings import read_string
from untranslate.formats.units import Unit
from untranslate.text.lines import BYTE_ORDER_MARK, MAX_LINE_CHARACTERS
from untranslate.text.passages import Change, apply_changes

_SEPARATORS = ",;\t|"
_LINES_TO_FIND_HEADER = 50
_QUOTED_SO_FAR = re.compile(r'[^"]*(?:""[^"]*)*')


class _Cell(NamedTuple):
    start: int
    end: int
    text: str
    quoted: bool


class _Header(NamedTuple):
    line: int
    separator: str
    titles: list[str]

    def columns(self, field: str) -> list[int]:
        """Letter case and spacing count only if they tell two columns apart."""
        alike = [index for index, title in enumerate(self.titles) if _folded(title) == _folded(field)]
        return [index for index in alike if self.titles[index] == field] or alike

    def column(self, field: str) -> int:
        found = self.columns(field)
        if len(found) != 1:
            raise UserError(f"{len(found) or 'no'} columns are called '{field}'")
        return found[0]

    @property
    def named(self) -> int:
        return sum(map(bool, self.titles))


def _folded(title: str) -> list[str]:
    return title.casefold().split()


def table_units(lines: Iterable[str], fields: Sequence[str], name: str, usual: str) -> Iterator[Unit | str]:
    """`usual` is the separator that the file's name suggests. A row that ends early has empty cells."""
    numbered = enumerate(lines, 1)
    head = list(islice(numbered, _LINES_TO_FIND_HEADER))
    if not any(raw.strip(BYTE_ORDER_MARK).strip() for _, raw in head):
        yield from (raw for _, raw in chain(head, numbered))
        return
    header = _find_header(head, fields, name, usual)
    yield from (raw for _, raw in head[: header.line - 1])
    columns: dict[int, str] = {}
    for number, raw, cells in _rows(chain(head[header.line - 1 :], numbered), header.separator, name):
        try:
            if number == header.line:
                columns = dict(sorted({header.column(field): field for field in fields}.items()))
            if number == header.line or not any(cell.text.strip() for cell in cells):
                yield raw
            else:
                yield _unit(number, raw, cells, header, columns)
        except UserError as error:
            raise UserError(f"{name}, line {number}: {error}") from None


def _unit(number: int, raw: str, cells: list[_Cell], header: _Header, columns: dict[int, str]) -> Unit:
    if any(cell.text.strip() for cell in cells[len(header.titles) :]):
        raise UserError(
            f"{len(cells)} cells where the header has {len(header.titles)}; "
            f"a cell that holds {header.separator!r} must be quoted"
        )
    texts = []
    for column, field in columns.items():
        if column < len(cells):
            text = read_string(cells[column].text)
            text.field = text.path = field
            text.respell = partial(_respell, cells[column], header.separator)
            texts.append(text)
    return Unit(number, texts, raw, lambda field: [cell.text for cell in cells[header.column(field) :][:1]])


def _rows(
    lines: Iterator[tuple[int, str]], separator: str, name: str
) -> Iterator[tuple[int, str, list[_Cell]]]:
    pending: deque[tuple[int, str]] = deque()

    def next_line() -> tuple[int, str] | None:
        return pending.popleft() if pending else next(lines, None)

    while line := next_line():
        number, raw = line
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
        yield number, raw, cells


def _find_header(head: list[tuple[int, str]], fields: Sequence[str], name: str, usual: str) -> _Header:
    """The first row that names a field, unless that is a title above the real one."""
    found: dict[int, _Header] = {}
    for separator in dict.fromkeys(usual + _SEPARATORS):
        try:
            for number, _, cells in _rows(iter(head), separator, name):
                row = _Header(number, separator, [cell.text.strip() for cell in cells])
                wider = number not in found or len(cells) > len(found[number].titles)
                if wider and any(map(row.columns, fields)):
                    found[number] = row
        except UserError:
            continue  # With the wrong separator, quotes do not pair up.
    rows = [found[number] for number in sorted(found) if all(map(found[number].columns, fields))]
    if not rows:
        known = found[min(found)] if found else _Header(0, usual, [])
        missing = next(field for field in fields if not known.columns(field))
        start = next(
            raw.strip(BYTE_ORDER_MARK).strip() for _, raw in head if raw.strip(BYTE_ORDER_MARK).strip()
        )
        raise UserError(f"{name} has no column '{missing}'; it begins with: {start[:100]}")
    first, second = rows[0], rows[1:2]
    if second and first.columns(fields[0]) == [0]:
        if first.named == 1 < second[0].named:
            return second[0]
        moved = second[0].columns(fields[0]) != [0]
        if moved and fields[0] not in first.titles and fields[0] in second[0].titles:
            raise UserError(
                f"{name}: line {first.line} or line {second[0].line} could be the header; "
                f"remove the title, or write the field as '{first.titles[0]}' if there is none"
            )
    return first


@cache
def _cell_pattern(separator: str) -> re.Pattern[str]:
    ends = re.escape(separator) + r"\r\n"
    return re.compile(rf' *"({_QUOTED_SO_FAR.pattern})" *(?=[{ends}]|\Z)|[^{ends}]*')


def _cells(raw: str, separator: str) -> list[_Cell]:
    cells, position = [], int(raw.startswith(BYTE_ORDER_MARK))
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


def _respell(cell: _Cell, separator: str, changes: list[Change]) -> list[Change]:
    text = apply_changes(cell.text, changes)
    escaped = text.replace('"', '""')
    opens_with_quote = text.lstrip(" ").startswith('"') and not cell.text.lstrip(" ").startswith('"')
    gains_quote = separator != "\t" and '"' in text and '"' not in cell.text
    if not cell.quoted:
        escaped = f'"{escaped}"' if separator in text or opens_with_quote or gains_quote else text
    return [Change(cell.start, cell.end, escaped)]
