import json
import os
import sys
from dataclasses import asdict
from pathlib import Path
from typing import Annotated

import typer

from untranslate.commands.options import Device, file_or_stream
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
    from untranslate.files import refuse_overwriting
    from untranslate.runner.stage import command

    out = file_or_stream(out)
    refuse_overwriting(out, [translated, original])
    settings = MiningSettings(pair_filter, threshold, neighbours, max_pairs)
    checkpoint = Path(model, "dae", "checkpoint_best.pt") if Path(model, "run.json").exists() else Path(model)
    if checkpoint.suffix != ".pt":
        from untranslate.mining.text_files import mine_files, pretrained_encoder

        mine_files(translated, original, out, pretrained_encoder(model, device), settings, device)
        return
    step = command(sys.executable, "-X", "utf8", "-m", "fairseq_plugins.mining.files", out=out).arguments
    values = translated, original, checkpoint, json.dumps(asdict(settings)), device
    # This package never imports fairseq, so the plugin's own program takes over the process.
    os.execv(sys.executable, [*step, "--", *map(str, values)])
