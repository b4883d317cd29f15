from pathlib import Path
from typing import Annotated, Any

import typer

from untranslate.commands.document_options import Fields, Format
from untranslate.commands.llm_options import with_outside_options
from untranslate.commands.options import Device
from untranslate.errors import UserError
from untranslate.rewriting.outside_settings import Outside


@with_outside_options
def rewrite(
    inputs: Annotated[
        list[Path] | None,
        typer.Argument(metavar="[INPUT]...", help="Files or folders.  [default: standard input]"),
    ] = None,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", help="A file, or a folder for several. May be INPUT itself."),
    ] = None,
    in_place: Annotated[bool, typer.Option("--in-place", help="Replace each file with its rewrite.")] = False,
    format: Format = None,
    fields: Fields = None,
    keep: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Terms that are never changed, one a line.")
    ] = None,
    diff: Annotated[
        bool, typer.Option("--diff", help="Show the edits and write nothing. Exits with 1 if there are any.")
    ] = False,
    html: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a page on which to accept or refuse each edit.")
    ] = None,
    decisions: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Make just the edits that were accepted on that page.")
    ] = None,
    track_changes: Annotated[
        bool, typer.Option("--track-changes", help="Write the edits into Word as tracked changes.")
    ] = False,
    explain: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Record each edit and its fate as JSON Lines.")
    ] = None,
    model: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="editor, phrases, or a model or run folder.  [default: editor]"),
    ] = None,
    strength: Annotated[float, typer.Option(help="From 0 (change nothing) to 1 (boldest).")] = 0.5,
    guard: Annotated[
        bool, typer.Option(help="Without the guard, every edit of the model gets through.")
    ] = True,
    beam: Annotated[int | None, typer.Option(min=1, help="[default: the model's own]")] = None,
    device: Device = "auto",
    threads: Annotated[int | None, typer.Option(min=1, help="[default: all cores]")] = None,
    *,
    outside: Outside,
) -> None:
    """Rewrite the translationese in documents or records, and leave all else as it is."""
    options: dict[str, Any] = dict(locals())
    from untranslate.review.request import Request
    from untranslate.review.running import run_request

    named = [path for path in inputs or () if str(path) != "-"]
    if named and named != inputs:
        raise UserError("standard input (-) does not go with other inputs")
    options.update(inputs=named, fields=fields or [])
    summary = run_request(Request(**options))
    if diff and summary.kept:
        raise typer.Exit(1)
