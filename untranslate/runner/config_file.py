"""Reads a YAML config with what it extends and the `--set` overrides, and reports all its errors at once."""

from collections.abc import Iterator, Sequence
from difflib import get_close_matches
from fnmatch import fnmatchcase
from pathlib import Path
from typing import Any

import yaml
from pydantic import ValidationError

from untranslate.errors import UserError
from untranslate.recipes.backtranslation.config import Study
from untranslate.recipes.style_transfer import config as schema
from untranslate.text.lines import read_raw_lines

_RECIPES: dict[str, type[schema.Config | Study]] = {"rewriting": schema.Config, "backtranslation": Study}
_FILE_KEYS = (
    *(f"data.{split}{side}" for split in ("", "dev_", "test_") for side in ("original", "translated")),
    "data.mono",
    "roundtrip.original",
    "roundtrip.translated",
    "generate.input",
    *(
        f"data.{split}.{part}"
        for split in ("train", "dev", "tests.*")
        for part in ("source", "target", "origins")
    ),
    "data.mono_top_up",
    "data.judge",
)
_MODEL_KEYS = (
    "roundtrip.forward",
    "roundtrip.backward",
    "validation.bertscore_model",
    *(f"evaluate.{kind}_model" for kind in ("bertscore", "spacy", "entailment")),
    "evaluate.encoder_judge.model",
)


class _Loader(yaml.SafeLoader):
    def construct_yaml_int(self, node: yaml.ScalarNode) -> Any:
        # YAML reads a time limit such as 12:00:00 as a number in base 60.
        return node.value if ":" in node.value else super().construct_yaml_int(node)


_Loader.add_constructor("tag:yaml.org,2002:int", _Loader.construct_yaml_int)


def load_config(path: Path, overrides: Sequence[str] = ()) -> schema.Config | Study:
    settings = _read_with_parents(path.resolve(), ())
    for override in overrides:
        settings = _merge(settings, _parse_override(override))
    _anchor_paths(settings, path.resolve().parent)
    recipe = _RECIPES.get(str(settings.get("recipe", "rewriting")))
    if not recipe:
        raise UserError(f"{path}: recipe must be one of {', '.join(_RECIPES)}")
    try:
        return recipe.model_validate(settings)
    except ValidationError as error:
        raise UserError(f"{path}: " + "; ".join(map(_describe, error.errors()))) from None


def _read_with_parents(path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
    if path in children:
        raise UserError(f"{path} extends itself")
    settings = _parse_yaml("".join(read_raw_lines(path)), str(path))
    if not isinstance(settings, dict):
        raise UserError(f"{path} must hold settings as `key: value` lines")
    parents = settings.pop("extends", None) or []
    inherited: dict[str, Any] = {}
    for parent in parents if isinstance(parents, list) else [parents]:
        inherited = _merge(
            inherited, _read_with_parents((path.parent / str(parent)).resolve(), (*children, path))
        )
    return _merge(inherited, settings)


def _parse_yaml(text: str, name: str) -> Any:
    try:
        return yaml.load(text, _Loader)
    except yaml.YAMLError as error:
        mark = getattr(error, "problem_mark", None)
        where = f", line {mark.line + 1}" if mark else ""
        raise UserError(f"{name}{where}: not valid YAML: {getattr(error, 'problem', error)}") from None


def _parse_override(override: str) -> dict[str, Any]:
    key, equals, text = override.partition("=")
    if not equals or not key:
        raise UserError(f"--set {override}: write it as KEY=VALUE")
    value: Any
    if (_names_a_file(key) or key == "data.folder") and text not in ("", "null"):
        value = str(Path(text).expanduser().absolute())
    elif key in _MODEL_KEYS and text and Path(text).is_dir():
        value = str(Path(text).absolute())
    else:
        value = _parse_yaml(text, f"--set {key}")
    for part in reversed(key.split(".")):
        value = {part: value}
    return dict(value)


def _merge(base: dict[str, Any], changes: dict[str, Any]) -> dict[str, Any]:
    """A null removes the key, which brings back its default or drops a system."""
    merged = dict(base)
    for key, value in changes.items():
        if value is None:
            merged.pop(key, None)
        elif isinstance(value, dict):
            merged[key] = _merge(merged[key] if isinstance(merged.get(key), dict) else {}, value)
        else:
            merged[key] = value
    return merged


def _anchor_paths(settings: dict[str, Any], config_folder: Path) -> None:
    """Make paths absolute, since commands run inside the run folder."""
    data = settings.get("data")
    if not isinstance(data, dict):
        return
    data["folder"] = folder = (config_folder / Path(str(data.get("folder", "."))).expanduser()).resolve()
    for dotted, section, key in _texts(settings, ""):
        if _names_a_file(dotted):
            section[key] = folder / Path(section[key]).expanduser()
        elif dotted in _MODEL_KEYS and (config_folder / section[key]).is_dir():
            section[key] = str((config_folder / section[key]).resolve())


def _names_a_file(key: str) -> bool:
    return any(fnmatchcase(key, pattern) for pattern in _FILE_KEYS)


def _texts(section: dict[str, Any], prefix: str) -> Iterator[tuple[str, dict[str, Any], str]]:
    """Each setting that is a string: its dotted name, its section and its key there."""
    for key, value in section.items():
        if isinstance(value, dict):
            yield from _texts(value, f"{prefix}{key}.")
        elif isinstance(value, str):
            yield f"{prefix}{key}", section, key


def _setting_names(section: type[schema.Section]) -> set[str]:
    return set(section.model_fields).union(*map(_setting_names, section.__subclasses__()))


def _describe(error: Any) -> str:
    key = ".".join(str(part) for part in error["loc"] if part != "[key]")
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        known = _setting_names(schema.Section) - {error["loc"][-1]}
        close = get_close_matches(str(error["loc"][-1]).lower(), sorted(known), n=1)
        message = "no such setting" + (f" (did you mean {close[0]}?)" if close else "")
    elif error["type"] == "string_pattern_mismatch" and "ssnmt" in error["ctx"]["pattern"]:
        message = "a system is named ssnmt, joint, control or phrase, with any suffix, as in joint-small"
    return f"{key}: {message}" if key else message
