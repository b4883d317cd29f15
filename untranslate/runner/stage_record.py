"""The record in each stage's folder of what made it, and the test of whether that still holds."""

from dataclasses import asdict, dataclass, field
from pathlib import Path
from typing import Any

from untranslate.files import read_versioned, sha256, write_versioned
from untranslate.runner.stage import Stage

FORMAT = 1
RECORD = "stage.json"
_REASONS_SHOWN = 3


@dataclass
class Record:
    settings: dict[str, Any]
    inputs: dict[str, str]  # SHA-256 of each file read
    commands_done: int = 0
    seconds: float = 0.0
    outputs: list[str] = field(default_factory=list)

    @classmethod
    def expected(cls, stage: Stage, run: Path) -> "Record":
        found = (path for pattern in stage.reads for path in sorted(run.glob(pattern)) if path.is_file())
        files = {str(path.relative_to(run)): path for path in found} | stage.user_files
        return cls(stage.settings, {name: sha256(path) for name, path in files.items()})

    @classmethod
    def load(cls, folder: Path) -> "Record | None":
        return (
            cls(**read_versioned(folder / RECORD, FORMAT, "a stage")) if (folder / RECORD).exists() else None
        )

    def save(self, folder: Path) -> None:
        write_versioned(folder / RECORD, FORMAT, asdict(self))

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
