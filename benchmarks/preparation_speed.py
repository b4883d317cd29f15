"""Times the `prepare` stage against the sacremoses, subword-nmt and fairseq-preprocess commands.

    python benchmarks/preparation_speed.py ORIGINAL TRANSLATED MONO

Both end with the originals, the translations and all the text binarised. The baseline uses every core where
its commands can. It neither splits nor deduplicates sentences, and like ours learns casing on 200,000 lines.
"""

import os
import shlex
import tempfile
from pathlib import Path

from timing import measure

from untranslate.runner.step import run_step
from untranslate.text.lines import read_lines, write_lines

CONFIG = Path(__file__).resolve().parent.parent / "configs" / "cpu.yaml"
PILES = ("original", "translated", "mono")
BASELINE = """
for pile in original translated mono; do sacremoses -q -l en -j {cores} tokenize -x < $pile > $pile.tok; done
cat original.tok translated.tok mono.tok | sed -n 1,200000p | sacremoses -q train-truecase -m casing
for pile in original translated mono; do sacremoses -q truecase -m casing < $pile.tok > $pile.true; done
cat original.true translated.true mono.true > all.true
subword-nmt learn-bpe -s 4000 --num-workers {cores} -i all.true -o codes
for pile in original translated mono; do
  subword-nmt apply-bpe -c codes --num-workers {cores} -i $pile.true -o $pile.bpe
done
cat original.bpe translated.bpe mono.bpe > all.bpe
fairseq-preprocess --only-source --workers {cores} --trainpref all.bpe --destdir bin/all
for pile in original translated; do
  fairseq-preprocess --only-source --workers {cores} --srcdict bin/all/dict.txt \
    --trainpref $pile.bpe --destdir bin/$pile
done
"""


def benchmark(original: Path, translated: Path, mono: Path) -> None:
    ours = f"untranslate run {shlex.quote(str(CONFIG))} --out run --stage prepare"
    ours += "".join(f" --set data.{pile}={pile}" for pile in PILES)
    with tempfile.TemporaryDirectory() as scratch:
        folder, paths = Path(scratch), (original, translated, mono)
        lines = sum(
            write_lines(folder / pile, read_lines(path)) for pile, path in zip(PILES, paths, strict=True)
        )
        print(f"{lines:,} lines", flush=True)
        seconds = {}
        for name, script in (
            ("ours", ours),
            ("baseline", BASELINE.format(cores=len(os.sched_getaffinity(0)))),
        ):
            seconds[name], megabytes = measure(script, folder)
            print(f"{name:10}{seconds[name]:8.1f} s{megabytes:6} MB", flush=True)
    print(f"{seconds['baseline'] / seconds['ours']:.2f} times as fast")


if __name__ == "__main__":
    run_step(benchmark)
