"""Times `untranslate rewrite` against `fairseq-generate` with its usual pre- and post-processing.

    python benchmarks/rewrite_speed.py RUN_FOLDER FILE

Both get the exported system's weights, the same beam and all cores. Run it on an idle machine.
"""

import shlex
import tempfile
from pathlib import Path

from timing import measure

from untranslate.recipes.fairseq_output import read_hypotheses
from untranslate.recipes.fairseq_training import USER_DIR
from untranslate.rewriting.models import model_folder
from untranslate.rewriting.proposers.seq2seq.decoder import Decoder
from untranslate.rewriting.proposers.seq2seq.folder import ModelFolder
from untranslate.runner.step import run_step
from untranslate.text.lines import read_lines

# Lines that the model has no room for are cut from the baseline's input, since they would stop it.
BASELINE = """
sacremoses -q -l {language} tokenize -x < {source} | sacremoses -q truecase -m truecase.model |
  subword-nmt apply-bpe -c {run}/prepare/text/bpe.codes | awk 'NF && NF < {max_length}' > input.bpe
mkdir bin && cp {run}/prepare/text/dict.txt bin/
fairseq-preprocess --only-source --srcdict bin/dict.txt --testpref input.bpe --destdir bin/translated
fairseq-generate bin --user-dir {user_dir} --task style_transfer --path {run}/{system}/checkpoint_best.pt \
  --beam {beam} --max-len-a 1.5 --max-len-b 10 --max-tokens 2000 --cpu > fairseq.out
grep ^H- fairseq.out | sort -V | cut -f3 | sed 's/@@ //g' |
  sacremoses -q detruecase | sacremoses -q -l {language} detokenize > baseline.txt
"""


def benchmark(run: Path, source: Path, *, system: str = "joint") -> None:
    """SYSTEM is the one that the run exported."""
    run, source = run.resolve(), source.resolve()
    model = ModelFolder.load(model_folder(run))
    values = {"run": run, "source": source, "user_dir": USER_DIR, "system": system, "beam": model.beam}
    values |= {"language": model.codec.language, "max_length": model.codec.max_length}
    quoted = {key: shlex.quote(str(value)) for key, value in values.items()}
    rewrite = "untranslate rewrite --device cpu --model {run} -o out.txt ".format(**quoted)
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        casing = read_lines(run / "prepare/text/casing.txt")
        (folder / "truecase.model").write_text(
            "".join(f"{word} (1/1)\n" for word in casing), encoding="utf-8"
        )
        (folder / "tenfold.txt").write_text(
            "".join(f"{line}\n" for line in read_lines(source)) * 10, encoding="utf-8"
        )
        commands = {
            "baseline": BASELINE.format(**quoted),
            "no guard": rewrite + "--no-guard " + quoted["source"],
            "guard": rewrite + quoted["source"],
            "guard, ten times the input": rewrite + "tenfold.txt",
            "--help": "untranslate --help",
        }
        results = {}
        for name, script in commands.items():
            results[name] = seconds, megabytes = measure(script, folder)
            speed = f"{results['baseline'][0] / seconds:.1f}x" if name in ("no guard", "guard") else ""
            print(f"{name:28}{seconds:8.2f} s{megabytes:6} MB  {speed}", flush=True)

        inputs = [line.split() for line in read_lines(folder / "input.bpe")]
        decoder = Decoder(
            model.weights, beam=model.beam, max_length=model.codec.max_length, device="cpu", threads=None
        )
        pairs = zip(decoder.decode(inputs), read_hypotheses(folder / "fairseq.out"), strict=True)
        same = sum(ours == theirs for ours, theirs in pairs)
        print(f"same subwords: {same:,} of {len(inputs):,} ({same / len(inputs):.2%})")


if __name__ == "__main__":
    run_step(benchmark)
