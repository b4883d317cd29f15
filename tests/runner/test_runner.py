import fcntl
import shutil
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace

import pytest
from helpers import (
    DEMO,
    DEMO_CONFIG,
    ROOT,
    error_of,
    execute,
    lines_of,
    same_weights,
    sets,
    start_untranslate,
    untranslate,
    wait_for,
    write_lines,
)

from untranslate import UserError
from untranslate.runner.local import as_shell_script, run_stages
from untranslate.runner.settings import Resources
from untranslate.runner.stage import Stage, command
from untranslate.runner.stage_record import Record
from untranslate.runner.training_log import best_validation


def copying_stages(source, setting=1):
    first = Stage(
        "first", [command("cp", source, "first.partial/out")], {"n": setting}, user_files={"data": source}
    )
    return [first, Stage("second", [command("cp", "first/out", "second.partial/out")], {}, ["first/out"])]


def test_only_what_a_change_affects_is_redone(tmp_path, capsys):
    source, run = write_lines(tmp_path / "in", ["a"]), tmp_path / "run"

    def messages(setting):
        run_stages(copying_stages(source, setting), run, Resources())
        return [line for line in capsys.readouterr().err.splitlines() if not line.startswith(" ")]

    assert messages(1) == ["first: starting", "second: starting"]
    assert messages(1) == ["first: up to date", "second: up to date"]
    assert messages(2) == ["first: redoing, because n changed from 1 to 2", "second: up to date"]
    write_lines(source, ["b"])
    assert messages(2) == [
        "first: redoing, because data changed",
        "second: redoing, because first/out changed",
    ]
    (run / "second/out").unlink()
    assert messages(2) == ["first: up to date", "second: redoing, because out is missing"]
    assert lines_of(run / "second/out") == ["b"]


def test_a_failed_redo_names_its_cause_and_loses_nothing(tmp_path):
    run = tmp_path / "run"
    run_stages(copying_stages(write_lines(tmp_path / "in", ["a"])), run, Resources())
    with pytest.raises(UserError, match=r"first failed: no good \(log: .*log\.txt\)"):
        run_stages([Stage("first", [command("python", "-c", "exit('no good')")], {})], run, Resources())
    assert lines_of(run / "first/out") == ["a"]


def test_foreign_busy_and_newer_folders_are_refused(tmp_path):
    stages = copying_stages(write_lines(tmp_path / "in", ["a"]))
    with pytest.raises(UserError, match="neither empty nor a run folder"):
        run_stages(stages, tmp_path, Resources())
    run = tmp_path / "run"
    run_stages([], run, Resources())
    with (
        (run / ".first.lock").open("w") as lock,
        pytest.raises(UserError, match="another run is working on first"),
    ):
        fcntl.flock(lock, fcntl.LOCK_EX)
        run_stages(stages, run, Resources())
    (run / "run.json").write_text('{"format": 2}')
    with pytest.raises(UserError, match="has format 2"):
        run_stages(stages, run, Resources())


def test_a_stage_is_not_redone_while_another_run_reads_it(tmp_path):
    source, run = write_lines(tmp_path / "in", ["a"]), tmp_path / "run"
    first = copying_stages(source)[0]
    waiting = command("bash", "-c", "touch started; until [ -e go ]; do sleep 0.05; done")
    with ThreadPoolExecutor() as pool:
        reader = pool.submit(
            run_stages, [first, Stage("second", [waiting], {}, ["first/out"])], run, Resources()
        )
        try:
            wait_for((run / "started").exists, 30)
            with pytest.raises(UserError, match=r"another run is working on first .* or reading it"):
                run_stages(copying_stages(source, setting=2), run, Resources())
        finally:
            (run / "go").touch()
        reader.result()


def test_a_kill_after_the_last_checkpoint_adds_no_update(run_copy):
    finished = shutil.copytree(run_copy / "ssnmt", run_copy / "ssnmt.partial")
    replace(Record.load(finished), commands_done=0).save(finished)
    shutil.move(run_copy / "ssnmt", run_copy / "before")
    assert "already finished" in untranslate("run", DEMO_CONFIG, "--out", run_copy, "--stage", "ssnmt").stderr
    assert Record.load(run_copy / "ssnmt").outputs == Record.load(run_copy / "before").outputs
    assert len({(run_copy / name / "checkpoint_last.pt").read_bytes() for name in ("before", "ssnmt")}) == 1


def test_a_dry_run_is_a_script_in_which_names_stay_names(tmp_path):
    source, run = write_lines(tmp_path / "it's $(touch x) ;", ["a"]), tmp_path / "my run"
    script = as_shell_script(copying_stages(source), run, Resources())
    assert not run.exists()
    execute("bash", "-e", stdin=script)
    assert lines_of(run / "second/out") == ["a"] and not (run / "x").exists()


def test_a_moved_run_and_other_resources_redo_nothing(run_copy):
    done = untranslate("run", DEMO_CONFIG, "--out", run_copy, *sets("resources.threads=1"))
    assert done.stderr.count("up to date") == 12 and "starting" not in done.stderr
    assert "Meaning kept" in done.stdout


def test_a_changed_weight_marks_joint_training_and_what_follows(demo_run):
    script = untranslate(
        "run", DEMO_CONFIG, "--out", demo_run, "--dry-run", *sets("systems.joint.beta=2")
    ).stdout
    stale = [line[2:] for line in script.splitlines() if line.startswith("# ") and "up to date" not in line]
    assert stale == ["joint", "generate-joint", "export", "evaluate", "report"]


@pytest.mark.parametrize("stage", ["prepare", "dae", "lm", "ssnmt", "joint", "generate"])
def test_each_stage_script_ends_at_its_stage(stage, tmp_path):
    script = execute(ROOT / "scripts" / f"{stage}.sh", DEMO_CONFIG, "--out", tmp_path, "--dry-run").stdout
    assert script.splitlines()[-1].startswith(f"mv {stage}")


def test_an_unknown_stage_lists_the_known():
    assert "prepare, dae, lm-pretrain" in error_of("run", DEMO_CONFIG, "--stage", "nope")


def test_a_killed_run_ends_as_an_undisturbed_one(run_copy, tmp_path):
    """Joint training with dropout, validated on round trips, and killed in the middle of its first epoch."""
    changes = ["updates=45", "epoch_size=960", "save_every=10", "dropout=0.1", "validate_on=parallel"]
    options = sets(*(f"systems.joint.{change}" for change in changes), "resources.threads=1")
    options += sets(*(f"roundtrip.{side}={DEMO}/roundtrip.{side}.txt" for side in ("original", "translated")))
    untranslate("run", DEMO_CONFIG, *options, "--stage", "roundtrip", "--out", run_copy)
    killed = shutil.copytree(run_copy, tmp_path / "killed")
    arguments = ["run", DEMO_CONFIG, *options, "--stage", "joint", "--out"]
    untranslate(*arguments, run_copy)

    with start_untranslate(*arguments, killed) as process:
        wait_for((killed / "joint.partial/checkpoint_last.pt").exists)
        process.kill()
    assert "joint: resuming" in untranslate(*arguments, killed).stderr

    assert (
        "Loaded checkpoint joint.partial/checkpoint_last.pt (epoch 1"
        in (killed / "joint/log.txt").read_text()
    )
    for name in ("epoch001.tsv", "epoch002.tsv"):
        assert lines_of(killed / "joint/pairs" / name) == lines_of(run_copy / "joint/pairs" / name)
    assert same_weights(*(run / "joint/checkpoint_last.pt" for run in (run_copy, killed)))
    assert float(best_validation(killed / "joint")["valid_sup_loss"]) < 0.1
