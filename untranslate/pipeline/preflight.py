"""Checks on the machine that would otherwise fail a run only after hours of work."""

from pathlib import Path

from untranslate.errors import UserError, missing_model
from untranslate.pipeline.config import RunSettings
from untranslate.pipeline.stage import Stage


def check_machine(config: RunSettings, stages: list[Stage]) -> None:
    wants_gpu = config.fp16 or config.resources.device == "cuda"
    if wants_gpu and any(stage.updates for stage in stages):
        import torch

        if not torch.cuda.is_available():
            raise UserError("this config needs a GPU (fp16 or resources.device), but PyTorch sees none")
    for name in sorted({name for stage in stages for name in stage.pretrained}):
        _require_model(name)


def _require_model(name: str) -> None:
    from huggingface_hub import hf_hub_download, try_to_load_from_cache

    try:
        if not (Path(name).is_dir() or isinstance(try_to_load_from_cache(name, "config.json"), str)):
            hf_hub_download(name, "config.json")
    except Exception as error:  # The hub's errors share no base class.
        raise missing_model(name, error) from None
