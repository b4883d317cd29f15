"""A file as a stream of units, each of which knows its prose and how to write it back."""

from collections import Counter
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from typing import BinaryIO

from untranslate.formats.prose import Prose
from untranslate.text.passages import Change, Passage, apply_changes


@dataclass(slots=True)
class Text:
    """A line, the value of a field, a message, or a paragraph with its markup."""

    value: str
    proses: list[Prose]
    field: str | None = None  # as the user named it
    path: str | None = None  # the same, with the indices of lists filled in
    respell: Callable[[list[Change]], list[Change]] = list  # from changes of `value` to changes of the file
    changes: list[Change] | None = None  # to `value`, from `placement.place`

    @property
    def passages(self) -> list[Passage]:
        return [prose.passage for prose in self.proses]

    @property
    def edited(self) -> str:
        return apply_changes(self.value, self.changes or ())


def _no_values(name: str) -> list[str]:
    return []


@dataclass(slots=True)
class Unit:
    """A row of a data set, a line of plain text, or a paragraph or message of a document."""

    line: int  # In Word the paragraph's number, and in Parquet the row's.
    texts: list[Text]
    raw: str = ""
    values: Callable[[str], list[str]] = _no_values  # what a record holds in another field, as text
    column: int | None = None  # where `raw` begins in its line, if it is the value of the only text
    separator: str = ""  # from the row before
    frame: str = ""  # what precedes it and belongs to no unit, such as a header
    dropped: bool = False  # for formats that have rows

    @property
    def passages(self) -> list[Passage]:
        return [prose.passage for text in self.texts for prose in text.proses]

    def changes(self) -> list[Change]:
        """To the file's own spelling."""
        return [change for text in self.texts if text.changes for change in text.respell(text.changes)]


@dataclass
class Document:
    """An open file. `units` can be gone through once."""

    name: str
    format: str
    units: Iterator[Unit]
    # Takes a stream and all the units, in order. With none changed or dropped, it writes the input.
    write: Callable[[BinaryIO, Iterable[Unit]], None]
    skipped: Counter[str] = field(default_factory=Counter)  # by reason; complete once `units` is used up
    hints: list[str] = field(default_factory=list)  # for the user; likewise

    @property
    def has_rows(self) -> bool:
        """Whether units may be dropped."""
        return self.format in ("lines", "json", "csv", "tsv", "parquet")


def text_document(name: str, format: str, parts: Iterable[Unit | str]) -> Document:
    """For a text file. The units, and the strings between them, must add up to it."""
    frame: list[str] = []

    def units() -> Iterator[Unit]:
        for part in parts:
            if isinstance(part, str):
                frame.append(part)
                continue
            part.frame = "".join(frame)
            frame.clear()
            yield part

    def write(stream: BinaryIO, units: Iterable[Unit]) -> None:
        first_separator, any_written = None, False
        for unit in units:
            first_separator = unit.separator if first_separator is None else first_separator
            written = unit.frame
            if not unit.dropped:
                written += unit.separator if any_written else first_separator
                written += apply_changes(unit.raw, unit.changes())
                any_written = True
            stream.write(written.encode())
        stream.write("".join(frame).encode())

    return Document(name, format, units(), write)


def paragraphs(source: str, proses: Iterable[Prose]) -> Iterator[Unit | str]:
    """The parts of a file that was read whole, with a unit for each passage."""
    done, line, line_start = 0, 1, int(source.startswith("\ufeff"))
    counted = 0
    for prose in proses:
        line += source.count("\n", counted, prose.offset)
        line_start = max(line_start, source.rfind("\n", counted, prose.offset) + 1)
        counted = prose.offset
        yield source[done : prose.offset]
        done, column = prose.offset + len(prose.raw), prose.offset - line_start
        yield Unit(line, [Text(prose.raw, [prose._replace(offset=0)])], prose.raw, column=column)
    yield source[done:]
