from pathlib import Path
from typing import Annotated

import typer

from untranslate.commands.document_options import Fields, Format
from untranslate.commands.llm_options import with_outside_options
from untranslate.commands.options import Device
from untranslate.rewriting.outside_settings import Outside


@with_outside_options
def teach(
    inputs: Annotated[list[Path], typer.Argument(metavar="INPUT...", help="Translations: files or folders.")],
    output: Annotated[Path, typer.Option("--output", "-o", help="The edits, as JSON Lines.")],
    format: Format = None,
    fields: Fields = None,
    original: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Untranslated text of your field. The LLM is told how it differs."),
    ] = None,
    keep: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Terms that are never changed, one a line.")
    ] = None,
    strength: Annotated[float, typer.Option(help="From 0 (keep no edit) to 1 (boldest).")] = 0.5,
    device: Device = "auto",
    threads: Annotated[int | None, typer.Option(min=1, help="[default: all cores]")] = None,
    *,
    outside: Outside,
) -> None:
    """Collect an LLM's or your own edits of a corpus, behind the guard, to train an editor on."""
    from untranslate.teaching.teach import write_edits

    write_edits(
        inputs,
        output,
        outside,
        format=format,
        fields=fields or [],
        original=original,
        keep=keep,
        strength=strength,
        device=device,
        threads=threads,
    )
