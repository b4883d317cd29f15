import shutil
import subprocess

import pytest
from helpers import (
    DEMO_CONFIG,
    error_of,
    execute,
    lines_of,
    same_weights,
    sets,
    start_untranslate,
    untranslate,
    wait_for,
)

from untranslate.recipes.registry import load_config
from untranslate.recipes.style_transfer.training_stages import system_stage

# fairseq-train, after which every worker saves its own weights.
TRAIN_AND_SAVE = """
import os, torch
from fairseq_cli import train
trainers, stock = [], train.Trainer
train.Trainer = lambda *arguments: trainers.append(stock(*arguments)) or trainers[0]
train.cli_main()
torch.save({"model": trainers[0].get_model().state_dict()}, f"worker{os.environ['RANK']}.pt")
"""


def joint(*changes):
    return [
        "workers=2",
        "resources.threads=1",
        "validation.sentences=9",
        *(f"systems.joint.{c}" for c in changes),
    ]


def test_two_workers_agree_even_when_one_gets_no_batch(run_copy):
    """An epoch is three batches, so in every second update one worker has nothing."""
    config = load_config(DEMO_CONFIG, joint("updates=4", "warmup=1", "epoch_size=48", "batch_size=16"))
    arguments = system_stage(config, "joint").commands[0].arguments
    place = arguments.index("fairseq-train")
    execute(*arguments[:place], "python", "-c", TRAIN_AND_SAVE, *arguments[place + 1 :], cwd=run_copy)

    assert same_weights(run_copy / "worker0.pt", run_copy / "worker1.pt")
    assert not same_weights(run_copy / "worker0.pt", run_copy / "ssnmt/checkpoint_best.pt")
    shared, alone = (lines_of(run_copy / name / "pairs/epoch001.tsv") for name in ("joint.partial", "joint"))
    assert len(set(shared) & set(alone)) > 0.99 * len(alone) > 1000


@pytest.fixture
def two_worker_run(run_copy):
    """The demo's earlier stages, recorded as if two workers had trained them."""
    for record in run_copy.glob("*/stage.json"):
        record.write_text(record.read_text().replace('"fp16": false', '"fp16": false, "workers": 2'))
    return run_copy


def arguments_for(*changes):
    overrides = [change for change in joint(*changes) if "validation" not in change]
    return "run", DEMO_CONFIG, *sets(*overrides), "--stage", "joint", "--out"


@pytest.mark.slow
def test_two_workers_resume_as_if_undisturbed(two_worker_run, tmp_path):
    arguments = arguments_for("updates=24", "epoch_size=960", "save_every=6", "dropout=0.1")
    killed = shutil.copytree(two_worker_run, tmp_path / "killed")
    assert "ssnmt: up to date" in untranslate(*arguments, two_worker_run).stderr
    with start_untranslate(*arguments, killed) as process:
        wait_for((killed / "joint.partial/checkpoint_last.pt").exists)
        process.kill()
    wait_for(lambda: subprocess.run(["pgrep", "-f", "save-dir joint.partial.*world-size 2"]).returncode, 10)
    assert "joint: resuming" in untranslate(*arguments, killed).stderr
    assert same_weights(*(run / "joint/checkpoint_last.pt" for run in (two_worker_run, killed)))


@pytest.mark.slow
def test_two_workers_with_one_pair_and_with_none(two_worker_run):
    one = "updates=3", "warmup=1", "alpha=1", "max_pairs=1", "epoch_size=0", "denoising_share=0"
    assert "epoch 3: 1 pairs" in untranslate(*arguments_for(*one), two_worker_run).stderr
    none = "pair_filter=mutual_and_threshold", "margin_threshold=99"
    assert "mining accepted no pair in epoch 1" in error_of(*arguments_for(*none), two_worker_run)
