"""What `untranslate rewrite` is asked to do, and the files that this means."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from untranslate.errors import UserError
from untranslate.formats.folders import find_files
from untranslate.formats.glossary import read_glossary
from untranslate.rewriting.engine import Engine, load_engine
from untranslate.rewriting.files import Job, jobs_into_folder
from untranslate.rewriting.outside_settings import Outside


@dataclass(frozen=True)
class Request:
    """Each field is the option of the same name. No `inputs` means standard input."""

    inputs: list[Path]
    output: Path | None
    in_place: bool
    format: str | None
    fields: list[str]
    diff: bool
    html: Path | None
    decisions: Path | None
    track_changes: bool
    explain: Path | None
    keep: Path | None
    model: str | None
    strength: float
    guard: bool
    beam: int | None
    device: str
    threads: int | None
    outside: Outside

    def __post_init__(self) -> None:
        clashes = {
            "--output and --in-place": self.output and self.in_place,
            "--diff, which writes nothing, and an output": self.diff and (self.output or self.in_place),
            "--html, which asks first, and --in-place": self.html and self.in_place,
            "--html and --decisions": self.html and self.decisions,
            "--model or --beam, and --llm or --proposals": (self.model or self.beam)
            and self.outside.is_chosen,
        }
        for options, clash in clashes.items():
            if clash:
                raise UserError(f"{options} do not go together")
        are_files = self.inputs and all(not p.exists() or p.is_file() or p.is_dir() for p in self.inputs)
        for option, given in (
            ("in-place", self.in_place),
            ("html", self.html),
            ("decisions", self.decisions),
        ):
            if given and not are_files:
                raise UserError(f"--{option} needs the name of a file or a folder, not a pipe")
        if self.is_batch and self.outside.proposals:
            raise UserError("--proposals goes with one input file")
        if self.is_batch and self.writes and not self.in_place and str(self.output or "-") == "-":
            raise UserError("for several files, give -o FOLDER, --in-place, --diff or --html")

    @property
    def is_batch(self) -> bool:
        return len(self.inputs) > 1 or any(path.is_dir() for path in self.inputs)

    @property
    def writes(self) -> bool:
        """Whether the rewritten text is wanted."""
        return bool(self.output or not (self.diff or self.html))

    @property
    def other_inputs(self) -> list[Path]:
        """What is read besides the text, and so may not be overwritten."""
        named = (self.keep, self.decisions, self.model and Path(self.model), *self.outside.inputs)
        return [path for path in named if path]

    def jobs(self) -> list[Job]:
        if not self.is_batch:
            source = self.inputs[0] if self.inputs else None
            return [Job(source, source if self.in_place else self.output)]
        wanted = self.format or ("docx" if self.track_changes else None)
        sources = find_files(self.inputs, format=wanted, records=bool(self.fields), outside=self.output)
        sources = [path for path in sources if not _is_review_page(path)]
        if self.output:
            return jobs_into_folder(self.inputs, sources, self.output)
        return [Job(path, path) for path in sources]

    def engine(self) -> Engine:
        options: dict[str, Any] = {
            name: getattr(self, name) for name in ("strength", "guard", "device", "threads")
        }
        options["keep"] = read_glossary(self.keep) if self.keep else []
        if not self.outside.is_chosen:
            return load_engine(self.model, beam=self.beam, **options)
        from untranslate.rewriting.outside import outside_engine

        return outside_engine(self.outside, self.inputs[0] if self.inputs else None, **options)


def _is_review_page(path: Path) -> bool:
    """An earlier run may have left one in the folder."""
    if path.suffix != ".html":
        return False
    with path.open("rb") as stream:
        return b"<title>untranslate review</title>" in stream.read(1000)
