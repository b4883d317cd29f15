"""The one place where a command writes a file that the user named."""

import gzip
import os
import stat
import sys
from collections.abc import Iterable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager, nullcontext
from pathlib import Path
from typing import IO, BinaryIO, cast

from untranslate.errors import UserError
from untranslate.files import atomic_path, real_path

_being_written: set[Path] = set()


@contextmanager
def output_file(
    path: Path | None, *, inputs: Iterable[Path | None] = (), may_replace: Iterable[Path | None] = ()
) -> Iterator[BinaryIO]:
    """Yield a stream of bytes for `path`. A file appears only once the block has succeeded.

    None and `-` are standard output. A name that ends in .gz is compressed.
    `inputs` are the files and folders that the command reads, with None for standard input; `path` may be
    none of them. `may_replace` are the inputs that it may be, to work in place. Enter the block before
    reading those, as a change that someone makes to the file from then on is what gets noticed.
    """
    path = None if str(path) == "-" else path
    inputs, may_replace = list(inputs), list(may_replace)
    with ExitStack() as stack:
        if opened := _open_stream(path):
            stream = stack.enter_context(opened)
            _refuse_inputs(path, _status(stream), inputs + may_replace)
        else:
            stream = stack.enter_context(_replacing(cast(Path, path), inputs, may_replace))
        if path and path.suffix.lower() == ".gz":
            with gzip.GzipFile("", "wb", 6, stream, mtime=0) as compressed:
                yield cast(BinaryIO, compressed)
        else:
            yield stream
        stream.flush()


def _open_stream(path: Path | None) -> AbstractContextManager[BinaryIO] | None:
    """What `path` stands for, if that is to be written to rather than replaced."""
    if path is None:
        if sys.stdout is None:
            raise UserError("standard output is closed")
        sys.stdout.flush()
        return nullcontext(sys.stdout.buffer)
    status = _status(path)
    for standard in (sys.stdout, sys.stderr):
        if _same_file(status, _status(standard)):
            standard.flush()
            return nullcontext(standard.buffer)
    if status is None or stat.S_ISDIR(status.st_mode):
        return None
    is_descriptor = real_path(path.parent) == real_path(Path("/dev/fd"))
    return path.open("ab") if is_descriptor or not stat.S_ISREG(status.st_mode) else None


@contextmanager
def _replacing(path: Path, inputs: list[Path | None], may_replace: list[Path | None]) -> Iterator[BinaryIO]:
    target, before = real_path(path), _status(path)
    _refuse_inputs(path, before, inputs)
    if target in _being_written:
        raise UserError(f"{path} is named twice, and would be overwritten")
    if before and not (before.st_mode & 0o222 and os.access(path, os.W_OK)):
        raise UserError(f"{path} is read-only")
    in_place = any(_same_file(before, _status(source or sys.stdin)) for source in may_replace)
    _being_written.add(target)
    try:
        with atomic_path(path) as temporary:
            with temporary.open("wb") as stream:
                yield stream
                stream.flush()
                os.fsync(stream.fileno())  # Or a power cut could leave neither the old text nor the new.
            if in_place and _version(_status(path)) != _version(before):
                raise UserError(f"{path} changed while it was being read, so it is left as it is")
    finally:
        _being_written.discard(target)


def _refuse_inputs(path: Path | None, status: os.stat_result | None, inputs: list[Path | None]) -> None:
    for source in inputs:
        if _same_file(status, _status(source or sys.stdin)):
            name = path or f"{source or 'standard output'}"
            raise UserError(f"{name} is named twice, as an input and an output, and would be overwritten")
        if path and source and status and real_path(source) in real_path(path).parents:
            raise UserError(f"{path} is part of the input {source}, and would be overwritten")


def _status(file: Path | IO | None) -> os.stat_result | None:
    """None for a file that does not exist, or a stream that is closed or in memory."""
    if isinstance(file, Path):
        try:
            return file.stat()
        except (FileNotFoundError, NotADirectoryError):
            return None
    try:
        return os.fstat(file.fileno()) if file else None
    except (OSError, ValueError):
        return None


def _same_file(one: os.stat_result | None, other: os.stat_result | None) -> bool:
    """Terminals, pipes and /dev/null do not count: reading and writing those at once loses nothing."""
    return bool(one and other and stat.S_ISREG(one.st_mode) and os.path.samestat(one, other))


def _version(status: os.stat_result | None) -> tuple[int, int, int] | None:
    return (status.st_ino, status.st_size, status.st_mtime_ns) if status else None
