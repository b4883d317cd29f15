"""The settings of a run. Defaults are the paper's; docs/configuration.md explains each."""

from pathlib import Path
from typing import Annotated, Literal

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StringConstraints,
    model_validator,
)
from typing_extensions import Self

from untranslate.evaluation.defaults import METRICS
from untranslate.judges.recipe import EncoderRecipe, Pooling


def _existing_file(path: Path) -> Path:
    if not path.is_file():
        raise ValueError(f"{path} does not exist" if not path.exists() else f"{path} is not a file")
    return path


File = Annotated[Path, AfterValidator(_existing_file)]
Positive = Annotated[int, Field(gt=0)]
Count = Annotated[int, Field(ge=0)]
Share = Annotated[float, Field(ge=0, lt=1)]
Weight = Annotated[float, Field(ge=0)]
OptionName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z_-]*$")]
SystemName = Annotated[str, StringConstraints(pattern=r"^(ssnmt|joint|control|phrase)(-[a-z0-9]+)*$")]


class Section(BaseModel):
    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)


class Data(Section):
    folder: Path
    original: File
    translated: File
    mono: File | None = None
    dev_original: File | None = None
    dev_translated: File | None = None
    test_original: File | None = None
    test_translated: File | None = None
    held_out: Annotated[int, Field(ge=2)] = 1000
    bpe_merges: Positive = 10_000
    max_length: Annotated[int, Field(ge=8)] = 512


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

    @model_validator(mode="after")
    def _has_a_batch_size(self) -> Self:
        if not self.max_tokens and not self.batch_size:
            raise ValueError("set max_tokens or batch_size")
        if self.schedule == "linear" and self.warmup >= self.updates:
            raise ValueError("with the linear schedule, warmup must be less than updates")
        return self


class Noise(Section):
    mask_rates: Annotated[list[Share], Field(min_length=1)] = [0.3]
    random_rate: Share = 0.1
    span_length: Annotated[float, Field(gt=0)] = 3.5


class LanguageModel(Section):
    model: Shape = Shape(pre_norm=True)
    pretrain: Training
    finetune: Training


class RoundTrip(Section):
    forward: str | None = None
    backward: str | None = None
    pivot: str = "de"
    original: File | None = None
    translated: File | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        given = [value is not None for value in (self.forward, self.backward, self.original, self.translated)]
        if given not in ([True, True, False, False], [False, False, True, True]):
            raise ValueError(
                "give either the models forward and backward, or the files original and translated"
            )
        return self


class Phrases(Section):
    min_count: Annotated[int, Field(ge=2)] = 20
    min_lean: Weight = 0.3
    budget: Positive = 2500
    screen_model: str = "cross-encoder/nli-deberta-v3-xsmall"
    entailment_model: str = "cross-encoder/nli-deberta-v3-base"
    language_model: str = "openai-community/gpt2"
    min_entailment: Share = 0.98
    max_divergence: float = 2.3
    max_reluctance: float = 2.0


class Synthetic(Section):
    copies: Count = 5000


class Validation(Section):
    bertscore_model: str | None = None
    sentences: Annotated[int, Field(ge=2)] = 500
    min_similarity: Share = 0.5


class System(Training):
    """One rewriter to train."""

    init: str = "dae"
    pairs: Literal["mined", "synthetic"] = "mined"
    dropout: Share = 0.2
    label_smoothing: Share = 0.1
    pair_filter: Literal["mutual", "mutual_or_threshold", "mutual_and_threshold"] = "mutual"
    margin_threshold: float = 1.01
    neighbours: Positive = 20
    max_pairs: Count = 0
    mining_max_length: Count = 0
    epoch_size: Count = 0
    denoising_share: Share = 0.0
    alpha: Annotated[float, Field(ge=0, le=1)] = 0.7
    beta: Weight = 1.0
    gamma: Weight = 1.0
    tau: Annotated[float, Field(gt=0)] = 0.1
    unsupervised_start: Count = 300
    frozen_similarity_encoder: bool = False
    validate_on: Literal["htr", "mtr", "parallel", "synthetic"] = "htr"

    @property
    def needs_round_trips(self) -> bool:
        return self.validate_on in ("mtr", "parallel")


class Generation(Section):
    input: File | None = None
    beam: Positive = 5


class Export(Section):
    system: str | None = None


class EncoderJudge(Section):
    model: str = EncoderRecipe.model
    max_lines: Count = 0
    layers: Count = EncoderRecipe.layers
    epochs: Positive = EncoderRecipe.epochs
    lr: Annotated[float, Field(gt=0)] = EncoderRecipe.lr
    pooling: Pooling = EncoderRecipe.pooling
    warmup: Count = EncoderRecipe.warmup
    batch_size: Positive = EncoderRecipe.batch_size


class Evaluation(Section):
    encoder_judge: EncoderJudge | None = None
    metrics: list[Literal[METRICS]] | None = None  # type: ignore[valid-type]
    bertscore_model: str | None = None
    spacy_model: str | None = None
    entailment_model: str | None = None


class Resources(Section):
    """How the work is done. No result is redone when these change."""

    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: Positive | None = None
    nodes: Positive | None = None
    slurm: dict[str, dict[OptionName, StrictBool | int | str]] = {}
    max_requeues: Count = 50


class RunSettings(Section):
    """What the configs of both recipes hold."""

    format: Literal[1] = 1
    seed: Count = 1
    fp16: bool = False
    workers: Positive | None = None
    resources: Resources = Resources()

    @property
    def needs_gpu(self) -> bool:
        return self.fp16 or self.resources.device == "cuda"

    @model_validator(mode="after")
    def _resources_fit(self) -> Self:
        if (self.workers or 1) % (self.resources.nodes or 1):
            raise ValueError("workers must be a multiple of resources.nodes")
        if self.fp16 and self.resources.device == "cpu":
            raise ValueError("fp16 needs a GPU, but resources.device is cpu")
        return self


class Config(RunSettings):
    recipe: Literal["rewriting"] = "rewriting"
    language: Literal["en", "de"]
    data: Data
    model: Shape = Shape()
    noise: Noise = Noise()
    dae: Training
    lm: LanguageModel
    roundtrip: RoundTrip | None = None
    phrases: Phrases = Phrases()
    synthetic: Synthetic = Synthetic()
    validation: Validation = Validation()
    systems: Annotated[dict[SystemName, System], Field(min_length=1)]
    generate: Generation = Generation()
    export: Export = Export()
    evaluate: Evaluation = Evaluation()

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        problems = []
        earlier = ["dae"]
        for name, system in self.systems.items():
            if system.init not in earlier:
                problems.append(f"systems.{name}.init must be one of {', '.join(earlier)}")
            if system.needs_round_trips and not self.roundtrip:
                problems.append(f"systems.{name}.validate_on: {system.validate_on} needs a roundtrip section")
            if system.validate_on == "synthetic" != system.pairs:
                problems.append(f"systems.{name}.validate_on: synthetic needs pairs: synthetic")
            earlier.append(name)
        if self.export.system and self.export.system not in self.systems:
            problems.append(f"export.system must be one of {', '.join(self.systems)}")
        trainings = {"dae": self.dae, "lm.pretrain": self.lm.pretrain, "lm.finetune": self.lm.finetune}
        trainings |= {f"systems.{name}": system for name, system in self.systems.items()}
        for name, training in trainings.items():
            if training.max_tokens and training.max_tokens < self.data.max_length:
                problems.append(f"{name}.max_tokens is less than data.max_length")
        if problems:
            raise ValueError("; ".join(problems))
        return self
