"""The step that trains the check."""

import random
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path

import torch

from untranslate.pretrained import pick_device
from untranslate.recipes.editor.calibration import is_held_out
from untranslate.recipes.editor.check_model import CheckModel, Graded
from untranslate.recipes.editor.examples import read_examples, read_labels
from untranslate.recipes.editor.fitting import fit, shuffled_batches
from untranslate.recipes.editor.practice import practice_edits
from untranslate.recipes.editor.starts import check_start
from untranslate.rewriting.proposers.editor.check import Grade
from untranslate.rewriting.proposers.editor.marking import marked
from untranslate.runner.step import run_step
from untranslate.text.passages import apply_changes
from untranslate.text.tokens import plain_typography


def train_check(
    edits: Path,
    out: Path,
    *,
    labels: Path = Path(),
    start: str = "",
    sentences: list[Path] | None = None,
    practice: int = 0,
    passes: int = 1,
    lr: float = 0,
    batch_size: int = 1,
    rank: int = 1,
    seed: int = 1,
    device: str = "auto",
) -> None:
    """Practise on examples made from the EDITS, then learn the --labels that calibration does not need."""
    torch.manual_seed(seed)
    stored, deberta = check_start(start)
    model, chance = CheckModel(deberta, stored.weights, rank).to(pick_device(device)), random.Random(seed)

    def learn(name: str, examples: Iterable[tuple[str, str, Grade | None]], times: int) -> None:
        votes: defaultdict[tuple[str, str], list[Grade | None]] = defaultdict(list)
        for before, after, grade in examples:
            votes[plain_typography(before), plain_typography(after)].append(grade)
        graded = [
            Graded(marked(stored.tokenizer, *pair), [given.count(grade) / len(given) for grade in Grade])
            for pair, given in votes.items()
        ]
        print(f"{name}: {len(graded):,} examples", flush=True)
        batches = shuffled_batches(
            graded, lambda example: len(example.edit.subwords), batch_size, times, seed
        )
        fit(model, batches, lr, out / f"{name}.pt")

    if practice:
        made = list(practice_edits(read_examples(edits, sentences or []), chance))
        learn("practice", chance.sample(made, min(practice, len(made))), 1)
    real = (label for label in read_labels(labels, sentences or []) if not is_held_out(label.text))
    learn("labels", ((text, apply_changes(text, changes), grade) for text, changes, grade in real), passes)
    replace(stored, trained=model.trained()).save(out / "network")


if __name__ == "__main__":
    run_step(train_check)
