"""Makes the paths in a config absolute, since commands run in the run folder. Types say which are paths."""

import os
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any, get_args, get_origin

from pydantic import BaseModel

from untranslate.errors import UserError
from untranslate.runner.settings import PathKind


def path_kind(annotation: Any, keys: Sequence[Any]) -> PathKind | None:
    """The kind of path that the setting at `keys` is, within a section of the type `annotation`."""
    return next(_kinds(annotation, keys), None)


def _kinds(annotation: Any, keys: Sequence[Any]) -> Iterator[PathKind]:
    if isinstance(annotation, PathKind):
        yield from [] if keys else [annotation]
    elif get_origin(annotation) is dict:
        yield from _kinds(get_args(annotation)[1], keys[1:]) if keys else []
    elif get_origin(annotation):  # Annotated, a union or a list
        for part in get_args(annotation):
            yield from _kinds(part, keys)
    elif keys and (field := getattr(annotation, "model_fields", {}).get(keys[0])):
        for part in (field.annotation, *field.metadata):
            yield from _kinds(part, keys[1:])


def anchored(value: Any, kind: PathKind, folder: Path) -> Any:
    """`value` as seen from `folder`. What is no path is left for validation to name."""
    if isinstance(value, list):
        return [anchored(item, kind, folder) for item in value]
    if not isinstance(value, str) or not value:
        return value
    if not value.isprintable():
        raise UserError(f"the path {value!r} holds a control character")
    # Unlike Path's methods, these accept an unknown ~user and a loop of links, which then do not exist.
    path = os.path.join(folder, os.path.expanduser(value))  # noqa: PTH111, PTH118
    if kind is PathKind.DATA:
        return str(Path(path))
    return os.path.realpath(path) if kind is PathKind.DATA_FOLDER or os.path.isdir(path) else value  # noqa: PTH112


def anchor_paths(settings: dict[str, Any], schema: type[BaseModel], config_folder: Path) -> dict[str, Any]:
    """`settings` with files taken from `data.folder`, and that folder and models from the config's."""
    data, data_folder = settings.get("data"), config_folder
    if isinstance(data, dict) and path_kind(schema, ("data", "folder")):
        named = anchored(data.get("folder") or ".", PathKind.DATA_FOLDER, config_folder)
        settings, data_folder = settings | {"data": data | {"folder": named}}, Path(str(named))

    def visit(value: Any, keys: tuple[Any, ...]) -> Any:
        if isinstance(value, dict):
            return {key: visit(inner, (*keys, key)) for key, inner in value.items()}
        kind = path_kind(schema, keys)
        return (
            anchored(value, kind, data_folder if kind is PathKind.DATA else config_folder) if kind else value
        )

    return dict(visit(settings, ()))
