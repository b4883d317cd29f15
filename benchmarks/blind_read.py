"""Draws changed sentences for a blind read, and tallies the readers' answers.

    python benchmarks/blind_read.py draw read/ --system editor/news:source.txt:output.txt --system ...
    python benchmarks/blind_read.py tally read/

One reader gets sound.txt, and another preferred.txt. Each writes its answers beside it, as NAME.answers.
"""

import json
import random
from collections import Counter, defaultdict
from pathlib import Path
from typing import Annotated

import typer

from untranslate.text.lines import read_aligned, read_lines

app = typer.Typer(add_completion=False)

_SOUND = """\
Each item is a sentence before and after editing. It FAILS if the edit adds, drops or changes a claim,
a hedge, the strength of a duty, a logical link, a name or a term of art, or brings a new fault of grammar
or idiom.
A change of tone, or the loss of a truly empty filler, passes. One bad edit fails its sentence.
Answer with one line an item: its number, then `pass`, or `fail` and a few words why.
"""
_PREFERRED = """\
Each item is two versions of a sentence. Say which is the better, more natural English, such that you would
change the other into it. If you would not bother, it is a tie.
Answer with one line an item: its number, then `A`, `B` or `tie`.
"""


@app.command()
def draw(
    out: Path,
    system: Annotated[list[str], typer.Option(help="NAME:SOURCE:OUTPUT, or that and :SIZE.")],
    size: int = 50,
    seed: int = 1,
) -> None:
    """Shuffle a random sample of each system's changed sentences into two sheets, and a key."""
    chance, items = random.Random(seed), []
    for name, source, output, *own_size in (given.split(":") for given in system):
        changed = [(a, b) for a, b in zip(*read_aligned(Path(source), Path(output)), strict=True) if a != b]
        drawn = chance.sample(changed, min(len(changed), int(own_size[0]) if own_size else size))
        items += [(name, before, after, chance.choice("AB")) for before, after in drawn]
    chance.shuffle(items)
    sound, preferred = [_SOUND], [_PREFERRED]
    for number, (_, before, after, edited) in enumerate(items):
        first, second = (after, before) if edited == "A" else (before, after)
        sound.append(f"{number}\nbefore: {before}\nafter:  {after}\n")
        preferred.append(f"{number}\nA: {first}\nB: {second}\n")
    out.mkdir(parents=True, exist_ok=True)
    (out / "sound.txt").write_text("\n".join(sound), encoding="utf-8")
    (out / "preferred.txt").write_text("\n".join(preferred), encoding="utf-8")
    (out / "key.json").write_text(json.dumps(items), encoding="utf-8")


@app.command()
def tally(folder: Path) -> None:
    """For each system, and each part of one (NAME/PART): how many were sound, and which version won."""
    sound, preferred = (_answers(folder / f"{name}.answers") for name in ("sound", "preferred"))
    counts: defaultdict[str, Counter[str]] = defaultdict(Counter)
    for number, (name, _, _, edited) in enumerate(json.loads((folder / "key.json").read_bytes())):
        winner = {"tie": "tie", edited.lower(): "edit"}.get(preferred[number], "input")
        for group in {name, name.partition("/")[0]}:
            counts[group].update(["read", sound[number], winner])
    print("| System | Read | Sound | Edit preferred | Tie | Input preferred |\n|---|---|---|---|---|---|")
    for name, count in sorted(counts.items()):
        shares = (f"{count[key] / count['read']:.0%}" for key in ("pass", "edit", "tie", "input"))
        print("|", " | ".join([name, str(count["read"]), *shares]), "|")


def _answers(path: Path) -> dict[int, str]:
    return {
        int(words[0]): words[1].lower().strip(":,") for words in map(str.split, read_lines(path)) if words
    }


if __name__ == "__main__":
    app()
