"""A finished run whose files have since been cut, and a dry run whose step fails."""

import json
import random

import pytest
from helpers import DEMO_CONFIG, execute

from untranslate import UserError
from untranslate.recipes.registry import load_config, plan
from untranslate.runner.local import as_shell_script, claim, run_stages, stale_stages
from untranslate.runner.settings import Resources
from untranslate.runner.stage import Stage, command
from untranslate.runner.stage_record import Record

UNREAD = ("checkpoint_last.pt", ".lock")


def test_each_file_of_a_finished_run_is_missed_when_it_is_cut(run_copy):
    stages, rng = plan(load_config(DEMO_CONFIG)), random.Random(1)
    for stage in stages:  # A run that the first release made, named in UNTRANSLATE_TEST_RUN, has no sizes.
        record = Record.load(run_copy / stage.name)
        record.note_outputs(run_copy / stage.name)
        record.save(run_copy / stage.name)
    assert not stale_stages(stages, run_copy)
    files = [p for p in sorted(run_copy.rglob("*")) if p.is_file() and p.stat().st_size > 2]
    files = [p for p in files if not p.name.endswith(UNREAD) and "tensorboard" not in p.parts]
    files = [p for p in files if p.name != "preprocess.log"]
    assert len(files) > 90
    for path in files:
        whole = path.read_bytes()
        path.write_bytes(whole[: rng.choice([0, rng.randrange(len(whole) - 2)])])
        owner = [stage for stage in stages if stage.name == path.relative_to(run_copy).parts[0]]
        with pytest.raises(UserError, match=path.name):
            claim(run_copy)
            stale_stages(owner, run_copy)
        path.write_bytes(whole)


def two_stages():
    write = command("bash", "-c", "cd first.partial; echo text > read; echo text > unread")
    return [Stage("first", [write], {}), Stage("second", [command("true")], {}, ["first/read"])]


@pytest.mark.parametrize(("name", "left"), [("read", "te"), ("read", ""), ("unread", "")])
def test_a_run_of_the_first_release_notices_too_and_deleting_mends_it(tmp_path, name, left):
    run_stages(two_stages(), tmp_path, Resources())
    for path in tmp_path.glob("*/stage.json"):
        record = json.loads(path.read_text())
        del record["sizes"]
        path.write_text(json.dumps(record | {"format": 1}))
    assert not stale_stages(two_stages(), tmp_path)
    (tmp_path / "first" / name).write_text(left)
    with pytest.raises(UserError, match=f"first/{name} has been cut .* delete it to redo first"):
        run_stages(two_stages(), tmp_path, Resources())
    (tmp_path / "first" / name).unlink()
    run_stages(two_stages(), tmp_path, Resources())
    assert (tmp_path / "first" / name).read_text() == "text\n"


@pytest.mark.parametrize("content", ['{"format": 1}', '{"format": 2, "settings": [], "inputs": 3}', "[]"])
def test_a_record_of_another_shape_is_named(tmp_path, content):
    (tmp_path / "stage.json").write_text(content)
    with pytest.raises(UserError, match=r"stage\.json is damaged"):
        Record.load(tmp_path)


@pytest.mark.parametrize("failing", [command("false"), command("cat", "absent", stdout="first.partial/out")])
def test_the_dry_runs_script_stops_at_a_step_that_fails(tmp_path, failing):
    stages = [Stage("first", [failing], {}), Stage("second", [command("true")], {})]
    execute("bash", stdin=as_shell_script(stages, tmp_path, Resources()), succeeds=False)
    assert [path.name for path in tmp_path.iterdir()] == ["first.partial"]
