"""Options that several subcommands share."""

from pathlib import Path
from typing import Annotated, Literal

import typer

Device = Annotated[Literal["auto", "cpu", "cuda"], typer.Option(help="Where models run.")]
AsJson = Annotated[bool, typer.Option("--json", help="Print one JSON object.")]


def file_or_stream(path: Path | None) -> Path | None:
    """`-` stands for standard input or output, as leaving the name out does."""
    return None if path is None or str(path) == "-" else path
