"""The settings of a model and its training, spelt as flags of `fairseq-train`."""

from pathlib import Path
from typing import Annotated, Any, Literal

from pydantic import Field, model_validator
from typing_extensions import Self

from untranslate.runner.settings import Count, Positive, RunSettings, Section, Share, Weight
from untranslate.runner.stage import Command, command, work_folder

USER_DIR = Path(__file__).resolve().parents[2] / "fairseq_plugins"


class Shape(Section):
    layers: Positive = 6
    width: Positive = 512
    ffn: Positive = 2048
    heads: Positive = 8
    pre_norm: bool = False

    @model_validator(mode="after")
    def _heads_divide_width(self) -> Self:
        if self.width % self.heads:
            raise ValueError(f"width {self.width} is not a multiple of heads {self.heads}")
        return self


class Training(Section):
    updates: Positive
    lr: Annotated[float, Field(gt=0)] = 3e-4
    warmup: Positive = 300
    schedule: Literal["inverse_sqrt", "linear"] = "inverse_sqrt"
    max_tokens: Positive | None = None
    batch_size: Positive | None = None
    accumulate: Positive = 1
    dropout: Share = 0.1
    max_epochs: Count = 0
    save_every: Positive = 1000
    patience: Count = 0
    weight_decay: Weight | None = None

    @model_validator(mode="after")
    def _has_a_batch_size(self) -> Self:
        if not self.max_tokens and not self.batch_size:
            raise ValueError("set max_tokens or batch_size")
        if self.schedule == "linear" and self.warmup >= self.updates:
            raise ValueError("with the linear schedule, warmup must be less than updates")
        return self


def train_command(
    config: RunSettings,
    stage: str,
    data: str,
    training: Training,
    beta2: float,
    /,
    clip_norm: float = 1.0,
    **options: Any,
) -> Command:
    """The `fairseq-train` that fills the folder of `stage`, with a launcher for several workers."""
    linear = training.schedule == "linear"
    return command(
        *_launcher(config),
        "fairseq-train",
        data,
        user_dir=USER_DIR,
        **options,
        optimizer="adam",
        adam_betas=f"(0.9,{beta2})",
        clip_norm=clip_norm,
        weight_decay=training.weight_decay,
        lr=training.lr,
        lr_scheduler="polynomial_decay" if linear else "inverse_sqrt",
        total_num_update=training.updates if linear else None,
        warmup_updates=training.warmup,
        dropout=training.dropout,
        max_tokens=training.max_tokens,
        batch_size=training.batch_size,
        update_freq=training.accumulate,
        max_update=training.updates,
        max_epoch=training.max_epochs or None,
        patience=training.patience or None,
        save_dir=work_folder(stage),
        save_interval_updates=training.save_every,
        keep_interval_updates=1,
        no_epoch_checkpoints=True,
        seed=config.seed,
        fp16=config.fp16,
        cpu=config.resources.device == "cpu",
        **_distribution(config),
        num_workers=0,
        log_format="json",
        log_interval=20,
        tensorboard_logdir=f"{work_folder(stage)}/tensorboard",
    )


def _launcher(config: RunSettings) -> list[str]:
    workers, nodes = config.workers or 1, config.resources.nodes
    if workers == 1:
        return []
    worker = ["python", "-m", "untranslate.runner.worker"]
    if nodes:
        cpus = [f"--cpus-per-task={config.resources.threads}"] if config.resources.threads else []
        return ["srun", f"--nodes={nodes}", f"--ntasks={workers}", *cpus, "--kill-on-bad-exit", *worker]
    return [
        "torchrun",
        "--standalone",
        "--local-addr=127.0.0.1",
        f"--nproc-per-node={workers}",
        "--no-python",
        *worker,
    ]


def _distribution(config: RunSettings) -> dict[str, Any]:
    if (config.workers or 1) == 1:
        return {"distributed_world_size": 1}
    return {
        "distributed_world_size": config.workers,
        "distributed_init_method": "env://",
        "distributed_no_spawn": True,
        # With `auto`, each worker decides once it sees its node.
        "distributed_backend": "nccl" if config.needs_gpu else {"cpu": "gloo"}.get(config.resources.device),
        # The joint loss calls parts of the model several times in an update, which PyTorch's DDP forbids.
        "ddp_backend": "legacy_ddp",
        "load_checkpoint_on_all_dp_ranks": True,
    }


def shape_flags(shape: Shape, *parts: str) -> dict[str, Any]:
    """The flags that give `shape` to each of `parts`, which are `encoder` and `decoder`."""
    values = {
        "layers": shape.layers,
        "embed_dim": shape.width,
        "ffn_embed_dim": shape.ffn,
        "attention_heads": shape.heads,
        "normalize_before": shape.pre_norm,
    }
    return {f"{part}_{name}": value for part in parts for name, value in values.items()}


def checkpoint_bytes(shape: Shape, vocabulary: int, *, encoder: bool = True) -> int:
    """Each weight takes 4 bytes, and Adam's two moments 8 more. Biases and positions are left out."""
    layer = 4 * shape.width**2 + 2 * shape.width * shape.ffn
    # Beside an encoder's layer, a decoder's attends to it as well.
    layers = shape.layers * (2 * layer + 4 * shape.width**2 if encoder else layer)
    return 12 * (layers + vocabulary * shape.width)
