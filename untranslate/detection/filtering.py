"""Carries out `untranslate detect filter`."""

import sys
from collections import Counter
from collections.abc import Iterable, Iterator
from pathlib import Path

from untranslate.detection.detector import check_threshold
from untranslate.detection.scoring import Scored
from untranslate.detection.sources import Sources, show_hints
from untranslate.errors import UserError
from untranslate.formats.names import refuse_conversion
from untranslate.formats.units import Document, Unit
from untranslate.outputs import output_file
from untranslate.rewriting.files import Job, jobs_into_folder


def filter_files(sources: Sources, output: Path | None, below: float) -> None:
    """Copy the rows that score lower than `below`, as they are."""
    check_threshold(below, "--below")
    counts: Counter[str] = Counter()
    with sources.scorer() as scorer:
        for source, target in _jobs(sources, output):
            if sources.is_batch and target:
                target.parent.mkdir(parents=True, exist_ok=True)
            judge = [sources.judge] if sources.judge else []
            with output_file(target, inputs=judge, may_replace=[source]) as out:
                document = _with_rows(sources.open(source))
                refuse_conversion(document.format, None if source == target else target)
                if document.format == "parquet" and out.isatty():
                    raise UserError(f"{document.name} is no text to show in a terminal: use -o")
                document.write(out, _marked(scorer.score(document.units), below, counts))
            show_hints(document)
    empty = f", {counts['empty']:,} of them without prose to score" if counts["empty"] else ""
    print(f"kept {counts['kept']:,} of {counts['rows']:,} rows{empty}", file=sys.stderr)


def _jobs(sources: Sources, output: Path | None) -> list[Job]:
    if not sources.is_batch:
        return [Job(sources.inputs[0] if sources.inputs else None, output)]
    if output is None:
        raise UserError("for several files, give -o FOLDER")
    files = sources.files(outside=output)
    for path in files:  # A wrong file shows before any is written. A pipe can be opened only once.
        if not path.is_fifo():
            next(_with_rows(sources.open(path)).units, None)
    return jobs_into_folder(sources.inputs, files, output)


def _with_rows(document: Document) -> Document:
    if not document.has_rows:
        raise UserError(
            f"{document.name} is {document.format}, which has no rows to drop; `detect score` reads it"
        )
    return document


def _marked(rows: Iterable[Scored], below: float, counts: Counter[str]) -> Iterator[Unit]:
    for row in rows:
        row.unit.dropped = not row.is_kept(below)
        counts["rows"] += 1
        counts["kept"] += not row.unit.dropped
        counts["empty"] += row.probability is None
        yield row.unit
