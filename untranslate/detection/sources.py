"""The files that `detect score` and `detect filter` read, and the model that reads them."""

import sys
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

from untranslate.detection.models import Model, load_model
from untranslate.detection.scoring import Scorer
from untranslate.formats.folders import find_files
from untranslate.formats.opening import open_document
from untranslate.formats.units import Document
from untranslate.rewriting.files import progress_bar


@dataclass(frozen=True)
class Sources:
    """Each field is the option of the same name. No `inputs` means standard input."""

    inputs: list[Path]
    format: str | None
    fields: list[str]
    judge: Path | None
    device: str

    @property
    def is_batch(self) -> bool:
        return len(self.inputs) > 1 or any(path.is_dir() for path in self.inputs)

    @cached_property
    def model(self) -> Model:
        return load_model(self.judge, self.device)

    def files(self, outside: Path | None = None) -> list[Path]:
        return find_files(self.inputs, format=self.format, records=bool(self.fields), outside=outside)

    def open(self, path: Path | None) -> Document:
        return open_document(path, format=self.format, fields=self.fields)

    @contextmanager
    def scorer(self, *, phrases: bool = False) -> Iterator[Scorer]:
        """It shows progress, and warns at the end."""
        with progress_bar(None) as progress:
            scorer = Scorer(self.model, phrases=phrases, progress=progress.update)
            yield scorer
        for warning in scorer.warnings():
            print(f"warning: {warning}", file=sys.stderr)


def show_hints(document: Document) -> None:
    """Once it has been read."""
    for hint in document.hints:
        print(f"note: {hint}", file=sys.stderr)
