"""Reading files whose lines mean nothing, and may be of any length."""

import gzip
import io
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack
from pathlib import Path
from typing import Any

from untranslate.errors import UserError
from untranslate.text.lines import is_gzip, name_of

# For a file, or a JSON record, that is held in memory whole.
MAX_CHARACTERS = 50_000_000
_BLOCK = 1 << 16


def read_blocks(path: Path | None) -> Iterator[str]:
    """A file, or standard input for None, in pieces that add up to it."""
    if path is None and sys.stdin is None:
        raise UserError("standard input is closed; name a file")
    with ExitStack() as stack:
        binary: Any = stack.enter_context(path.open("rb")) if path else sys.stdin.buffer
        binary = gzip.GzipFile(fileobj=binary) if is_gzip(path) else binary
        stream, line = io.TextIOWrapper(binary, encoding="utf-8", errors="surrogateescape", newline=""), 1
        try:
            while block := stream.read(_BLOCK):
                try:
                    block.replace("\0", "\udc00").encode()
                except UnicodeEncodeError as error:
                    line += block.count("\n", 0, error.start)
                    raise UserError(
                        f"{name_of(path)}, line {line}: not UTF-8 text; save the file as UTF-8"
                    ) from None
                line += block.count("\n")
                yield block
        except (gzip.BadGzipFile, EOFError, zlib.error) as error:
            raise UserError(f"{path} is not a whole gzip file: {error}") from None


def read_whole(path: Path | None) -> str:
    """With its line ends and byte-order mark."""
    blocks = []
    for block in read_blocks(path):
        blocks.append(block)
        if (len(blocks) - 1) * _BLOCK + len(block) > MAX_CHARACTERS:
            raise UserError(f"{name_of(path)} is longer than {MAX_CHARACTERS:,} characters; split it")
    return "".join(blocks)
