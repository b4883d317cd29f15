"""The step that fine-tunes the editor."""

import random
from dataclasses import replace
from pathlib import Path

import numpy as np
import torch

from untranslate.errors import UserError
from untranslate.pretrained import pick_device
from untranslate.recipes.editor.adapters import trained
from untranslate.recipes.editor.editor_model import EditorModel, Pair, writable_subwords
from untranslate.recipes.editor.examples import Example, read_examples
from untranslate.recipes.editor.fitting import fit, shuffled_batches
from untranslate.recipes.editor.starts import editor_start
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
    passes: int = 1,
    lr: float = 0,
    batch_size: int = 1,
    rank: int = 1,
    seed: int = 1,
    device: str = "auto",
) -> None:
    """Learn the EDITS, and to leave alone a sample of the lines of --original."""
    torch.manual_seed(seed)
    examples = read_examples(edits, sentences or [])
    natives = [line for line in read_lines(original) if line.strip()] if original else []
    examples += [
        Example(line, []) for line in random.Random(seed).sample(natives, min(originals, len(natives)))
    ]
    stored, bart = editor_start(start)

    def subwords(text: str) -> list[int]:
        return subwords_of(stored.tokenizer, " ".join(plain_typography(text).split()))

    pairs = [Pair(subwords(text), subwords(apply_changes(text, changes))) for text, changes, _ in examples]
    pairs = [pair for pair in pairs if max(map(len, pair)) <= LONGEST_SENTENCE]
    if not pairs:
        raise UserError(f"every sentence of {edits} is longer than {LONGEST_SENTENCE} subwords")
    print(f"{len(pairs):,} sentences, of which {sum(a != b for a, b in pairs):,} are edited", flush=True)
    writable = writable_subwords(pairs, bart.config.vocab_size)
    vocabulary = {"writable": np.union1d(writable, stored.weights.get("writable", writable))}
    model = EditorModel(bart, stored.weights | vocabulary, rank).to(pick_device(device))
    batches = shuffled_batches(pairs, lambda pair: len(pair.source), batch_size, passes, seed)
    fit(model, batches, lr, out / "checkpoint.pt")
    replace(stored, trained=trained(bart) | vocabulary).save(out / "network")


if __name__ == "__main__":
    run_step(train_editor)
