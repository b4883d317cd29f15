"""Carries out `untranslate rewrite`: edits from an engine or a reviewer, into files and reports."""

import sys
from collections.abc import Callable, Sequence
from contextlib import ExitStack
from dataclasses import replace
from functools import cache, partial
from pathlib import Path

from untranslate.errors import UserError
from untranslate.formats.folders import unread_documents
from untranslate.formats.opening import open_document
from untranslate.formats.units import Document
from untranslate.outputs import output_file
from untranslate.review.diff import write_diff
from untranslate.review.explanation import write_explanation
from untranslate.review.request import Request
from untranslate.review.summary import Summary
from untranslate.rewriting.chunks import decide
from untranslate.rewriting.files import Decided, FileRewriter, Job, Observer, progress_bar, survey

_Decide = Callable[[Path | None, Document], Decided]


def run_request(request: Request) -> Summary:
    """The summary goes to standard error, and is returned."""
    reviewer = None
    if request.decisions:
        request, reviewer = _with_decisions(request, request.decisions)
    jobs, summary = request.jobs(), Summary()
    if not (request.fields or request.format) and (unread := unread_documents(request.inputs)):
        counts = ", ".join(f"{count:,} .{name}" for name, count in unread.most_common())
        summary.hints.append(f"passed over files that untranslate does not read: {counts}")
    engine = cache(request.engine)  # Loaded once the files and outputs are known to be in order.
    open_source = partial(
        open_document, format=request.format, fields=request.fields, track_changes=request.track_changes
    )
    with ExitStack() as stack:
        observers = [summary.add, *_reports(request, jobs, stack)]
        progress = stack.enter_context(progress_bar(survey((job.source for job in jobs), open_source)))
        decider = reviewer or (lambda _, document: decide(engine(), document.units, progress.update))
        rewriter = FileRewriter(open_source, decider, observers)
        for job in jobs:
            if request.is_batch and request.output and job.output:
                job.output.parent.mkdir(parents=True, exist_ok=True)
            if request.writes:
                summary.finish(rewriter.rewrite(job, other_inputs=request.other_inputs))
            else:
                summary.finish(rewriter.observe(job.source))
    lines = summary.lines(written=request.writes)
    if request.outside.llm and engine.cache_info().currsize:
        from untranslate.rewriting.outside import spending

        lines.append("LLM: " + ", ".join(f"{name}: {count:,}" for name, count in spending(engine()).items()))
    if request.html:
        lines.append(f"Open {request.html} in a browser to accept or refuse each edit.")
    print(*lines, sep="\n", file=sys.stderr)
    return summary


def _with_decisions(request: Request, path: Path) -> tuple[Request, _Decide]:
    """The files are read as they were for the review, and all are checked before any is written."""
    from untranslate.review.decisions import accepted_edits, as_decided, read_decisions

    saved = read_decisions(path)
    if request.fields not in ([], saved.fields) or request.format not in (None, saved.file_format):
        raise UserError(f"{path} was made with another --field or --format; leave those out")
    if request.model or request.keep or request.outside.is_chosen:
        print(f"note: {path} holds the edits, so no model or glossary is used", file=sys.stderr)
    request = replace(request, format=saved.file_format, fields=saved.fields)
    accepted = accepted_edits(saved, [job.source for job in request.jobs() if job.source])
    return request, lambda source, document: as_decided(document, accepted[source] if source else [])


def _reports(request: Request, jobs: Sequence[Job], stack: ExitStack) -> list[Observer]:
    """They appear when `stack` closes without an error."""
    inputs = [*(job.source for job in jobs), *request.other_inputs]
    observers: list[Observer] = []
    if request.diff:
        observers.append(partial(write_diff, stack.enter_context(output_file(None, inputs=inputs))))
    if request.explain:
        stream = stack.enter_context(output_file(request.explain, inputs=inputs))
        observers.append(partial(write_explanation, stream))
    if request.html:
        from untranslate.review.page import ReviewPage

        out = stack.enter_context(output_file(request.html, inputs=inputs))
        sources = [job.source for job in jobs if job.source]
        page = ReviewPage(request.inputs, sources, request.format, request.fields)

        def write_page(failure: type[BaseException] | None, *_: object) -> None:
            if not failure:
                out.write(page.render())

        stack.push(write_page)
        observers.append(page.add)
    return observers
