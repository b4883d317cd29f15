"""The settings for an LLM or a file of rewrites. Light enough to import before a command runs."""

from dataclasses import dataclass
from pathlib import Path

from untranslate.errors import UserError
from untranslate.text.languages import known_language


@dataclass(frozen=True)
class Outside:
    """Who proposes, and how that is checked. Each field is the option of the same name."""

    proposals: Path | None = None
    llm: str | None = None
    llm_model: str | None = None
    llm_prompt: Path | None = None
    llm_jobs: int = 4
    llm_max_tokens: int = 1024
    llm_timeout: float = 120
    llm_cache: Path | None = None
    language: str = "en"
    word_lists: Path | None = None
    entailment_model: str | None = None

    def __post_init__(self) -> None:
        if self.proposals and self.llm is not None:
            raise UserError("give --proposals or --llm, not both")
        if self.llm is not None and not self.llm_model:
            raise UserError("--llm needs --llm-model, the model's name on that server")
        if self.language != "en":
            object.__setattr__(self, "language", known_language(self.language, "--language"))
        for name, value in vars(self).items():
            has_use = self.llm is not None if name.startswith("llm") else self.is_chosen
            if not has_use and value != getattr(Outside, name):
                needed = "--llm" if name.startswith("llm") else "--llm or --proposals"
                raise UserError(f"--{name.replace('_', '-')} works only with {needed}")

    @property
    def is_chosen(self) -> bool:
        return self.proposals is not None or self.llm is not None

    @property
    def inputs(self) -> list[Path]:
        """The files that it reads, which no output may overwrite."""
        return [path for path in (self.proposals, self.llm_prompt, self.word_lists) if path]
