"""The table of mined pairs that training writes for each epoch."""

import csv
from pathlib import Path
from typing import NamedTuple

from untranslate.text.tables import tsv_row


class MinedPair(NamedTuple):
    margin: float
    top_ranked: bool
    translated_line: int  # counted from 1, in prepare/subwords/train.translated
    original_line: int
    translated: str
    original: str


def pairs_path(save_dir: Path, epoch: int) -> Path:
    """Where a training keeps the pairs of an epoch."""
    return save_dir / "pairs" / f"epoch{epoch:03}.tsv"


def format_pairs(pairs: list[MinedPair]) -> str:
    """A table with a header, as TSV."""
    rows = (tsv_row(round(pair.margin, 4), int(pair.top_ranked), *pair[2:]) for pair in pairs)
    return tsv_row(*MinedPair._fields) + "".join(rows)


def read_pairs(path: Path) -> list[MinedPair]:
    """Read what `format_pairs` wrote."""
    with path.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.reader(stream, delimiter="\t"))[1:]
    return [MinedPair(float(row[0]), row[1] == "1", int(row[2]), int(row[3]), row[4], row[5]) for row in rows]
