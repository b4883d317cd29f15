import json
import os
import sys
from dataclasses import asdict
from importlib.util import find_spec
from pathlib import Path
from typing import Annotated

import typer

from untranslate.commands.options import Device
from untranslate.errors import UserError
from untranslate.mining.settings import MiningSettings, PairFilter


def mine(
    translated: Annotated[Path, typer.Argument(help="One sentence a line. Each gets at most one partner.")],
    original: Annotated[Path, typer.Argument(help="The sentences among which partners are sought.")],
    out: Annotated[
        Path | None, typer.Option("-o", "--output", help="A table of pairs. [default: standard output]")
    ] = None,
    model: Annotated[
        str, typer.Option(help="A run folder, a checkpoint in one, or a Hugging Face encoder.")
    ] = "sentence-transformers/all-MiniLM-L6-v2",
    pair_filter: Annotated[
        PairFilter,
        typer.Option("--filter", help="Which pairs are accepted."),
    ] = MiningSettings.filter,
    threshold: Annotated[
        float, typer.Option(min=0, help="The margin for the threshold filters.")
    ] = MiningSettings.threshold,
    neighbours: Annotated[
        int, typer.Option(min=1, max=1024, help="k of the margin.")
    ] = MiningSettings.neighbours,
    max_pairs: Annotated[
        int, typer.Option(min=0, help="Keep only the best; 0 keeps all.")
    ] = MiningSettings.max_pairs,
    device: Device = "auto",
) -> None:
    """Find the sentences of two files that say nearly the same."""
    from untranslate.outputs import output_file
    from untranslate.runner.stage import command

    settings = MiningSettings(pair_filter, threshold, neighbours, max_pairs)
    checkpoint = Path(model, "dae", "checkpoint_best.pt") if Path(model, "run.json").exists() else Path(model)
    if checkpoint.suffix != ".pt":
        from untranslate.mining.text_files import mine_files, pretrained_encoder

        with output_file(out, inputs=[translated, original, Path(model)]) as table:
            mine_files(translated, original, table, pretrained_encoder(model, device), settings, device)
        return
    if not find_spec("fairseq"):
        raise UserError(f"mining with {model} needs fairseq, which is not installed; see docs/install.md")
    step = command(sys.executable, "-X", "utf8", "-m", "fairseq_plugins.mining.files", out=out).arguments
    values = translated, original, checkpoint, json.dumps(asdict(settings)), device
    # This package never imports fairseq, so the plugin's own program takes over the process.
    os.execv(sys.executable, [*step, "--", *map(str, values)])
