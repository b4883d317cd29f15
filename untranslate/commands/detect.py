from pathlib import Path
from typing import Annotated, Literal

import typer

from untranslate.commands.document_options import Fields, Format
from untranslate.commands.options import AsJson, Device, file_or_stream
from untranslate.errors import UserError
from untranslate.judges.recipe import EncoderRecipe, Pooling

app = typer.Typer(no_args_is_help=True, help="Tell translations from originals.")

Inputs = Annotated[
    list[Path] | None,
    typer.Argument(metavar="[INPUT]...", help="Files or folders.  [default: standard input]"),
]
JudgeFolder = Annotated[
    Path | None,
    typer.Option(
        help="A folder made by `untranslate detect train`.  [default: the bundled English detector]"
    ),
]


@app.command()
def train(
    original: Annotated[Path, typer.Option(help="Originals, one sentence a line.")],
    translated: Annotated[Path, typer.Option(help="Translations into the same language.")],
    out: Annotated[Path, typer.Option("--out", "-o", help="The folder to save the judge in.")],
    kind: Literal["linear", "encoder"] = "linear",
    dev_original: Annotated[
        Path | None, typer.Option(help="Without dev files, some lines are held out.")
    ] = None,
    dev_translated: Path | None = None,
    max_lines: Annotated[int, typer.Option(min=0, help="Train on this many lines a side; 0 for all.")] = 0,
    model: Annotated[
        str, typer.Option(help="Encoder: a Hugging Face name or a folder.")
    ] = EncoderRecipe.model,
    layers: Annotated[
        int, typer.Option(min=0, help="Encoder: layers to keep; 0 for all.")
    ] = EncoderRecipe.layers,
    epochs: Annotated[int, typer.Option(min=1, help="Encoder.")] = EncoderRecipe.epochs,
    lr: Annotated[float, typer.Option(min=0, help="Encoder.")] = EncoderRecipe.lr,
    pooling: Annotated[
        Pooling, typer.Option(help="Encoder: what the classifier reads.")
    ] = EncoderRecipe.pooling,
    warmup: Annotated[int, typer.Option(min=0, help="Encoder.")] = EncoderRecipe.warmup,
    batch_size: Annotated[int, typer.Option(min=1, help="Encoder.")] = EncoderRecipe.batch_size,
    seed: Annotated[int, typer.Option(min=0)] = 1,
    device: Device = "auto",
) -> None:
    """Train a judge from a file of originals and a file of translations."""
    from untranslate.judges.training import train_judge

    if (dev_original is None) != (dev_translated is None):
        raise UserError("give both --dev-original and --dev-translated, or neither")
    recipe = EncoderRecipe(
        model=model,
        layers=layers,
        epochs=epochs,
        lr=lr,
        pooling=pooling,
        warmup=warmup,
        batch_size=batch_size,
    )
    if kind == "linear" and recipe != EncoderRecipe():
        raise UserError("options for the encoder need --kind encoder")
    facts = train_judge(
        (original, translated),
        (dev_original, dev_translated) if dev_original and dev_translated else None,
        out,
        encoder=recipe if kind == "encoder" else None,
        max_lines=max_lines,
        device=device,
        seed=seed,
    )
    print(f"{facts['lines_per_side']:,} lines a side, dev accuracy {facts['dev_accuracy']:.1%}")


@app.command()
def score(
    inputs: Inputs = None,
    judge: JudgeFolder = None,
    format: Format = None,
    fields: Fields = None,
    group: Annotated[
        str | None, typer.Option(metavar="PATH", help="Sum up the records by the values of this field too.")
    ] = None,
    summary: Annotated[bool, typer.Option("--summary", help="Print only the summary.")] = False,
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """Print for each line, row or paragraph the probability that it is a translation, and sum them up."""
    from untranslate.detection.listing import score_files
    from untranslate.detection.sources import Sources

    sources = Sources(_named(inputs), format, fields or [], judge, device)
    score_files(sources, group=group, summary_only=summary, as_json=as_json)


@app.command("filter")
def filter_rows(
    below: Annotated[float, typer.Option(metavar="P", help="Keep the rows whose probability is lower.")],
    inputs: Inputs = None,
    output: Annotated[
        Path | None,
        typer.Option(
            "--output", "-o", help="A file, or for several inputs a folder.  [default: standard output]"
        ),
    ] = None,
    judge: JudgeFolder = None,
    format: Format = None,
    fields: Fields = None,
    device: Device = "auto",
) -> None:
    """Copy the lines or rows that read as original, and drop the others."""
    from untranslate.detection.filtering import filter_files
    from untranslate.detection.sources import Sources

    filter_files(Sources(_named(inputs), format, fields or [], judge, device), file_or_stream(output), below)


def _named(inputs: list[Path] | None) -> list[Path]:
    files = [path for path in inputs or [] if file_or_stream(path)]
    if inputs and len(inputs) > max(len(files), 1):
        raise UserError("standard input cannot be one of several inputs")
    return files
