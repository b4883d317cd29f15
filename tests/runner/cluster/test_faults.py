"""Whole runs that meet what a cluster does to them."""

import random
import shutil
import subprocess

import pytest
from helpers import DEMO_CONFIG, error_of, execute, same_weights, sets, start_untranslate, untranslate

from untranslate.runner.stage_record import Record

pytestmark = pytest.mark.slow
KILLS = 10


def test_ten_kills_change_no_output(demo_run, tmp_path):
    arguments, rng = ("run", DEMO_CONFIG, "--out", tmp_path), random.Random(1)
    whole = sum(Record.load(record.parent).seconds for record in demo_run.glob("*/stage.json"))
    for _ in range(KILLS):
        with start_untranslate(*arguments) as process:
            with pytest.raises(subprocess.TimeoutExpired):
                process.wait(rng.uniform(0, 2 * whole / KILLS))
            process.kill()
    untranslate(*arguments)

    for stage in ("dae", "lm-finetune", "ssnmt", "joint"):
        assert same_weights(*(run / stage / "checkpoint_best.pt" for run in (demo_run, tmp_path)))
    outputs = (
        "generate-*/output.txt",
        "*/pairs/*",
        "export/model/weights/*",
        "judge-*/*/*",
        "report/table.txt",
    )
    for pattern in outputs:
        expected, found = (
            {str(p.relative_to(run)): p.read_bytes() for p in sorted(run.glob(pattern))}
            for run in (demo_run, tmp_path)
        )
        if pattern == "report/table.txt":  # Its signature hashes a checkpoint, and that holds timings.
            expected, found = (files[pattern].partition(b"lm:")[0] for files in (expected, found))
        assert expected and found == expected, pattern


@pytest.fixture
def small_disk(tmp_path):
    if subprocess.run(["mount", "-t", "tmpfs", "-o", "size=80M", "tmpfs", tmp_path]).returncode:
        pytest.skip("needs the right to mount a tmpfs")
    yield tmp_path
    execute("umount", tmp_path)


@pytest.mark.parametrize("room", [0, 30_000, 2_000_000])
def test_a_full_disk_is_named_and_damages_nothing(demo_run, small_disk, room):
    run = shutil.copytree(demo_run, small_disk / "run")
    (small_disk / "filler").write_bytes(bytes(shutil.disk_usage(run).free - room))
    changes = sets("lm.finetune.updates=160")
    arguments = "run", DEMO_CONFIG, "--out", run, "--stage", "lm-finetune", *changes
    message = error_of(*arguments)
    assert "No space left on device" in message or "the disk is full" in message
    assert same_weights(*(folder / "lm-finetune/checkpoint_best.pt" for folder in (demo_run, run)))
    (small_disk / "filler").unlink()
    assert "update 160/160" in untranslate(*arguments).stderr
