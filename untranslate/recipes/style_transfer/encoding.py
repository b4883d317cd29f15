"""Steps that turn text into subwords after preparation: a user's pairs, and the piles for BART."""

import random
from pathlib import Path

from untranslate.errors import UserError
from untranslate.recipes.editor.examples import read_examples
from untranslate.recipes.prepared import MIN_TRAINING_SENTENCES, SIDES, SPLITS
from untranslate.runner.step import run_step
from untranslate.text.byte_pairs import open_codec
from untranslate.text.lines import read_aligned, read_lines, write_lines
from untranslate.text.passages import apply_changes


def piles(text_folder: Path, sentences: Path, out: Path) -> None:
    """Write OUT/SPLIT.SIDE: the subwords of the prepared sentences that fit the model."""
    codec = open_codec(text_folder)
    out.mkdir(exist_ok=True)
    for name in (f"{split}.{side}" for split in SPLITS for side in SIDES):
        encoded = map(codec.subwords, read_lines(sentences / f"{name}.txt"))
        if write_lines(out / name, map(" ".join, filter(codec.fits, encoded))) < 2:
            raise UserError(f"too few sentences of {name} fit the model; raise data.max_length")


def pairs(
    text_folder: Path,
    sentences: Path,
    out: Path,
    *,
    edits: Path | None = None,
    translated: Path | None = None,
    original: Path | None = None,
    held_out: int = 500,
    seed: int = 1,
) -> None:
    """Write OUT/train.SIDE and OUT/valid.SIDE, from a file of edits or from two aligned files."""
    if translated and original:
        given = list(zip(*read_aligned(translated, original), strict=True))
    else:
        assert edits
        rows = read_examples(edits, [sentences / "train.translated.txt"])
        given = [(row.text, apply_changes(row.text, row.changes)) for row in rows]
    codec = open_codec(text_folder)
    unseen = {
        " ".join(codec.subwords(line))
        for split in ("valid", "test")
        for side in SIDES
        for line in read_lines(sentences / f"{split}.{side}.txt")
    }
    encoded = (tuple(map(codec.subwords, pair)) for pair in given)
    distinct = dict.fromkeys(tuple(map(" ".join, pair)) for pair in encoded if all(map(codec.fits, pair)))
    kept = [pair for pair in distinct if unseen.isdisjoint(pair)]
    counts = (
        f"{len(kept):,} pairs kept, {len(given) - len(distinct):,} repeated, empty or too long, "
        f"{len(distinct) - len(kept):,} also in dev or test"
    )
    if len(kept) < MIN_TRAINING_SENTENCES:
        raise UserError(f"{edits or translated} must hold at least {MIN_TRAINING_SENTENCES} pairs ({counts})")
    random.Random(seed).shuffle(kept)
    held_out = min(held_out, len(kept) // 10)
    for split, part in (("valid", kept[:held_out]), ("train", kept[held_out:])):
        write_lines(out / f"{split}.translated", (source for source, _ in part))
        write_lines(out / f"{split}.original", (target for _, target in part))
    print(f"report: {counts}")


if __name__ == "__main__":
    run_step(piles, pairs)
