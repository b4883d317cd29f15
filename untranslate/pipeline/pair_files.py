"""The table of mined pairs that training writes for each epoch."""

import csv
import io
from pathlib import Path
from typing import NamedTuple


class MinedPair(NamedTuple):
    margin: float
    top_ranked: bool
    translated_line: int  # counted from 1, in prepare/subwords/train.translated
    original_line: int
    translated: str
    original: str


def pairs_path(save_dir: Path, epoch: int) -> Path:
    return save_dir / "pairs" / f"epoch{epoch:03}.tsv"


def inert(text: str) -> str:
    """`text` such that a spreadsheet does not take it for a formula."""
    return f"'{text}" if text.startswith(("=", "+", "-", "@")) else text


def format_pairs(pairs: list[MinedPair]) -> str:
    table = io.StringIO()
    writer = csv.writer(table, delimiter="\t", lineterminator="\n")
    writer.writerow(MinedPair._fields)
    for margin, top_ranked, left, right, translated, original in pairs:
        writer.writerow([f"{margin:.4f}", int(top_ranked), left, right, inert(translated), inert(original)])
    return table.getvalue()


def read_pairs(path: Path) -> list[MinedPair]:
    with path.open(encoding="utf-8", newline="") as stream:
        rows = list(csv.reader(stream, delimiter="\t"))[1:]
    return [MinedPair(float(row[0]), row[1] == "1", int(row[2]), int(row[3]), row[4], row[5]) for row in rows]
