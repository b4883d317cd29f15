"""What an evaluation is asked to do."""

from dataclasses import dataclass, field
from pathlib import Path

from untranslate.errors import UserError
from untranslate.evaluation.defaults import METRICS


@dataclass(frozen=True, kw_only=True)
class Request:
    source: Path
    outputs: dict[str, Path]
    original: Path | None = None
    judges: list[Path] = field(default_factory=list)
    lm: Path | None = None
    language: str = "en"
    metrics: list[str] | None = None
    bertscore_model: str | None = None
    spacy_model: str | None = None
    entailment_model: str | None = None
    device: str = "auto"

    def chosen_metrics(self) -> list[str]:
        """By default, all whose inputs are given, but entailment, which is slow, only if a model is named."""
        inputs = {"accuracy": ("--judge", self.judges), "retrained": ("--original", self.original)}
        lacking = {
            name: flag
            for name, (flag, given) in (inputs | {"perplexity": ("--lm", self.lm)}).items()
            if not given
        }
        if self.metrics is None:
            return [m for m in METRICS if m not in lacking and (m != "entailment" or self.entailment_model)]
        for name in self.metrics or [""]:
            if name not in METRICS:
                raise UserError(f"there is no metric '{name}'; choose from {', '.join(METRICS)}")
            if name in lacking:
                raise UserError(f"the metric {name} needs {lacking[name]}")
        # The verdict that comes with BERTScore rests on these as well.
        implied = ("facts", "length", "loops") if "bertscore" in self.metrics else ()
        return [name for name in METRICS if name in self.metrics or name in implied]
