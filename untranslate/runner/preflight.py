"""Checks that would otherwise fail a run only after hours of work."""

import os
import shutil
import sys
from importlib.util import find_spec
from pathlib import Path

from untranslate.errors import UserError, missing_model
from untranslate.runner.settings import RunSettings
from untranslate.runner.stage import Stage, work_folder


def check_stages(stages: list[Stage], run: Path) -> None:
    """What holds on any machine that shares this one's files. `stages` are those that will run."""
    _require_libraries(stages)
    _require_room(stages, run)
    for stage in stages:
        for check in stage.checks:
            check()
    for name in sorted({name for stage in stages for name in stage.pretrained}):
        model_config(name)


def check_machine(config: RunSettings, stages: list[Stage]) -> None:
    """Whether this very machine can train as the config asks."""
    if not any(stage.updates for stage in stages):
        return
    if config.resources.nodes and "SLURM_JOB_ID" not in os.environ:
        raise UserError("resources.nodes needs a SLURM job: add --slurm, or leave it out to use this machine")
    local_workers = (config.workers or 1) // (config.resources.nodes or 1)
    if config.needs_gpu or (local_workers > 1 and config.resources.device == "auto"):
        import torch

        gpus = torch.cuda.device_count() if torch.cuda.is_available() else 0
        if config.needs_gpu and not gpus:
            raise UserError("this config needs a GPU (fp16 or resources.device), but PyTorch sees none")
        if 0 < gpus < local_workers:
            raise UserError(
                f"{local_workers} workers need a GPU each, but PyTorch sees {gpus}; "
                "lower workers, or set resources.device to cpu"
            )


def _require_libraries(stages: list[Stage]) -> None:
    if stages and sys.platform == "win32":
        raise UserError("training does not run on Windows itself; use WSL")
    for stage in stages:
        words = [word for command in stage.commands for word in command.arguments]
        if any(word.startswith(("fairseq-", "fairseq_plugins.")) for word in words) and not find_spec(
            "fairseq"
        ):
            raise UserError(
                f"the stage {stage.name} needs fairseq, which is not installed. A full install brings it "
                "on Linux x86-64 with Python 3.11 or 3.12; docs/install.md has the other ways"
            )
        if stage.runs_a_model and not find_spec("torch"):
            raise UserError(
                f"the stage {stage.name} needs PyTorch; install untranslate with its dependencies"
            )


def _require_room(stages: list[Stage], run: Path) -> None:
    # A finished stage keeps its best and its last checkpoint; one at work holds up to two more.
    sizes = [stage.checkpoint_bytes for stage in stages]
    written = (path for stage in stages for path in (run / work_folder(stage.name)).glob("*.pt"))
    needed = 2 * sum(sizes) + 2 * max(sizes, default=0) - sum(path.stat().st_size for path in written)
    free = shutil.disk_usage(next(path for path in (run, *run.absolute().parents) if path.exists())).free
    if free < needed:
        raise UserError(
            f"the disk is full, or will be: the checkpoints need {needed / 1e6:,.0f} MB, and {run} has "
            f"{free / 1e6:,.0f} MB free; make room, or choose another --out"
        )


def model_config(name: str) -> Path:
    """The `config.json` of a Hugging Face model, which shows that the model can be had."""
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    if Path(name).is_dir():
        if not Path(name, "config.json").is_file():
            raise UserError(f"{name} is no Hugging Face model: it has no config.json")
        return Path(name, "config.json")
    try:
        cached = try_to_load_from_cache(name, "config.json")
        return Path(cached if isinstance(cached, str) else hf_hub_download(name, "config.json"))
    except Exception as error:  # The hub's errors share no base class.
        raise missing_model(name, error) from None
