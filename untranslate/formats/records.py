"""A file as a stream of records, each of which knows where its text stands and how to write it back."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

from untranslate.text.lines import BYTE_ORDER_MARK

NumberedLines = Iterator[tuple[int, str]]


@dataclass(frozen=True)
class Record:
    """`raw[start:end]` spells `text`. A record with nothing to rewrite has the empty text."""

    line: int
    raw: str
    text: str = ""
    start: int = 0
    end: int = 0
    spell: Callable[[str], str] = str

    def with_text(self, text: str) -> str:
        return (
            self.raw
            if text == self.text
            else self.raw[: self.start] + self.spell(text) + self.raw[self.end :]
        )


def content_start(raw: str) -> int:
    return int(raw.startswith(BYTE_ORDER_MARK))


def plain_records(lines: NumberedLines) -> Iterator[Record]:
    for number, raw in lines:
        start, end = content_start(raw), len(raw.rstrip("\r\n"))
        yield Record(number, raw, raw[start:end], start, end)
