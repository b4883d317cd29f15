"""Reads a YAML config with what it extends and the `--set` overrides, and checks it against a recipe."""

import os
import sys
from collections.abc import Callable, Sequence
from difflib import get_close_matches
from pathlib import Path
from typing import Any

from pydantic import ValidationError

from untranslate.errors import UserError
from untranslate.runner.paths import anchor_paths, anchored, path_kind
from untranslate.runner.settings import FORMAT, PathKind, RunSettings, Section
from untranslate.runner.yaml_text import parse_yaml
from untranslate.text.lines import read_raw_lines

_MOST_FILES, _DEEPEST = 100, 20


def read_config(
    path: Path, overrides: Sequence[str], schema_of: Callable[[Any], type[RunSettings]]
) -> RunSettings:
    """`schema_of` gives the settings' class for the value of the key `recipe`, which may be None."""
    top = _located(path)
    settings = _Reader(top.parent).read(top, ())
    changes = _split(overrides)
    schema = schema_of(dict(changes).get("recipe", settings.get("recipe")))
    for key, text in changes:
        settings = _merge(settings, _override(key, text, schema))
    if isinstance(version := settings.get("format"), int) and version > FORMAT:
        raise UserError(f"{path} has format {version}, but this release reads up to {FORMAT}; upgrade it")
    try:
        return schema.model_validate(anchor_paths(settings, schema, top.parent))
    except ValidationError as error:
        raise UserError(f"{path}: " + "; ".join(map(_describe, error.errors()))) from None


def _located(path: Path) -> Path:
    """The first release kept the studies beside the other configs, and their old names still work."""
    study = path.parent / "studies" / path.name
    return Path(os.path.realpath(study if not path.exists() and study.is_file() else path))


class _Reader:
    """Reads a config and those that it extends."""

    def __init__(self, top_folder: Path) -> None:
        self._top_folder, self._files_read = top_folder, 0

    def read(self, path: Path, children: tuple[Path, ...]) -> dict[str, Any]:
        if path in children:
            raise UserError(f"{path} extends itself")
        self._files_read += 1
        if self._files_read > _MOST_FILES:
            raise UserError(f"{children[0]} extends more than {_MOST_FILES} configs")
        settings = parse_yaml("".join(read_raw_lines(path)), str(path))
        if not isinstance(settings, dict):
            raise UserError(f"{path} must hold settings as `key: value` lines")
        self._keep_own_data_folder(settings.get("data"), path.parent)
        parents = settings.pop("extends", None) or []
        inherited: dict[str, Any] = {}
        for parent in parents if isinstance(parents, list) else [parents]:
            parent_path = _located(Path(anchored(str(parent), PathKind.DATA, path.parent)))
            inherited = _merge(inherited, self.read(parent_path, (*children, path)))
        return _merge(inherited, settings)

    def _keep_own_data_folder(self, data: Any, folder: Path) -> None:
        """An inherited `data.folder` that the top config does not have is sought beside its own config."""
        named = data.get("folder") if isinstance(data, dict) else None
        if (
            isinstance(named, str)
            and not Path(anchored(named, PathKind.DATA_FOLDER, self._top_folder)).is_dir()
        ):
            data["folder"] = anchored(named, PathKind.DATA_FOLDER, folder)


def _split(overrides: Sequence[str]) -> list[tuple[str, str]]:
    changes: list[tuple[str, str]] = []
    for override in overrides:
        key, equals, text = override.partition("=")
        if not equals or not key.isprintable() or not all(key.split(".")) or key.count(".") > _DEEPEST:
            raise UserError(f"--set {override!r}: write it as KEY=VALUE, as in dae.updates=500")
        if dict(changes).get(key, text) != text:
            print(f"warning: --set {key} is given twice; the later value wins", file=sys.stderr)
        changes.append((key, text))
    return changes


def _override(key: str, text: str, schema: type[RunSettings]) -> dict[str, Any]:
    """A path is taken as it is typed, from the working directory. All else is YAML."""
    kind = path_kind(schema, key.split("."))
    is_list = text.startswith("[") and text.endswith("]")
    as_typed = kind and text not in ("", "null") and not is_list
    value: Any = text if as_typed else parse_yaml(text, f"--set {key}")
    if kind:
        value = anchored(value, kind, Path.cwd())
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


def _setting_names(section: type[Section]) -> set[str]:
    return set(section.model_fields).union(*map(_setting_names, section.__subclasses__()))


def _describe(error: Any) -> str:
    key = ".".join(str(part) for part in error["loc"] if part != "[key]")
    message = error["msg"].removeprefix("Value error, ")
    if error["type"] == "extra_forbidden":
        known = _setting_names(Section) - {error["loc"][-1]}
        close = get_close_matches(str(error["loc"][-1]).lower(), sorted(known), n=1)
        message = "no such setting" + (f" (did you mean {close[0]}?)" if close else "")
    return " ".join((f"{key}: {message}" if key else message).splitlines())
