"""Carries out `untranslate detect score`."""

import json
import sys
from collections.abc import Iterator
from pathlib import Path

from untranslate.detection.report import Report, telling_phrases
from untranslate.detection.scoring import Scored
from untranslate.detection.sources import Sources, show_hints
from untranslate.errors import UserError
from untranslate.formats.units import Document
from untranslate.outputs import output_file
from untranslate.text.tables import tsv_row


def score_files(sources: Sources, *, group: str | None, summary_only: bool, as_json: bool) -> None:
    """Each score is printed as it comes, so memory does not grow with the input."""
    if group is not None and not (sources.fields and group.strip()):
        raise UserError("--group takes a field of records; name their text with --field")
    files: list[Path | None] = [*sources.files()] or [None]
    report, formats = Report(sources.model.correlation, group), set[str]()
    with output_file(None, inputs=files) as out:
        # The object is opened with the first score, so that a file that is refused prints nothing.
        opening, written = '{"scores": [', 0
        for document, row in _rows(sources, files, report, formats):
            if summary_only:
                continue
            line = (
                (", " if written else opening) + _json(document, row)
                if as_json
                else _tsv(sources, document, row)
            )
            out.write(line.encode(errors="backslashreplace"))
            written += 1
        if as_json:
            start = "{" if summary_only else "], " if written else opening + "], "
            figures = json.dumps(report.figures(), ensure_ascii=False)
            out.write(f"{start}{figures[1:]}\n".encode(errors="backslashreplace"))
            return
        text = report.text("rows" if sources.fields else "lines" if formats == {"lines"} else "paragraphs")
        if summary_only:
            out.write(f"{text}\n".encode(errors="backslashreplace"))
    if not summary_only:
        print(text, file=sys.stderr)


def _rows(
    sources: Sources, files: list[Path | None], report: Report, formats: set[str]
) -> Iterator[tuple[Document, Scored]]:
    with sources.scorer(phrases=True) as scorer:
        for path in files:
            document = sources.open(path)
            formats.add(document.format)
            report.begin(document.name)
            for row in scorer.score(document.units):
                try:
                    report.add(row)
                except UserError as error:
                    raise UserError(f"{document.name}, line {row.unit.line}: {error}") from None
                yield document, row
            show_hints(document)


def _json(document: Document, row: Scored) -> str:
    score = {"probability": row.probability, "phrases": telling_phrases(row)}
    return json.dumps(score | {"file": document.name, "line": row.unit.line}, ensure_ascii=False)


def _tsv(sources: Sources, document: Document, row: Scored) -> str:
    if row.probability is None:
        return "\n"
    if document.format == "lines":
        text = row.unit.texts[0].value.replace("\r", " ")
    else:
        text = " ".join(word for own in row.unit.texts for p in own.proses for word in p.shown.split())
    place = [f"{document.name}:{row.unit.line}"] if sources.is_batch or document.format != "lines" else []
    return tsv_row(f"{row.probability:.3f}", " | ".join(telling_phrases(row)), text, *place)
