"""Times `untranslate rewrite` against plain CTranslate2 decoding of the same editor.

    python benchmarks/editor_speed.py FILE

FILE has one sentence a line. The baseline decodes greedily in 8 bits, and checks nothing. Both get all
cores, so run it on an idle machine.
"""

import shlex
import tempfile
from concurrent.futures import ProcessPoolExecutor
from pathlib import Path

from timing import measure

from untranslate.networks.stored import StoredNetwork
from untranslate.networks.weights import restore
from untranslate.rewriting.models import model_folder
from untranslate.rewriting.proposers.editor.folder import EDITOR
from untranslate.rewriting.workers import usable_cores
from untranslate.runner.step import run_step
from untranslate.text.lines import read_lines

BASELINE = """
import sys, ctranslate2, tokenizers
tokenizer = tokenizers.Tokenizer.from_file("bart/tokenizer.json")
rows = [tokenizer.encode(" " + line.strip()).tokens for line in open(sys.argv[1], encoding="utf-8")]
cores = int(sys.argv[2])
decoder = ctranslate2.Translator("plain", compute_type="int8", inter_threads=cores, intra_threads=1)
for result in decoder.translate_batch(
    rows, [["<s>"]] * len(rows), beam_size=1, max_batch_size=32, max_input_length=160, max_decoding_length=160
):
    print(tokenizer.decode([tokenizer.token_to_id(subword) for subword in result.hypotheses[0]]))
"""


def convert(editor: Path, folder: Path) -> None:
    """Merge the adapters into the weights, and write the model in CTranslate2's format."""
    import torch
    import transformers
    from ctranslate2.converters import TransformersConverter

    from untranslate.recipes.editor.editor_model import POSITIONS

    stored = StoredNetwork.load(editor)
    config = transformers.BartConfig(**stored.config | {"max_position_embeddings": POSITIONS})
    bart, weights = transformers.BartForConditionalGeneration(config), stored.weights
    for name, parameter in bart.model.named_parameters():
        parameter.data = torch.tensor(restore(weights, name) if f"{name}.scale" in weights else weights[name])
    bart.save_pretrained(folder / "bart")
    symbols = {"bos_token": "<s>", "eos_token": "</s>", "unk_token": "<unk>"}
    tokenizer = transformers.PreTrainedTokenizerFast(tokenizer_object=stored.tokenizer, **symbols)
    tokenizer.save_pretrained(folder / "bart")
    TransformersConverter(str(folder / "bart")).convert(str(folder / "plain"), quantization="int8")


def benchmark(source: Path, *, model: str = "editor") -> None:
    """Each time is that of a whole command, with its start."""
    sentences, path = sum(1 for _ in read_lines(source)), model_folder(model)
    with tempfile.TemporaryDirectory() as scratch:
        with ProcessPoolExecutor(1) as pool:  # A child's peak memory starts from its parent's.
            pool.submit(convert, path / EDITOR, Path(scratch)).result()
        commands = {
            "CTranslate2": ["python", "-c", BASELINE, source.resolve(), usable_cores()],
            "untranslate rewrite": ["untranslate", "rewrite", source.resolve(), "--model", path],
        }
        times = []
        for name, command in commands.items():
            seconds, megabytes = measure(shlex.join(map(str, command)), Path(scratch))
            times.append(seconds)
            speed = f"{sentences / seconds:6.1f} sentences a second, {times[0] / seconds:.2f} times"
            print(f"{name:22}{seconds:8.1f} s{megabytes:6} MB{speed}", flush=True)


if __name__ == "__main__":
    run_step(benchmark)
