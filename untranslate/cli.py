"""The `untranslate` command. Subcommands import their heavy libraries only once they run."""

from typing import Annotated

import typer

from untranslate import __version__
from untranslate.commands import corpus, detect
from untranslate.commands.bleu import bleu
from untranslate.commands.evaluate import evaluate
from untranslate.commands.mine import mine
from untranslate.commands.repeats import NoSilentRepeats
from untranslate.commands.rewrite import rewrite
from untranslate.commands.run import run
from untranslate.commands.teach import teach
from untranslate.errors import one_line_errors

app = typer.Typer(
    cls=NoSilentRepeats,
    add_completion=False,
    no_args_is_help=True,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.command()(run)
app.command()(rewrite)
app.command()(teach)
app.command()(evaluate)
app.command()(mine)
app.command()(bleu)
app.add_typer(detect.app, name="detect")
app.add_typer(corpus.app, name="corpus")


def _show_version(asked: bool) -> None:
    if asked:
        print(f"untranslate {__version__}")
        raise typer.Exit


@app.callback()
def _root(
    version: Annotated[
        bool, typer.Option("--version", callback=_show_version, help="Show the version.")
    ] = False,
) -> None:
    """Detect translationese and rewrite it away without changing what the text says."""


def main() -> None:
    with one_line_errors():
        app(prog_name="untranslate")
