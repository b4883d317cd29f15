"""Where models lie, and what the folders of every kind share."""

import os
from pathlib import Path
from typing import Any

from untranslate import __version__
from untranslate.files import checksums, read_versioned, write_versioned

Model = str | os.PathLike[str] | None

FORMAT = 1
MANIFEST, CARD = "model.json", "README.md"
EDITOR_KIND = "editor"  # A manifest with no kind is that of a fairseq model.
BUNDLED = {name: Path(__file__).parent.parent / "models" / name for name in ("editor", "phrases")}
_DEFAULT = "editor"


def model_folder(model: Model) -> Path:
    """`model` is a model folder, the run that exported one, or else a bundled model's name."""
    if model is None:
        return BUNDLED[_DEFAULT]
    folder = Path(model).absolute()
    for candidate in (folder, folder / "export" / "model"):
        if (candidate / MANIFEST).exists():
            return candidate
    return BUNDLED.get(os.fspath(model), folder)


def model_stamp(model: Model) -> int:
    """Changes when the model is trained anew in the same place."""
    return max((path.stat().st_mtime_ns for path in model_folder(model).rglob("*")), default=0)


def read_manifest(folder: Path) -> dict[str, Any]:
    return read_versioned(folder / MANIFEST, FORMAT, "a model folder")


def write_manifest(folder: Path, **facts: Any) -> None:
    """The last step in making a folder. The card is left out of the checksums, so that it can be edited."""
    sums = {name: digest for name, digest in checksums(folder).items() if name not in (MANIFEST, CARD)}
    write_versioned(
        folder / MANIFEST, FORMAT, {"made_by": f"untranslate {__version__}", **facts, "checksums": sums}
    )
