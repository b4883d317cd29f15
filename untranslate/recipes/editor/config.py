"""The settings of the editor's recipe. docs/editor.md explains each."""

from typing import Annotated, Literal

from pydantic import AfterValidator, Field, model_validator
from typing_extensions import Self

from untranslate.runner.settings import Count, DataFolder, File, Model, Positive, RunSettings, Section
from untranslate.text.languages import known_language


class EditorData(Section):
    folder: DataFolder
    edits: File
    original: File | None = None
    labels: File | None = None
    editor_labels: File | None = None
    sentences: list[File] = Field(default_factory=list)


class Tuning(Section):
    start: Model
    passes: Positive = 2
    lr: Annotated[float, Field(gt=0)] = 5e-4
    batch_size: Positive = 16
    rank: Positive = 16


class EditorTuning(Tuning):
    start: Model = "facebook/bart-base"
    originals: Count = 1500


class CheckTuning(Tuning):
    start: Model = "cross-encoder/nli-deberta-v3-xsmall"
    practice: Count = 12_000


class EditorConfig(RunSettings):
    recipe: Literal["editor"]
    language: Annotated[str, AfterValidator(lambda code: known_language(code, "language"))] = "en"
    data: EditorData
    editor: EditorTuning = EditorTuning()
    check: CheckTuning = CheckTuning()

    @model_validator(mode="after")
    def _one_process_in_float32(self) -> Self:
        if self.fp16 or (self.workers or 1) > 1:
            raise ValueError("the editor trains in one process and in float32; leave out fp16 and workers")
        return self
