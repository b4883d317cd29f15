import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from untranslate.commands.options import Device, file_or_stream


def rewrite(
    source: Annotated[
        Path | None, typer.Argument(metavar="[INPUT]", help="Text, JSON Lines, CSV or TSV; may be gzipped.")
    ] = None,
    output: Annotated[Path | None, typer.Option("--output", "-o", help="May be INPUT itself.")] = None,
    model: Annotated[
        Path | None, typer.Option(help="A model or run folder.  [default: the bundled English model]")
    ] = None,
    field: Annotated[str | None, typer.Option(help="The JSON field or the column to rewrite.")] = None,
    strength: Annotated[float, typer.Option(help="From 0 (change nothing) to 1 (boldest).")] = 0.5,
    guard: Annotated[
        bool, typer.Option(help="Without the guard, every edit of the model gets through.")
    ] = True,
    explain: Annotated[Path | None, typer.Option(help="Record each edit and its fate as JSON Lines.")] = None,
    beam: Annotated[int | None, typer.Option(min=1, help="[default: the model's own]")] = None,
    device: Device = "auto",
    threads: Annotated[int | None, typer.Option(min=1, help="[default: all cores]")] = None,
) -> None:
    """Rewrite the translationese in a file, or in standard input, and leave all else as it is."""
    from untranslate.outputs import output_file
    from untranslate.rewriting.files import read_records, rewrite_file
    from untranslate.rewriting.rewriter import Rewriter

    source, output = file_or_stream(source), file_or_stream(output)
    with (
        output_file(explain, inputs=[source, model]) if explain else nullcontext() as notes,
        output_file(output, inputs=[model], may_replace=[source]) as out,
    ):
        records = read_records(source, field)
        rewriter = Rewriter(model, strength=strength, guard=guard, beam=beam, device=device, threads=threads)
        counts = rewrite_file(rewriter, records, out, notes)
    changed, texts, kept, refused = (counts.pop(key, 0) for key in ("changed", "texts", "kept", "refused"))
    left = "".join(f"; {reason}: {count:,}" for reason, count in counts.most_common())
    print(
        f"{changed:,} of {texts:,} lines changed; edits kept: {kept:,}, refused: {refused:,}{left}",
        file=sys.stderr,
    )
