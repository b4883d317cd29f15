"""What a stage is, and how its commands are spelt."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from untranslate.errors import UserError
from untranslate.runner.settings import RunSettings


@dataclass(frozen=True)
class Command:
    arguments: list[str]
    stdout: str | None = None  # a file for standard output, in place of the stage's log


@dataclass(frozen=True)
class Stage:
    """Commands that fill the folder `work_folder(name)`, which takes the stage's name when they succeed.

    `settings` and the contents of the files that it reads decide whether a finished stage is still valid.
    """

    name: str
    commands: list[Command]
    settings: dict[str, Any]
    reads: list[str] = field(default_factory=list)  # globs in the run folder, each under an earlier stage
    user_files: dict[str, Path] = field(default_factory=dict)
    updates: int | None = None
    result: str | None = None  # the file in its folder that a user came for
    pretrained: list[str] = field(default_factory=list)  # Hugging Face models that it loads
    can_use_gpu: bool = False  # besides training, which always can
    checkpoint_bytes: int = 0  # the least that one checkpoint takes
    checks: list[Callable[[], None]] = field(default_factory=list)  # run before any stage starts

    @property
    def runs_a_model(self) -> bool:
        return bool(self.updates or self.can_use_gpu)

    def is_called(self, name: str) -> bool:
        """`lm` stands for `lm-pretrain` and `lm-finetune` too."""
        return f"{self.name}-".startswith(f"{name}-")

    @property
    def needs(self) -> set[str]:
        return {pattern.split("/")[0] for pattern in self.reads}


@dataclass(frozen=True)
class Recipe:
    """The class of a config's settings, and the function from those to its stages in running order."""

    settings: type[RunSettings]
    stages: Callable[[Any], list[Stage]]


def select(stages: list[Stage], name: str) -> list[Stage]:
    """The stage `name`, or else all those called `name-...`, with everything that they need."""
    names = [stage.name for stage in stages]
    wanted = {name} if name in names else {stage.name for stage in stages if stage.is_called(name)}
    if not wanted:
        raise UserError(f"there is no stage {name}; this config has {', '.join(names)}")
    for stage in reversed(stages):
        if stage.name in wanted:
            wanted |= stage.needs
    return [stage for stage in stages if stage.name in wanted]


def work_folder(name: str) -> str:
    """Where a stage works until it has succeeded."""
    return f"{name}.partial"


def command(*words: object, stdout: str | None = None, **options: object) -> Command:
    """`lr=0.1` becomes `--lr 0.1`. True gives the bare flag; False and None give nothing."""
    arguments = [str(word) for word in words]
    for name, value in options.items():
        if value is not None and value is not False:
            arguments.append("--" + name.replace("_", "-"))
            if value is not True:
                arguments.append(str(value))
    return Command(arguments, stdout)


def step(module: str, /, *words: object, **options: Any) -> Command:
    """The command that runs `module`, named from `untranslate.recipes` on, which calls `run_step`."""
    return command("python", "-m", f"untranslate.recipes.{module}", *words, **options)


def training_settings(config: RunSettings, *keys: str) -> dict[str, Any]:
    """`settings_of` the keys, and of all else that changes the result of any training."""
    workers = ["workers"] if (config.workers or 1) > 1 else []
    return settings_of(config, "seed", "fp16", *workers, *keys)


def settings_of(config: RunSettings, *keys: str) -> dict[str, Any]:
    """The values under the dotted `keys`, flattened. Files are left out: only their content counts."""
    return {key: value for key, value in _under(config, keys).items() if not isinstance(value, Path)}


def files_of(config: RunSettings, *keys: str) -> dict[str, Path]:
    """The user's files under the dotted `keys`. A folder stands for the files in it."""
    files: dict[str, Path] = {}
    for key, value in _under(config, keys).items():
        if isinstance(value, Path) and key != "data.folder":
            inside = {f"{key}/{path.name}": path for path in sorted(value.glob("*")) if path.is_file()}
            files |= inside if value.is_dir() else {key: value}
    return files


def _under(config: RunSettings, keys: tuple[str, ...]) -> dict[str, Any]:
    flat = _flatten(config.model_dump(exclude_none=True), "")
    return {key: value for key, value in flat.items() if any(f"{key}.".startswith(f"{k}.") for k in keys)}


def _flatten(section: Mapping[str, Any], prefix: str) -> dict[str, Any]:
    flat: dict[str, Any] = {}
    for key, value in section.items():
        if isinstance(value, list) and any(isinstance(item, Path) for item in value):
            value = {str(index): item for index, item in enumerate(value)}
        flat |= _flatten(value, f"{prefix}{key}.") if isinstance(value, dict) else {prefix + key: value}
    return flat
