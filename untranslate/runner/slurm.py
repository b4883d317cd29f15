"""Submits the stages of a run as SLURM jobs, and requeues a job that nears its time limit."""

import hashlib
import os
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import yaml

from untranslate.errors import UserError
from untranslate.files import write_text
from untranslate.runner.local import claim, say, stale_stages
from untranslate.runner.settings import Resources, RunSettings
from untranslate.runner.stage import Stage

FOLDER = "slurm"
_GROUPS = ("all", "cpu", "gpu")
_WARNING_SECONDS = 60


def submit(stages: list[Stage], run: Path, config: RunSettings) -> None:
    """One job for each stage that is out of date. It depends only on jobs submitted by this call."""
    claim(run)
    _refuse_other_settings(run, config)
    # Jobs read a copy, so that the config can be edited for the next experiment while they wait.
    (run / FOLDER).mkdir(exist_ok=True)
    write_text(_config_copy(run, config), _as_yaml(config))
    stale, jobs = stale_stages(stages, run), dict[str, str]()
    for stage in stages:
        if stage.name not in stale:
            say(f"{stage.name}: up to date")
            continue
        after = [jobs[name] for name in sorted(stage.needs & stale)]
        # On a federation the answer is ID;CLUSTER.
        jobs[stage.name] = _call(_sbatch(stage, run, config, after)).strip().partition(";")[0]
        print(f"{stage.name}\t{jobs[stage.name]}", flush=True)
    say(f"Submitted {len(jobs)} jobs. Their logs go to {run / FOLDER}")


def submission_script(stages: list[Stage], run: Path, config: RunSettings) -> str:
    """What `submit` would call, with the names of stages in place of job ids."""
    stale = stale_stages(stages, run)
    calls = (_sbatch(s, run, config, sorted(s.needs & stale)) for s in stages if s.name in stale)
    return "\n".join(map(shlex.join, calls))


def check_selectors(stages: list[Stage], resources: Resources) -> None:
    """Refuse SLURM options that are set for no stage of this config."""
    for selector in resources.slurm:
        if selector not in _GROUPS and not any(stage.is_called(selector) for stage in stages):
            raise UserError(f"resources.slurm.{selector}: name a stage of this config, or all, cpu or gpu")


def requeue_when_warned(resources: Resources) -> None:
    """Inside a job, SIGUSR1 is SLURM's warning that the time is nearly up."""
    job = os.environ.get("SLURM_JOB_ID")
    if not job:
        return

    def requeue(*_: object) -> None:
        if int(os.environ.get("SLURM_RESTART_COUNT", 0)) < resources.max_requeues:
            # If SLURM refuses, it says why, and the work goes on for the time that is left.
            subprocess.run(["scontrol", "requeue", job], check=False)

    signal.signal(signal.SIGUSR1, requeue)


def _sbatch(stage: Stage, run: Path, config: RunSettings, after: list[str]) -> list[str]:
    folder = run.resolve()
    # `singleton` waits for a job that an earlier submission started on the same stage.
    dependencies = ["singleton", *(f"afterok:{job}" for job in after)]
    options = _resources(stage, config) | {
        "job-name": f"{stage.name}.{_digest(str(folder))}",
        "comment": _settings_digest(config),
        "dependency": ",".join(dependencies),
        "kill-on-invalid-dep": "yes",
        "output": f"{str(folder).replace('%', '%%')}/{FOLDER}/{stage.name}.log",
        "open-mode": "append",
        "parsable": True,
    }
    job = [sys.executable, "-m", "untranslate", "run", str(_config_copy(folder, config))]
    job += ["--out", str(folder), "--stage", stage.name]
    given = ((name, value) for name, value in options.items() if value is not False)
    flags = [f"--{name}" if value is True else f"--{name}={value}" for name, value in given]
    return ["sbatch", *flags, f"--wrap=exec {shlex.join(job)}"]


def _resources(stage: Stage, config: RunSettings) -> dict[str, object]:
    """What the stage needs, then the user's options from the most general to the most particular."""
    resources = config.resources
    workers, nodes = (config.workers or 1, resources.nodes or 1) if stage.updates else (1, 1)
    on_gpu = config.needs_gpu and stage.runs_a_model
    options: dict[str, object] = {
        "nodes": nodes,
        "ntasks-per-node": workers // nodes,
        "cpus-per-task": resources.threads or False,
        "gres": on_gpu and f"gpu:{workers // nodes}",
        "requeue": True,
        "signal": f"B:USR1@{_WARNING_SECONDS}",
    }
    named = sorted(filter(stage.is_called, resources.slurm), key=len)
    for selector in ("all", "gpu" if on_gpu else "cpu", *named):
        options |= {name.replace("_", "-"): v for name, v in resources.slurm.get(selector, {}).items()}
    return options


def _refuse_other_settings(run: Path, config: RunSettings) -> None:
    """Jobs with two sets of settings would take turns to redo each other's stages."""
    queue = [line.split() for line in _call(["squeue", "--me", "--noheader", "-o", "%i %k %j"]).splitlines()]
    ours = [job for job in queue if job[-1].endswith(f".{_digest(str(run.resolve()))}")]
    if others := [job[0] for job in ours if job[1] != _settings_digest(config)]:
        raise UserError(f"jobs with other settings work in {run}; wait, or run: scancel {' '.join(others)}")


def _call(arguments: list[str]) -> str:
    try:
        done = subprocess.run(arguments, capture_output=True, text=True, check=False)
    except FileNotFoundError:
        raise UserError(f"--slurm needs SLURM's commands, but {arguments[0]} is not on PATH") from None
    if done.returncode:
        raise UserError(f"{arguments[0]} failed: {'; '.join(done.stderr.strip().splitlines())}")
    return done.stdout


def _config_copy(run: Path, config: RunSettings) -> Path:
    return run / FOLDER / f"config-{_digest(_as_yaml(config))}.yaml"


def _as_yaml(config: RunSettings) -> str:
    return yaml.safe_dump(config.model_dump(mode="json", exclude_unset=True), sort_keys=False)


def _settings_digest(config: RunSettings) -> str:
    return _digest(config.model_dump_json(exclude={"resources"}))


def _digest(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:8]
