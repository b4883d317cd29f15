"""Writes the archive that test_first_release.py opens. Run it in a checkout of that release, ac23ddb:

PYTHONPATH=. python PATH/TO/tests/release/make_archive.py PATH/TO/tests/release/0.1.0.tar.xz
"""

import json
import os
import random
import shutil
import subprocess
import sys
import tarfile
from pathlib import Path

import typer.main
import yaml
from untranslate.pipeline.config_file import load_config
from untranslate.pipeline.plan import plan

from untranslate.cli import app

# Few letters, since each costs the checkpoints a row.
NOUNS = ["hat", "tea", "sea", "seat", "heat", "ash", "test", "state", "taste", "east", "sheet", "sash"]
SHAPE = {"layers": 1, "width": 16, "ffn": 32, "heads": 2, "pre_norm": True}
TRAINING = {"updates": 150, "batch_size": 32, "lr": 0.01, "warmup": 10, "dropout": 0}
CONFIG = {
    "language": "en",
    "data": {"original": "original.txt", "translated": "translated.txt", "bpe_merges": 40, "max_length": 16},
    "model": SHAPE,
    "noise": {"mask_rates": [0, 0.1]},
    "dae": TRAINING | {"updates": 400},
    "lm": {"model": SHAPE, "pretrain": TRAINING | {"updates": 11}, "finetune": TRAINING | {"updates": 11}},
    "validation": {"bertscore_model": "sentence-transformers/all-MiniLM-L6-v2", "sentences": 8},
    "systems": {"ssnmt": TRAINING | {"alpha": 1, "epoch_size": 4800, "label_smoothing": 0}},
    "evaluate": {"metrics": ["accuracy", "identical", "ttr"]},
}


def untranslate(*arguments):
    return subprocess.check_output([sys.executable, "-m", "untranslate", *arguments], text=True)


def options(command, name):
    if hasattr(command, "commands"):
        return [o for part, inner in command.commands.items() for o in options(inner, f"{name} {part}")]
    flags = (flag for option in command.params for flag in (*option.opts, *option.secondary_opts))
    return [f"{name} {flag}".strip() for flag in flags if flag.startswith("-")]


def stage_settings(config):
    """Each file that the config names is made, empty, in `files`."""
    while True:
        try:
            changes = ["data.folder=files/in"]
            if config.name in ("cpu.yaml", "cpu-de.yaml", "phrases.yaml"):
                changes += ["data.original=original.txt", "data.translated=translated.txt"]
            return {stage.name: stage.settings for stage in plan(load_config(config, changes))}
        except Exception as error:
            missing = [part.split()[-4] for part in str(error).split("; ") if part.endswith("does not exist")]
            assert missing, error
            for path in map(Path, missing):
                path.parent.mkdir(parents=True, exist_ok=True)
                path.touch()


def main(archive):
    shutil.copytree("configs", "release/configs")
    os.chdir("release")
    rng = random.Random(1)
    topics = rng.sample([(a, b, c) for a in NOUNS for b in NOUNS for c in NOUNS], 200)
    for side, verb in (("original", "has"), ("translated", "hath")):
        Path(f"{side}.txt").write_text("".join(f"The {a} {verb} the {b} at the {c}.\n" for a, b, c in topics))
    Path("run.yaml").write_text(yaml.safe_dump(CONFIG))
    untranslate("run", "run.yaml", "--out", "run")
    expected = {
        "rewritten": untranslate("rewrite", "translated.txt", "--model", "run"),
        "scores": json.loads(
            untranslate("detect", "score", "translated.txt", "--judge", "run/judge-linear/linear", "--json")
        ),
        "options": options(typer.main.get_command(app), ""),
        "settings": {path.name: stage_settings(path) for path in sorted(Path("configs").glob("*.yaml"))},
    }
    Path("expected.json").write_text(json.dumps(expected))
    unneeded = ("tensorboard", "checkpoint_last.pt", "preprocess.log", "log.txt", ".lock")
    with tarfile.open(archive, "w:xz") as tar:
        tar.add(".", filter=lambda entry: None if entry.name.endswith(unneeded) else entry)


if __name__ == "__main__":
    main(Path(sys.argv[1]).absolute())
