"""The one exception that stands for a user's mistake, and how commands report it."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

PREFIX = "error: "


class UserError(Exception):
    """Bad input or settings. The message names the cause and is fit to show as it is."""


def missing_model(name: str, cause: Exception) -> UserError:
    """The error for a pretrained model that did not load."""
    reason = str(cause).strip().partition("\n")[0]
    if Path(name).is_dir():
        return UserError(f"cannot load the model in {name}: a file is missing or damaged ({reason})")
    return UserError(
        f"cannot load the model {name}: fetch it with `hf download {name}`, "
        f"or name a folder that holds it ({reason})"
    )


@contextmanager
def one_line_errors() -> Iterator[None]:
    """End the process with a message, not a traceback, when the cause lies outside the program."""
    try:
        yield
    except UserError as error:
        sys.exit(f"{PREFIX}{error}")
    except ModuleNotFoundError as error:
        module = (error.name or "untranslate").partition(".")[0]
        if module == "untranslate":
            raise
        sys.exit(f"{PREFIX}this needs the module {module}, which is not installed; see docs/install.md")
    except OSError as error:
        where = f"{error.filename}: " if error.filename else ""
        sys.exit(f"{PREFIX}{where}{error.strerror or error}")
