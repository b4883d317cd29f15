"""The recipes that a config can name. Each is a folder whose `stages.py` defines RECIPE."""

from collections.abc import Sequence
from importlib import import_module
from pathlib import Path
from typing import Any

from untranslate.errors import UserError
from untranslate.runner.config_file import read_config
from untranslate.runner.stage import Recipe, Stage

# From the value of a config's `recipe` to its folder. The first is the default.
FOLDERS = {
    "rewriting": "style_transfer",
    "backtranslation": "backtranslation",
    "editor": "editor",
}


def load_config(path: Path, overrides: Sequence[str] = ()) -> Any:
    """The checked settings in a config file, as an instance of its recipe's class."""
    return read_config(path, overrides, lambda name: recipe_named(name).settings)


def plan(config: Any) -> list[Stage]:
    """The stages of a config, in an order in which they can run."""
    return recipe_named(config.recipe).stages(config)


def recipe_named(name: Any) -> Recipe:
    """The recipe for the value of a config's `recipe`, which may be None."""
    folder = FOLDERS.get(str(name or next(iter(FOLDERS))))
    if not folder:
        raise UserError(f"recipe must be one of {', '.join(FOLDERS)}, not {name!r}")
    return import_module(f"untranslate.recipes.{folder}.stages").RECIPE
