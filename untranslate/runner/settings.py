"""The types that every recipe's settings are built from, and the settings that all recipes have."""

from enum import Enum
from pathlib import Path
from typing import Annotated, Any, Literal, get_args

from pydantic import (
    AfterValidator,
    BaseModel,
    ConfigDict,
    Field,
    StrictBool,
    StringConstraints,
    ValidationInfo,
    field_validator,
    model_validator,
)
from typing_extensions import Self

FORMAT = 1


class PathKind(Enum):
    """Marks a setting as a path, and says what it is relative to in a config file."""

    DATA_FOLDER = "the config"
    DATA = "data.folder"
    MODEL = "the config, if there is such a folder; else it is a name"


def _existing_file(path: Path) -> Path:
    if not path.is_file():
        raise ValueError(f"{path} does not exist" if not path.exists() else f"{path} is not a file")
    return path


def _existing_folder(path: Path) -> Path:
    if not path.is_dir():
        raise ValueError(f"{path} is not a folder")
    return path


DataFolder = Annotated[Path, PathKind.DATA_FOLDER]
File = Annotated[Path, PathKind.DATA, AfterValidator(_existing_file)]
Folder = Annotated[Path, PathKind.DATA, AfterValidator(_existing_folder)]
Model = Annotated[str, PathKind.MODEL]
Positive = Annotated[int, Field(gt=0)]
Count = Annotated[int, Field(ge=0)]
Share = Annotated[float, Field(ge=0, lt=1)]
Weight = Annotated[float, Field(ge=0)]
OptionName = Annotated[str, StringConstraints(pattern=r"^[a-z][a-z_-]*$")]


class Section(BaseModel):
    """A group of settings. Unknown keys are errors."""

    model_config = ConfigDict(extra="forbid", frozen=True, allow_inf_nan=False)

    @field_validator("*", mode="before")
    @classmethod
    def _only_a_switch_is_true_or_false(cls, value: Any, info: ValidationInfo) -> Any:
        # pydantic would take `updates: yes` for 1.
        annotation = cls.model_fields[str(info.field_name)].annotation
        if isinstance(value, bool) and bool not in (annotation, *get_args(annotation)):
            raise ValueError(f"YAML reads this as {str(value).lower()}; give a number, or text in quotes")
        return value


class Resources(Section):
    """How the work is done. No result is redone when these change."""

    device: Literal["auto", "cpu", "cuda"] = "auto"
    threads: Positive | None = None
    nodes: Positive | None = None
    slurm: dict[str, dict[OptionName, StrictBool | int | str]] = {}
    max_requeues: Count = 50


class RunSettings(Section):
    """What the config of every recipe holds."""

    format: Literal[1] = 1
    seed: Annotated[int, Field(ge=0, lt=2**31)] = 1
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
