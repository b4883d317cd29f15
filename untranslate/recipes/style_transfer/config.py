"""The settings of a run. Defaults are the paper's; docs/configuration.md explains each."""

import re
from typing import Annotated, Any, Literal

from pydantic import AfterValidator, Field, field_validator, model_validator
from typing_extensions import Self

from untranslate.errors import UserError
from untranslate.evaluation.defaults import METRICS
from untranslate.judges.recipe import EncoderRecipe, Pooling
from untranslate.mining.settings import MiningSettings, PairFilter
from untranslate.recipes.fairseq_training import Shape, Training
from untranslate.recipes.phrases.config import Phrases, Synthetic
from untranslate.runner.settings import (
    Count,
    DataFolder,
    File,
    Model,
    Positive,
    RunSettings,
    Section,
    Share,
    Weight,
)
from untranslate.text.languages import known_language


def _system_name(name: str) -> str:
    if not re.fullmatch(r"(ssnmt|joint|control|phrase)(-[a-z0-9]+)*", name):
        raise ValueError(
            "a system is named ssnmt, joint, control or phrase, with any suffix, as in joint-small"
        )
    return name


def _language(text: str) -> str:
    try:
        return known_language(text, "language")
    except UserError:
        raise ValueError(f"{text[:40]!r} is not a language code, such as en") from None


SystemName = Annotated[str, AfterValidator(_system_name)]


class Data(Section):
    folder: DataFolder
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


class Noise(Section):
    mask_rates: Annotated[list[Share], Field(min_length=1)] = Field(default=[0.3])
    random_rate: Share = 0.1
    span_length: Annotated[float, Field(gt=0)] = 3.5


class LanguageModel(Section):
    model: Shape = Shape(pre_norm=True)
    pretrain: Training | None = None
    finetune: Training


class RoundTrip(Section):
    forward: Model | None = None
    backward: Model | None = None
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


class Pretrained(Section):
    rewriter: Model
    lm: Model


class GivenPairs(Section):
    edits: File | None = None
    translated: File | None = None
    original: File | None = None

    @model_validator(mode="after")
    def _has_one_source(self) -> Self:
        if not bool(self.translated) == bool(self.original) != bool(self.edits):
            raise ValueError("give either the file edits, or the aligned files translated and original")
        return self


class Validation(Section):
    bertscore_model: Model | None = None
    sentences: Annotated[int, Field(ge=2)] = 500
    batch_size: Positive | None = None
    min_similarity: Share = 0.5


class System(Training):
    """One rewriter to train."""

    init: str = "dae"
    pairs: Literal["mined", "synthetic", "given"] = "mined"
    dropout: Share = 0.2
    label_smoothing: Share = 0.1
    pair_filter: PairFilter = MiningSettings.filter
    margin_threshold: float = MiningSettings.threshold
    neighbours: Positive = MiningSettings.neighbours
    max_pairs: Count = MiningSettings.max_pairs
    mining_max_length: Count = 0
    epoch_size: Count = 0
    denoising_share: Share = 0.0
    alpha: Annotated[float, Field(ge=0, le=1)] = 0.7
    beta: Weight = 1.0
    gamma: Weight = 1.0
    tau: Annotated[float, Field(gt=0)] = 0.1
    unsupervised_start: Count = 300
    patience_in: Literal["validations", "epochs"] | None = None
    frozen_similarity_encoder: bool = False
    validate_on: Literal["htr", "mtr", "parallel", "synthetic", "given"] = "htr"

    @property
    def needs_round_trips(self) -> bool:
        return self.validate_on in ("mtr", "parallel")


class Generation(Section):
    input: File | None = None
    beam: Positive = 5


class Export(Section):
    system: str | None = None


class EncoderJudge(Section):
    model: Model = EncoderRecipe.model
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
    bertscore_model: Model | None = None
    spacy_model: Model | None = None
    entailment_model: Model | None = None


class Config(RunSettings):
    recipe: Literal["rewriting"] = "rewriting"
    language: Annotated[str, AfterValidator(_language)]
    data: Data
    model: Shape = Shape()
    noise: Noise = Noise()
    pretrained: Pretrained | None = None
    dae: Training | None = None
    lm: LanguageModel
    roundtrip: RoundTrip | None = None
    given: GivenPairs | None = None
    phrases: Phrases = Phrases()
    synthetic: Synthetic = Synthetic()
    validation: Validation = Validation()
    systems: Annotated[dict[SystemName, System], Field(min_length=1)]
    generate: Generation = Generation()
    export: Export = Export()
    evaluate: Evaluation = Evaluation()

    @property
    def encoded(self) -> str:
        """The stage whose `text` and `bin` the models read."""
        return "pretrained" if self.pretrained else "prepare"

    @field_validator("systems", mode="before")
    @classmethod
    def _fill_in_likenesses(cls, systems: Any) -> Any:
        """`like: NAME` takes an earlier system's settings. Unlike a YAML alias, it reaches across files."""
        if not isinstance(systems, dict):
            return systems
        filled: dict[str, Any] = {}
        for name, system in systems.items():
            if isinstance(system, dict) and "like" in system:
                if not isinstance(model := filled.get(str(system["like"])), dict):
                    raise ValueError(f"{name}.like must name an earlier system")
                system = model | {key: value for key, value in system.items() if key != "like"}
            filled[name] = system
        return filled

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        problems = self._problems_of_the_start()
        earlier = ["dae"]
        for name, system in self.systems.items():
            if system.init not in earlier:
                problems.append(f"systems.{name}.init must be one of {', '.join(earlier)}")
            if system.needs_round_trips and not self.roundtrip:
                problems.append(f"systems.{name}.validate_on: {system.validate_on} needs a roundtrip section")
            if (kind := system.validate_on) in ("synthetic", "given") and kind != system.pairs:
                problems.append(f"systems.{name}.validate_on: {kind} needs pairs: {kind}")
            if system.pairs == "given" and not self.given:
                problems.append(f"systems.{name}.pairs: given needs a given section")
            earlier.append(name)
        if self.export.system and self.export.system not in self.systems:
            problems.append(f"export.system must be one of {', '.join(self.systems)}")
        trainings = {"dae": self.dae, "lm.pretrain": self.lm.pretrain, "lm.finetune": self.lm.finetune}
        trainings |= {f"systems.{name}": system for name, system in self.systems.items()}
        for name, training in trainings.items():
            if training and training.max_tokens and training.max_tokens < self.data.max_length:
                problems.append(f"{name}.max_tokens is less than data.max_length")
        if problems:
            raise ValueError("; ".join(problems))
        return self

    def _problems_of_the_start(self) -> list[str]:
        from_scratch = {"dae": self.dae, "lm.pretrain": self.lm.pretrain}
        if not self.pretrained:
            return [f"{key}: Field required" for key, value in from_scratch.items() if not value]
        synthetic = any(system.pairs == "synthetic" for system in self.systems.values())
        unfit = from_scratch | {"export.system": self.export.system, "pairs: synthetic": synthetic}
        return [f"{key} cannot go with a pretrained start" for key, value in unfit.items() if value]
