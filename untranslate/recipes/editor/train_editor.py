"""The step that fine-tunes the editor."""

import random
from collections import defaultdict
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from untranslate.errors import UserError
from untranslate.pretrained import pick_device
from untranslate.recipes.editor.adapters import trained
from untranslate.recipes.editor.calibration import is_held_out
from untranslate.recipes.editor.editor_model import EditorModel, Pair, writable_subwords
from untranslate.recipes.editor.examples import Example, read_examples, read_labels
from untranslate.recipes.editor.fitting import fit, shuffled_batches
from untranslate.recipes.editor.forks import forks_of
from untranslate.recipes.editor.starts import editor_start
from untranslate.rewriting.proposers.editor.check import Grade
from untranslate.rewriting.proposers.editor.proposer import LONGEST_SENTENCE, subwords_of
from untranslate.runner.step import run_step
from untranslate.text.lines import read_lines
from untranslate.text.passages import apply_changes
from untranslate.text.tokens import plain_typography


def train_editor(
    edits: Path,
    out: Path,
    *,
    start: str = "",
    sentences: list[Path] | None = None,
    original: Path | None = None,
    originals: int = 0,
    editor_labels: Path | None = None,
    passes: int = 1,
    lr: float = 0,
    batch_size: int = 1,
    rank: int = 1,
    seed: int = 1,
    device: str = "auto",
) -> None:
    """Learn the EDITS, the --editor-labels of their sentences, and to leave lines of --original alone."""
    torch.manual_seed(seed)
    examples = read_examples(edits, sentences or [])
    natives = [line for line in read_lines(original) if line.strip()] if original else []
    examples += [
        Example(line, []) for line in random.Random(seed).sample(natives, min(originals, len(natives)))
    ]
    stored, bart = editor_start(start)

    def subwords(text: str) -> list[int]:
        return subwords_of(stored.tokenizer, " ".join(plain_typography(text).split()))

    graded: defaultdict[str, dict[tuple[int, ...], list[Grade]]] = defaultdict(dict)
    for text, changes, grade in read_labels(editor_labels, sentences or []) if editor_labels else ():
        if grade is not None and not is_held_out(text):
            graded[text].setdefault(tuple(subwords(apply_changes(text, changes))), []).append(grade)
    pairs = []
    for text, changes, _ in examples:
        source, target = subwords(text), subwords(apply_changes(text, changes))
        if max(len(source), len(target)) <= LONGEST_SENTENCE:
            pairs.append(Pair(source, target, tuple(forks_of(source, target, graded[text]))))
    if not pairs:
        raise UserError(f"every sentence of {edits} is longer than {LONGEST_SENTENCE} subwords")
    edited, forks = sum(a != b for a, b, _ in pairs), sum(len(pair.forks) for pair in pairs)
    print(f"{len(pairs):,} sentences, {edited:,} of them edited; {forks:,} graded proposals", flush=True)
    writable = writable_subwords(pairs, bart.config.vocab_size)
    vocabulary = {"writable": np.union1d(writable, stored.weights.get("writable", writable))}
    model = EditorModel(bart, stored.weights | vocabulary, rank).to(pick_device(device))
    batches = shuffled_batches(pairs, lambda pair: len(pair.source), batch_size, passes, seed)
    fit(model, batches, lr, out / "checkpoint.pt")
    replace(stored, trained=trained(bart) | vocabulary).save(out / "network")


if __name__ == "__main__":
    run_step(train_editor)
