import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from untranslate.commands.options import AsJson, Device, file_or_stream
from untranslate.errors import UserError
from untranslate.judges.recipe import EncoderRecipe, Pooling

app = typer.Typer(no_args_is_help=True, help="Train and use judges that tell translations from originals.")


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
    judge: Annotated[Path, typer.Option(help="A folder made by `untranslate detect train`.")],
    source: Annotated[
        Path | None, typer.Argument(metavar="[INPUT]", help="[default: standard input]")
    ] = None,
    as_json: AsJson = False,
    device: Device = "auto",
) -> None:
    """Print for each line the probability that it is a translation, and sum up the file."""
    from untranslate.judges.folder import load_judge
    from untranslate.judges.scoring import CorpusScorer
    from untranslate.text.lines import read_lines
    from untranslate.text.tables import tsv_row

    scorer = CorpusScorer(load_judge(judge, device))
    scores = scorer.score(read_lines(file_or_stream(source)))
    if as_json:
        lines = [{"probability": line.probability, "phrases": line.phrases} for line in scores]
        print(json.dumps(scorer.summary() | {"scores": lines}, ensure_ascii=False))
        return
    for text, probability, phrases in scores:
        sys.stdout.write(
            "\n" if probability is None else tsv_row(f"{probability:.3f}", " | ".join(phrases), text)
        )
    summary = scorer.summary()
    if not summary["lines"]:
        raise UserError("the input holds no text")
    print(
        f"{summary['flagged']:.1%} of {summary['lines']:,} lines read as translated "
        f"(mean probability {summary['mean_probability']:.3f})",
        file=sys.stderr,
    )
    if summary["phrases"]:
        print("What gives the text away: " + " | ".join(summary["phrases"]), file=sys.stderr)
