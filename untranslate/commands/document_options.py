"""Options of the subcommands that read documents and records."""

from typing import Annotated

import typer

from untranslate.formats.names import ENDINGS

Format = Annotated[
    str | None,
    typer.Option(metavar="NAME", help=f"One of {', '.join(ENDINGS)}.  [default: by the file's name]"),
]
Fields = Annotated[
    list[str] | None,
    typer.Option(
        "--field",
        metavar="PATH",
        help="A column or a JSON field, such as messages[].content. May be repeated.",
    ),
]
