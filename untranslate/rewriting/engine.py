"""A proposer behind the guard: passages in, decisions out."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from pathlib import Path

from untranslate.errors import UserError
from untranslate.rewriting.guard import Guard
from untranslate.rewriting.models import EDITOR_KIND, Model, model_folder, read_manifest
from untranslate.rewriting.proposals import Check, Outcome, Proposal, Proposer, Skipped
from untranslate.rewriting.workers import usable_cores
from untranslate.text.passages import Passage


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
    folder = model_folder(model)
    if read_manifest(folder).get("kind") == EDITOR_KIND:
        proposer, checks = _editor(folder, strength if guard else None, threads)
    else:
        proposer, checks = _seq2seq(folder, strength if guard else None, beam, device, threads), []
    return Engine(proposer, Guard(proposer.language, keep=keep, checks=checks, enabled=guard))


# Each kind imports its own libraries, so that neither needs those of the other.
def _editor(path: Path, strength: float | None, threads: int | None) -> tuple[Proposer, list[Check]]:
    from untranslate.rewriting.proposers.editor.folder import WORTH_CHECKING, EditorFolder

    folder, threads = EditorFolder.open(path), threads or usable_cores()
    if strength is not None and folder.has_check:
        return folder.proposer(WORTH_CHECKING, threads), [folder.check(strength, threads)]
    return folder.proposer(0.5 if strength is None else max(1 - strength, WORTH_CHECKING), threads), []


def _seq2seq(
    path: Path, strength: float | None, beam: int | None, device: str, threads: int | None
) -> Proposer:
    from untranslate.rewriting.proposers.seq2seq.folder import ModelFolder
    from untranslate.rewriting.proposers.seq2seq.proposer import Seq2SeqProposer

    return Seq2SeqProposer(
        ModelFolder.load(path), strength=strength, beam=beam, device=device, threads=threads
    )
