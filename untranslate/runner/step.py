"""Makes a pipeline step that is not a fairseq command callable from a shell, as those are."""

from collections.abc import Callable

import typer

from untranslate.errors import one_line_errors


def run_step(*functions: Callable[..., None]) -> None:
    """Parse the command line by the function's signature; several functions become subcommands."""
    app = typer.Typer(add_completion=False, pretty_exceptions_enable=False, rich_markup_mode=None)
    for function in functions:
        app.command()(function)
    with one_line_errors():
        app()
