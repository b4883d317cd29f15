"""Writes the short sentences of English Europarl and their edits, for a study that must fit a CPU.

python data/short_speeches.py corpora/europarl-en corpora/europarl-en-short
"""

import json
from pathlib import Path

import typer

from untranslate.recipes.editor.examples import sentence_hash
from untranslate.text.lines import read_lines, write_lines

_WORDS = range(8, 21)
_MOST_LINES = {"train": None, "dev": 100, "test": 400}
_EDITS = Path(__file__).parent / "editor/edits.jsonl.gz"


def shorten(corpus: Path, out: Path) -> None:
    """Keep the first sentences of 8 to 20 words of each split of CORPUS."""
    out.mkdir(parents=True, exist_ok=True)
    for split, most in _MOST_LINES.items():
        for side in ("original", "translated"):
            name = f"{split}.{side}.txt{'.gz' if split == 'train' else ''}"
            lines = [line for line in read_lines(corpus / name) if len(line.split()) in _WORDS]
            write_lines(out / name.removesuffix(".gz"), lines[:most])
    texts = {sentence_hash(line): line for line in read_lines(out / "train.translated.txt")}
    rows = (row for row in map(json.loads, read_lines(_EDITS)) if row.get("hash") in texts)
    found = (json.dumps({"text": texts[row["hash"]], "edits": row["edits"]}) for row in rows)
    print(f"{write_lines(out / 'edits.jsonl', found):,} edited sentences")


if __name__ == "__main__":
    typer.run(shorten)
