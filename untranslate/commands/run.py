import sys
from pathlib import Path
from typing import Annotated

import typer


def run(
    config: Annotated[Path, typer.Argument(help="A YAML config; see configs/.")],
    out: Annotated[Path | None, typer.Option(help="The run folder. [default: runs/CONFIG-NAME]")] = None,
    stage: Annotated[str | None, typer.Option(help="Run only this stage and what it still needs.")] = None,
    overrides: Annotated[
        list[str] | None,
        typer.Option("--set", metavar="KEY=VALUE", help="Change a setting; may be repeated."),
    ] = None,
    dry_run: Annotated[bool, typer.Option("--dry-run", help="Print the commands and run nothing.")] = False,
    slurm: Annotated[bool, typer.Option("--slurm", help="Submit each stage as a SLURM job.")] = False,
) -> None:
    """Run a config: train a rewriter from originals and translations, or study back-translation."""
    from untranslate.recipes.registry import load_config, plan
    from untranslate.runner import slurm as cluster
    from untranslate.runner.local import as_shell_script, run_stages, stale_stages
    from untranslate.runner.preflight import check_machine, check_stages
    from untranslate.runner.stage import select

    settings = load_config(config, overrides or [])
    cluster.check_selectors(plan(settings), settings.resources)
    stages = select(plan(settings), stage) if stage else plan(settings)
    folder = out or Path("runs") / config.stem
    if dry_run and slurm:
        print(cluster.submission_script(stages, folder, settings))
        return
    if dry_run:
        print(as_shell_script(stages, folder, settings.resources))
        return
    cluster.requeue_when_warned(settings.resources)
    stale = stale_stages(stages, folder)
    to_do = [candidate for candidate in stages if candidate.name in stale]
    if slurm:
        check_stages(to_do, folder)
        cluster.submit(stages, folder, settings)
        return
    check_machine(settings, to_do)
    check_stages(to_do, folder)
    run_stages(stages, folder, settings.resources)
    print(f"Finished. The run is in {folder}", file=sys.stderr)
    if any(finished.name == "report" for finished in stages) and (folder / "report/table.txt").exists():
        print((folder / "report" / "table.txt").read_text(encoding="utf-8"))
    for finished in stages:
        if finished.result:
            print(folder / finished.name / finished.result)
