"""A proposer behind the guard: passages in, decisions out."""

import os
from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from untranslate.errors import UserError
from untranslate.rewriting.guard import Guard
from untranslate.rewriting.proposals import Outcome, Proposal, Proposer, Skipped
from untranslate.text.passages import Passage

Model = str | os.PathLike[str] | None

BUNDLED = {name: Path(__file__).parent.parent / "models" / name for name in ("editor", "phrases")}
_DEFAULT = "phrases"


@dataclass(frozen=True)
class Engine:
    proposer: Proposer
    guard: Guard

    @property
    def language(self) -> str:
        return self.proposer.language

    def edit(self, passages: Sequence[Passage]) -> list[Outcome]:
        """One outcome for each passage."""
        found = self.proposer.propose(passages)
        proposals = [[item for item in items if isinstance(item, Proposal)] for items in found]
        return [
            Outcome(decisions, [item for item in items if isinstance(item, Skipped)])
            for decisions, items in zip(self.guard.review(passages, proposals), found, strict=True)
        ]


def model_folder(model: Model) -> Path:
    """Where a model lies. It may be a bundled one's name, a model folder, or the run that exported one."""
    name = _DEFAULT if model is None else os.fspath(model)
    folder = Path(name).absolute()
    for candidate in (folder, folder / "export" / "model"):
        if model is not None and (candidate / "model.json").exists():
            return candidate
    return BUNDLED.get(name, folder)


def model_stamp(model: Model) -> int:
    """Changes when the model is trained anew in the same place."""
    return max((path.stat().st_mtime_ns for path in model_folder(model).rglob("*")), default=0)


def load_engine(
    model: Model = None,
    *,
    strength: float = 0.5,
    guard: bool = True,
    beam: int | None = None,
    device: str = "auto",
    threads: int | None = None,
    keep: Iterable[str] = (),
) -> Engine:
    """The engine of a model folder of either kind."""
    if not 0 <= strength <= 1:
        raise UserError(f"the strength must lie between 0 and 1, not {strength}")
    for name, value in (("the beam", beam), ("the number of threads", threads)):
        if value is not None and value < 1:
            raise UserError(f"{name} must be at least 1, not {value}")
    from untranslate.rewriting.proposers.seq2seq.folder import ModelFolder
    from untranslate.rewriting.proposers.seq2seq.proposer import Seq2SeqProposer

    proposer = Seq2SeqProposer(
        ModelFolder.load(model_folder(model)),
        strength=strength if guard else None,
        beam=beam,
        device=device,
        threads=threads,
    )
    return Engine(proposer, Guard(proposer.language, keep=keep, enabled=guard))
