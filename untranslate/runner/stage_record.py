"""The record in each stage's folder of what made it, and the test of whether that still holds."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from pydantic import TypeAdapter, ValidationError

from untranslate.errors import UserError
from untranslate.files import read_versioned, sha256, write_versioned
from untranslate.runner.stage import Stage
from untranslate.runner.training_log import LOG

FORMAT = 2  # 1 had no sizes
RECORD = "stage.json"
# Deleting these to save space does not make a finished stage out of date.
_DISPENSABLE = ("checkpoint_last.pt", LOG, "preprocess.log")
_REASONS_SHOWN = 3


@dataclass
class Record:
    settings: dict[str, Any]
    inputs: dict[str, str]  # SHA-256 of each file read
    commands_done: int = 0
    seconds: float = 0.0
    outputs: list[str] = field(default_factory=list)
    sizes: dict[str, int] = field(default_factory=dict)  # in bytes, of the outputs and the log

    @classmethod
    def expected(cls, stage: Stage, run: Path) -> "Record":
        """What a record of `stage` would say if the stage started now."""
        found = (path for pattern in stage.reads for path in sorted(run.glob(pattern)) if path.is_file())
        files = {str(path.relative_to(run)): path for path in found} | stage.user_files
        return cls(stage.settings, {name: sha256(path) for name, path in files.items()})

    @classmethod
    def load(cls, folder: Path) -> "Record | None":
        """None if the folder has no record."""
        path = folder / RECORD
        if not path.exists():
            return None
        try:
            return TypeAdapter(cls).validate_python(read_versioned(path, FORMAT, "a stage"))
        except ValidationError:
            raise UserError(f"{path} is damaged; delete it to redo the stage") from None

    def save(self, folder: Path) -> None:
        write_versioned(folder / RECORD, FORMAT, asdict(self))

    def note_outputs(self, folder: Path) -> None:
        """Record what the finished stage has left in `folder`."""
        files = [p for p in folder.rglob("[!.]*") if p.is_file() and "tensorboard" not in p.parts[-3:]]
        sizes = {str(path.relative_to(folder)): path.stat().st_size for path in sorted(files)}
        self.outputs = [name for name in sizes if Path(name).name not in _DISPENSABLE]
        self.sizes = {name: size for name, size in sizes.items() if name in (*self.outputs, LOG)}
        self.sizes.pop(RECORD, None)

    def differences(self, now: "Record", folder: Path) -> str:
        """Why the work in `folder`, which this record describes, is out of date. Empty if it is not."""
        reasons = [
            f"{key} changed from {self.settings.get(key)} to {now.settings.get(key)}"
            for key in self.settings | now.settings
            if self.settings.get(key) != now.settings.get(key)
        ]
        reasons += [
            f"{n} changed" for n in self.inputs | now.inputs if self.inputs.get(n) != now.inputs.get(n)
        ]
        reasons += [f"{name} is missing" for name in self.outputs if not (folder / name).exists()]
        more = len(reasons) - _REASONS_SHOWN
        return "; ".join(reasons[:_REASONS_SHOWN]) + (f"; and {more} more" if more > 0 else "")

    def refuse_damage(self, folder: Path) -> None:
        """An error, not a silent redo: that could take days, and a backup may have the file."""
        cut = _cut_files(self, folder) if self.sizes else _cut_files_of_format_1(self, folder)
        if cut:
            remedy = "drop its curves from the report" if cut[0] == LOG else f"redo {folder.name}"
            raise UserError(
                f"{folder / cut[0]} has been cut or changed; restore it, or delete it to {remedy}"
            )


def _cut_files(record: Record, folder: Path) -> list[str]:
    found = {name: (folder / name).stat().st_size for name in record.sizes if (folder / name).is_file()}
    return [name for name, size in found.items() if size < record.sizes[name]]


def _cut_files_of_format_1(record: Record, folder: Path) -> list[str]:
    """No sizes were kept, but later stages noted the digest of what they read."""
    readers = [Record.load(path.parent) for path in sorted(folder.parent.glob(f"*/{RECORD}"))]
    cut = []
    for name in (name for name in record.outputs if (folder / name).is_file()):
        digests = {reader.inputs.get(f"{folder.name}/{name}") for reader in readers if reader} - {None}
        # Only the pile of unlabelled text may be empty.
        emptied = not (folder / name).stat().st_size and ".mono" not in name
        if sha256(folder / name) not in digests if digests else emptied:
            cut.append(name)
    return cut
