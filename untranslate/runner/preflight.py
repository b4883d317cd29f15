"""Checks on the machine that would otherwise fail a run only after hours of work."""

import os
from pathlib import Path

from untranslate.errors import UserError, missing_model
from untranslate.runner.settings import RunSettings
from untranslate.runner.stage import Stage


def check_machine(config: RunSettings, stages: list[Stage]) -> None:
    """`stages` are those that will run here."""
    trains = any(stage.updates for stage in stages)
    if trains and config.resources.nodes and "SLURM_JOB_ID" not in os.environ:
        raise UserError("resources.nodes needs a SLURM job: add --slurm, or leave it out to use this machine")
    if trains and config.needs_gpu:
        import torch

        if not torch.cuda.is_available():
            raise UserError("this config needs a GPU (fp16 or resources.device), but PyTorch sees none")
        local_workers = (config.workers or 1) // (config.resources.nodes or 1)
        if local_workers > torch.cuda.device_count():
            raise UserError(
                f"{local_workers} workers need a GPU each, but PyTorch sees {torch.cuda.device_count()}"
            )
    check_models(stages)


def check_models(stages: list[Stage]) -> None:
    for name in sorted({name for stage in stages for name in stage.pretrained}):
        _require_model(name)
    for stage in stages:
        for check in stage.checks:
            check()


def _require_model(name: str) -> None:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        if not (Path(name).is_dir() or isinstance(try_to_load_from_cache(name, "config.json"), str)):
            hf_hub_download(name, "config.json")
    except Exception as error:  # The hub's errors share no base class.
        raise missing_model(name, error) from None
