"""The one place where text files are read, and plain ones written."""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from itertools import count
from pathlib import Path
from typing import IO, Any

from untranslate.errors import UserError

MAX_LINE_CHARACTERS = 1_000_000
BYTE_ORDER_MARK = "\ufeff"
# Undecodable bytes arrive as surrogates; NUL is the mark of UTF-16 and of binary files.
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")


def is_gzip(path: Path | None) -> bool:
    return path is not None and path.suffix.lower() == ".gz"


def name_of(path: Path | None) -> str:
    return str(path) if path else "standard input"


def read_raw_lines(path: Path | None) -> Iterator[str]:
    """Lines of a file, or of standard input for None, with their line ends and byte-order mark."""
    if path is None and sys.stdin is None:
        raise UserError("standard input is closed; name a file")
    with ExitStack() as stack:
        binary: Any = stack.enter_context(path.open("rb")) if path else sys.stdin.buffer
        if is_gzip(path):
            binary = gzip.GzipFile(fileobj=binary)
        stream = io.TextIOWrapper(binary, encoding="utf-8", errors="surrogateescape", newline="")
        try:
            yield from _checked_lines(stream, name_of(path))
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise UserError(f"{path} is not a whole gzip file: {error}") from None


def _checked_lines(stream: IO[str], name: str) -> Iterator[str]:
    for number in count(1):
        line = stream.readline(MAX_LINE_CHARACTERS + len("\r\n"))
        if not line:
            return
        if _NOT_TEXT.search(line):
            raise UserError(f"{name}, line {number}: not UTF-8 text; save the file as UTF-8")
        if len(line.rstrip("\r\n")) > MAX_LINE_CHARACTERS:
            raise UserError(f"{name}, line {number}: longer than {MAX_LINE_CHARACTERS:,} characters")
        yield line


def read_lines(path: Path | None) -> Iterator[str]:
    """Lines without their ends or a byte-order mark."""
    for line in read_raw_lines(path):
        yield line.removeprefix(BYTE_ORDER_MARK).rstrip("\r\n")


def write_lines(path: Path, lines: Iterable[str]) -> int:
    """Returns how many were written."""
    written = 0
    with path.open("w", encoding="utf-8") as stream:
        for line in lines:
            stream.write(line + "\n")
            written += 1
    return written


def read_aligned(first: Path, second: Path) -> tuple[list[str], list[str]]:
    """Two files whose lines belong together."""
    left, right = list(read_lines(first)), list(read_lines(second))
    if len(left) != len(right):
        raise UserError(f"{first} has {len(left)} lines, but {second} has {len(right)}")
    return left, right
