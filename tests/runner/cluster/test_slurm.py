import re
import shlex
import time

import pytest
from helpers import DEMO_CONFIG, ROOT, error_of, execute, lines_of, sets, untranslate, wait_for

from untranslate.recipes.registry import load_config, plan
from untranslate.runner import slurm as submission


def calls(run, *overrides):
    config = load_config(DEMO_CONFIG, overrides)
    script = submission.submission_script(plan(config), run, config)
    options = (
        dict(word[2:].partition("=")[::2] for word in shlex.split(line)[1:]) for line in script.split("\n")
    )
    return {call["job-name"].partition(".")[0]: call for call in options}


def test_jobs_follow_the_real_dependencies_and_only_models_get_a_gpu(tmp_path):
    options = ["all.time=12:00:00", "gpu.partition=a100", "lm.time=90", "lm-finetune.time=30", "cpu.mem=8G"]
    jobs = calls(
        tmp_path, "fp16=true", "workers=8", "resources.nodes=2", *(f"resources.slurm.{o}" for o in options)
    )
    assert jobs["dae"]["dependency"] == jobs["lm-pretrain"]["dependency"] == "singleton,afterok:prepare"
    assert [jobs[name]["time"] for name in ("dae", "lm-pretrain", "lm-finetune")] == ["12:00:00", "90", "30"]
    assert [jobs["joint"][key] for key in ("nodes", "gres", "partition")] == ["2", "gpu:4", "a100"]
    assert [jobs["generate-joint"][key] for key in ("nodes", "gres")] == ["1", "gpu:1"]
    assert jobs["prepare"].keys() & {"gres", "partition", "mem"} == {"mem"}


def test_a_half_done_run_depends_only_on_new_jobs(demo_run):
    jobs = calls(demo_run, "systems.joint.beta=2")
    assert list(jobs) == ["joint", "generate-joint", "export", "evaluate", "report"]
    assert jobs["joint"]["dependency"] == "singleton"


def test_jobs_get_the_very_settings_that_were_submitted(tmp_path):
    for path in (DEMO_CONFIG, ROOT / "configs/studies/variants.yaml"):
        config = load_config(path, ["resources.slurm.all.time=1:30:00", "seed=7"])
        (tmp_path / "copy.yaml").write_text(submission._as_yaml(config))
        assert load_config(tmp_path / "copy.yaml") == config


@pytest.mark.parametrize(
    ("overrides", "message"),
    [
        (["resources.slurm.dea.time=5"], "resources.slurm.dea: name a stage"),
        (["workers=3", "resources.nodes=2"], "multiple of resources.nodes"),
    ],
)
def test_bad_resources(tmp_path, overrides, message):
    assert message in error_of("run", DEMO_CONFIG, "--out", tmp_path, "--slurm", *sets(*overrides))


def submit(run, *options):
    done = untranslate("run", DEMO_CONFIG, "--out", run, "--slurm", *sets("resources.threads=1"), *options)
    return dict(line.split("\t") for line in done.stdout.splitlines())


def job(number):
    return dict(re.findall(r"(\w+)=(\S*)", execute("scontrol", "show", "job", number).stdout))


def wait_for_queue():
    wait_for(lambda: time.sleep(2) or not execute("squeue", "-h").stdout, 1800)


@pytest.mark.slow
def test_the_demo_survives_a_cancelled_job(slurm, tmp_path):
    run = tmp_path / "it's 100%j $(touch x)"
    first = submit(run, *sets("dae.save_every=100"))
    assert len(first) == 12
    assert "scancel" in error_of("run", DEMO_CONFIG, "--out", run, "--slurm", *sets("seed=2"))
    wait_for((run / "dae.partial/checkpoint_last.pt").exists)
    execute("scancel", first["dae"])

    second = submit(run, *sets("dae.save_every=100"))
    assert "prepare" not in second and "dae" in second
    wait_for_queue()
    assert [job(first[name])["JobState"] for name in ("dae", "joint")] == ["CANCELLED"] * 2
    assert {job(number)["JobState"] for number in second.values()} == {"COMPLETED"}
    assert "dae: resuming" in (run / "slurm/dae.log").read_text()
    assert len(lines_of(run / "generate-joint/output.txt")) == 200 and (run / "report/report.html").exists()
    assert submit(run, *sets("dae.save_every=100")) == {}


@pytest.mark.slow
def test_two_workers_under_srun_requeue_near_the_time_limit(slurm, tmp_path):
    limit = (
        "resources.slurm.dae.time=20",
        "resources.slurm.dae.signal=B:USR1@1140",
        "resources.max_requeues=1",
    )
    training = "workers=2", "resources.nodes=1", "dae.updates=2000", "dae.save_every=50"
    jobs = submit(tmp_path, "--stage", "dae", *sets(*limit, *training))
    wait_for_queue()
    assert (job(jobs["dae"])["JobState"], job(jobs["dae"])["Restarts"]) == ("COMPLETED", "1")
    assert "dae: resuming" in (tmp_path / "slurm/dae.log").read_text()
    assert "training on 2 devices" in (tmp_path / "dae/log.txt").read_text()


@pytest.mark.slow
def test_a_stage_script_under_plain_sbatch(slurm, tmp_path):
    script = ROOT / "scripts/prepare.sh"
    execute("sbatch", "--wait", f"--output={tmp_path}/log", script, DEMO_CONFIG, "--out", tmp_path / "run")
    assert (tmp_path / "run/prepare/bin/dict.txt").exists()
