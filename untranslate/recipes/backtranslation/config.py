"""The settings of a back-translation study. Defaults are the paper's; see docs/backtranslation.md."""

from typing import Annotated, Literal

from pydantic import Field, StringConstraints, model_validator
from typing_extensions import Self

from untranslate.recipes.fairseq_training import Shape, Training
from untranslate.runner.settings import (
    Count,
    DataFolder,
    File,
    Folder,
    Positive,
    RunSettings,
    Section,
    Share,
    Weight,
)

DEV = "dev"
Language = Annotated[str, StringConstraints(pattern=r"^[a-z]{2,3}$")]
Name = Annotated[str, StringConstraints(pattern=r"^[a-z0-9]+(-[a-z0-9]+)*$")]


def seed_suffix(seed: int) -> str:
    """What follows a system's name in the stages that repeat it with another seed."""
    return f"-seed{seed}"


class Parallel(Section):
    source: File
    target: File
    origins: File | None = None


class StudyData(Section):
    folder: DataFolder
    train: Parallel
    dev: Parallel
    tests: Annotated[dict[Name, Parallel], Field(min_length=1)]
    mono: File | None = None
    mono_top_up: File | None = None
    judge: Folder | None = None
    pairs: Count = 0
    mono_lines: Count = 0
    max_words: Count = 0
    max_test_words: Count = 0
    bpe_merges: Positive = 32_000
    max_length: Annotated[int, Field(ge=8, le=1000)] = 150


class TranslationModel(Shape):
    tied_output: bool = False


class TranslationTraining(Training):
    warmup: Positive = 16_000
    label_smoothing: Share = 0.1


class Search(Section):
    beam: Positive = 12
    length_penalty: Weight = 1.0


class BackTranslation(Search):
    shards: Annotated[int, Field(gt=0, le=999)] = 1


class TranslationSystem(Section):
    backtranslations: Count | Literal["all"] = 0
    tag_synthetic: bool = False
    tag_translated: bool = False
    updates: Positive | None = None

    @property
    def knows_tag(self) -> bool:
        return self.tag_synthetic or self.tag_translated


class Study(RunSettings):
    recipe: Literal["backtranslation"]
    source: Language
    target: Language
    data: StudyData
    model: TranslationModel = TranslationModel()
    training: TranslationTraining
    backtranslate: BackTranslation = BackTranslation()
    systems: Annotated[dict[Name, TranslationSystem], Field(min_length=1)]
    generate: Search = Search()
    more_seeds: list[Count] = Field(default=[])

    @property
    def scored_sets(self) -> dict[str, Parallel]:
        return {DEV: self.data.dev, **self.data.tests}

    @model_validator(mode="after")
    def _sections_agree(self) -> Self:
        data, training, problems = self.data, self.training, []
        if self.source == self.target:
            problems.append("source and target must be two languages")
        if len({self.seed, *self.more_seeds}) <= len(self.more_seeds):
            problems.append("more_seeds must differ from each other and from seed")
        if DEV in data.tests:
            problems.append(f"data.tests.{DEV}: that name belongs to the validation set")
        if data.mono_top_up and not data.mono_lines:
            problems.append("data.mono_top_up needs data.mono_lines, the size to top up to")
        if training.max_tokens and training.max_tokens <= data.max_length:
            problems.append("training.max_tokens must be more than data.max_length")
        for name, system in self.systems.items():
            problems += [f"systems.{name}{problem}" for problem in self._problems_of(name, system)]
        if problems:
            raise ValueError("; ".join(problems))
        return self

    def _problems_of(self, name: str, system: TranslationSystem) -> list[str]:
        data, amount = self.data, system.backtranslations
        too_many = isinstance(amount, int) and 0 < data.mono_lines < amount
        too_short = self.training.schedule == "linear" and 0 < (system.updates or 0) <= self.training.warmup
        checks = {
            ": that name belongs to a row of the report": name == "selection",
            ": that name belongs to a repeat": any(name.endswith(seed_suffix(s)) for s in self.more_seeds),
            ".backtranslations needs data.mono": amount and not data.mono,
            ".backtranslations is more than data.mono_lines": too_many,
            ".tag_synthetic needs backtranslations": system.tag_synthetic and not amount,
            ".tag_translated needs data.train.origins or data.judge": system.tag_translated
            and not (data.train.origins or data.judge),
            ".updates must be more than training.warmup": too_short,
        }
        return [problem for problem, found in checks.items() if found]
