"""Files in, the same files out."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import suppress
from itertools import count
from pathlib import Path
from typing import NamedTuple

from tqdm import tqdm

from untranslate.errors import UserError
from untranslate.files import real_path
from untranslate.formats.names import refuse_conversion
from untranslate.formats.units import Document, Unit
from untranslate.outputs import output_file
from untranslate.rewriting.chunks import characters
from untranslate.rewriting.findings import Finding, settle
from untranslate.rewriting.proposals import Outcome

Decided = Iterable[tuple[Unit, list[Outcome]]]
Observer = Callable[[Document, Unit, Sequence[Finding]], None]

_LARGEST_SURVEYED_BYTES = 50_000_000


class Job(NamedTuple):
    """None is standard input, or standard output."""

    source: Path | None
    output: Path | None


class _NothingChangedError(Exception):
    """Abandons a copy that would replace its source with the same bytes."""


def jobs_into_folder(inputs: Sequence[Path], sources: Sequence[Path], folder: Path) -> list[Job]:
    """Each source keeps its place below the folder that holds all the `inputs`."""
    if folder.exists() and not folder.is_dir():
        raise UserError(f"{folder} is a file, but several inputs need a folder")

    def located(path: Path) -> Path:
        return real_path(path) if path.is_dir() else real_path(path.parent) / path.name

    root = os.path.commonpath([located(path) if path.is_dir() else located(path).parent for path in inputs])
    jobs = [Job(source, folder / located(source).relative_to(root)) for source in sources]
    read = set(map(real_path, sources))
    for source, output in jobs:
        if source and output and real_path(output) in read and real_path(output) != real_path(source):
            raise UserError(f"{output} is an input, and would be overwritten by the rewrite of {source}")
    return jobs


def survey(sources: Iterable[Path | None], open_source: Callable[[Path | None], Document]) -> int | None:
    """Read the sources through, so that a fault shows before any work is done, and count their characters.

    None if there is one that cannot be read twice, or only slowly.
    """
    sizes = [
        sum(characters(unit.passages) for unit in open_source(source).units)
        if source and source.stat().st_size <= _LARGEST_SURVEYED_BYTES and source.is_file()
        else None
        for source in sources
    ]
    return None if None in sizes else sum(filter(None, sizes))


def progress_bar(total: int | None) -> tqdm:
    """For a job that takes a while. In a log it reports seldom."""
    in_terminal = bool(sys.stderr and sys.stderr.isatty())
    delay, interval = (1, 0.1) if in_terminal else (60, 60)
    return tqdm(
        total=total,
        unit=" characters",
        unit_scale=True,
        delay=delay,
        mininterval=interval,
        leave=not in_terminal,
    )


class FileRewriter:
    """`decide` gives the outcomes for a source's units, and each of `observers` sees what became of them."""

    def __init__(
        self,
        open_source: Callable[[Path | None], Document],
        decide: Callable[[Path | None, Document], Decided],
        observers: Sequence[Observer],
    ) -> None:
        self._open, self._decide, self._observers = open_source, decide, observers
        self._ids, self._changed = count(1), False

    def observe(self, source: Path | None) -> Document:
        """Find the edits, and write nothing."""
        document = self._open(source)
        for _ in self._edited(source, document):
            pass
        return document

    def rewrite(self, job: Job, *, other_inputs: Iterable[Path | None] = ()) -> Document:
        """A file that is rewritten in place is not touched if nothing changes."""
        source, output = job
        with (
            suppress(_NothingChangedError),
            output_file(output, inputs=other_inputs, may_replace=[source]) as out,
        ):
            document = self._open(source)
            refuse_conversion(document.format, None if source == output else output)
            if document.format in ("docx", "parquet") and out.isatty():
                raise UserError(f"{document.name} is no text to show in a terminal: use -o, or --diff")
            document.write(out, self._edited(source, document))
            if source and output and not self._changed and real_path(source) == real_path(output):
                raise _NothingChangedError
        return document

    def _edited(self, source: Path | None, document: Document) -> Iterator[Unit]:
        self._changed = False
        for unit, outcomes in self._decide(source, document):
            findings = settle(unit, outcomes, self._ids)
            self._changed = self._changed or any(finding.kept for finding in findings)
            for observer in self._observers:
                observer(document, unit, findings)
            yield unit
