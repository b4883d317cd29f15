"""From two files to a saved judge."""

import random
from dataclasses import asdict
from pathlib import Path
from typing import Any

from untranslate.errors import UserError
from untranslate.judges.folder import check_destination, save_judge
from untranslate.judges.judge import Judge, accuracy
from untranslate.judges.recipe import EncoderRecipe
from untranslate.text.lines import read_lines

MIN_LINES = 20
_MOST_HELD_OUT = 2000


def train_judge(
    files: tuple[Path, Path],
    dev_files: tuple[Path, Path] | None,
    out: Path,
    *,
    encoder: EncoderRecipe | None,
    max_lines: int = 0,
    device: str = "auto",
    seed: int = 1,
) -> dict[str, Any]:
    """Files come as (originals, translations). Without `encoder` the judge is linear. Returns its facts."""
    check_destination(out)
    rng = random.Random(seed)
    train = _balanced(files, rng, MIN_LINES)
    if dev_files:
        dev = _balanced(dev_files, rng, 1)
    else:
        held_out = min(_MOST_HELD_OUT, len(train[0]) // 10)
        dev, train = (train[0][:held_out], train[1][:held_out]), (train[0][held_out:], train[1][held_out:])
    train = train[0][: max_lines or None], train[1][: max_lines or None]

    judge: Judge
    if encoder:
        from untranslate.judges.encoder import EncoderJudge

        judge = EncoderJudge.train(train, dev, encoder, device=device, seed=seed)
    else:
        from untranslate.judges.linear import LinearJudge

        judge = LinearJudge.train(*train)
    facts = {"lines_per_side": len(train[0]), "dev_accuracy": accuracy(judge, *dev), "seed": seed}
    save_judge(judge, out, facts | ({"recipe": asdict(encoder)} if encoder else {}))
    return facts


def _balanced(files: tuple[Path, Path], rng: random.Random, needed: int) -> tuple[list[str], list[str]]:
    """Equally many distinct lines of each file, in random order, so that chance is 50%."""
    piles = [list(dict.fromkeys(filter(None, map(str.strip, read_lines(path))))) for path in files]
    for path, pile in zip(files, piles, strict=True):
        if len(pile) < needed:
            raise UserError(
                f"Too little text in {path}: {len(pile)} distinct lines, where {needed} are needed"
            )
    size = min(map(len, piles))
    return rng.sample(piles[0], size), rng.sample(piles[1], size)
