"""The one place where text files are read, and that says where a line ends.

A line ends at a line feed, as `wc -l` counts. Only in a file that has none does a carriage return end it.
"""

import gzip
import io
import re
import sys
import zlib
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import IO, Any

from untranslate.errors import UserError

MAX_LINE_CHARACTERS = 1_000_000
BYTE_ORDER_MARK = "\ufeff"
# Undecodable bytes arrive as surrogates; NUL is the mark of UTF-16 and of binary files.
_NOT_TEXT = re.compile("[\x00\udc80-\udcff]")
_MOST_AT_ONCE = MAX_LINE_CHARACTERS + len("\r\n")
_SIGNATURES = {
    "\x1f\udc8b": "is compressed with gzip: unpack it, or give it a name that ends in .gz",
    "PK\x03\x04": "is a zip archive, as Word and Excel files are, and not a text file",
    "PAR1\x15": "is a Parquet file, not a text file",
}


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
        stream = io.TextIOWrapper(binary, encoding="utf-8", errors="surrogateescape", newline="\n")
        try:
            yield from _checked_lines(stream, name_of(path))
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise UserError(f"{path} is not a whole gzip file: {error}") from None


def _split(stream: IO[str]) -> Iterator[str]:
    piece = stream.readline(_MOST_AT_ONCE)
    if "\n" in piece:
        while piece:
            yield piece
            piece = stream.readline(_MOST_AT_ONCE)
        return
    rest = ""
    while piece and len(rest) < _MOST_AT_ONCE:
        *lines, rest = (rest + piece).split("\r")
        yield from (line + "\r" for line in lines)
        piece = stream.read(_MOST_AT_ONCE)
    if rest:
        yield rest


def _checked_lines(stream: IO[str], name: str) -> Iterator[str]:
    for number, line in enumerate(_split(stream), 1):
        for signature, cause in _SIGNATURES.items() if number == 1 else ():
            if line.startswith(signature):
                raise UserError(f"{name} {cause}")
        if _NOT_TEXT.search(line):
            raise UserError(f"{name}, line {number}: not UTF-8 text; save the file as UTF-8")
        if len(line.rstrip("\r\n")) > MAX_LINE_CHARACTERS:
            raise UserError(f"{name}, line {number}: longer than {MAX_LINE_CHARACTERS:,} characters")
        yield line


def read_lines(path: Path | None) -> Iterator[str]:
    """Lines without their ends or a byte-order mark.

    A carriage return inside one becomes a space, since the tools that get our files would break there.
    """
    for line in read_raw_lines(path):
        yield line.removeprefix(BYTE_ORDER_MARK).rstrip("\r\n").replace("\r", " ")


def write_lines(path: Path, lines: Iterable[str]) -> int:
    """Returns how many were written."""
    written = 0
    with path.open("w", encoding="utf-8", newline="\n") as stream:
        for line in lines:
            stream.write(line + "\n")
            written += 1
    return written


def read_aligned(first: Path, second: Path) -> tuple[list[str], list[str]]:
    """Two files whose lines belong together. Blank lines that only one has at its end are left out."""
    left, right = list(read_lines(first)), list(read_lines(second))
    shared = min(len(left), len(right))
    if any(map(str.strip, left[shared:] + right[shared:])):
        raise UserError(f"{first} has {len(left)} lines, but {second} has {len(right)}")
    return left[:shared], right[:shared]
