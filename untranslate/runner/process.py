"""Runs one command of a stage: its output goes to the log, and its progress to the terminal."""

import ctypes
import os
import re
import shutil
import signal
import subprocess
import sys
import sysconfig
from collections.abc import Iterable
from contextlib import ExitStack
from pathlib import Path
from typing import IO

from tqdm import tqdm

from untranslate.errors import PREFIX, UserError
from untranslate.runner.settings import Resources
from untranslate.runner.stage import Command, Stage, work_folder
from untranslate.runner.training_log import LOG, parse_log_line

PROGRAMS = sysconfig.get_path("scripts")  # fairseq's commands lie here, even if the venv is not activated
_REPORT = "report: "
_PR_SET_PDEATHSIG = 1
_FULL_DISK_BYTES = 1 << 20
_OUR_ERROR = re.compile(rf"(?:^{PREFIX}|untranslate\.errors\.UserError: )(.*)")
_WORKERS_ERROR = re.compile(r"^\[rank\d+\]: ([\w.]+Error: .*)")


def environment(resources: Resources) -> dict[str, str]:
    """The variables that every command gets."""
    variables = {"PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1", "PYTHONSAFEPATH": "1"}
    if resources.threads:
        variables["OMP_NUM_THREADS"] = str(resources.threads)
    if resources.device == "cpu":
        variables["CUDA_VISIBLE_DEVICES"] = ""
    return variables


def _whole_environment(resources: Resources) -> dict[str, str]:
    variables = (
        os.environ | environment(resources) | {"PATH": os.pathsep.join([PROGRAMS, *os.get_exec_path()])}
    )
    if "SLURM_CPUS_PER_TASK" in variables:  # In SLURM 22.05 to 23.11, srun does not inherit the job's.
        variables.setdefault("SRUN_CPUS_PER_TASK", variables["SLURM_CPUS_PER_TASK"])
    return variables


def run_command(command: Command, stage: Stage, run: Path, resources: Resources) -> None:
    """Run it in the run folder. If it fails, the error gives the cause that its output shows."""
    log_path = run / work_folder(stage.name) / LOG
    program, *arguments = command.arguments
    with ExitStack() as stack:
        log = stack.enter_context(log_path.open("a", encoding="utf-8", buffering=1))
        output = stack.enter_context((run / command.stdout).open("wb")) if command.stdout else None
        process = subprocess.Popen(
            [sys.executable if program == "python" else program, *arguments],
            cwd=run,
            env=_whole_environment(resources),
            stdin=subprocess.DEVNULL,
            stdout=output or subprocess.PIPE,
            stderr=subprocess.PIPE if output else subprocess.STDOUT,
            encoding="utf-8",
            errors="replace",
            preexec_fn=die_with_parent,
        )
        stack.enter_context(process)
        stack.callback(process.kill)
        training = "fairseq-train" in command.arguments
        cause = _follow(process.stdout or process.stderr or [], log, stage, training)
        status = process.wait()
    if status < 0:
        raise UserError(f"{stage.name} was killed by {signal.Signals(-status).name}; run again to resume")
    if status > 0:
        # PyTorch reports a failed write as "unexpected pos".
        if shutil.disk_usage(run).free < _FULL_DISK_BYTES:
            cause = "the disk is full; make room and run again to resume"
        raise UserError(f"{stage.name} failed: {cause} (log: {log_path})")


def die_with_parent() -> None:
    # Otherwise training would outlive a killed runner and write beside the run that resumes it.
    if sys.platform == "linux":
        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, signal.SIGKILL)


def _follow(lines: Iterable[str], log: IO[str], stage: Stage, training: bool) -> str:
    """Returns what best explains a failure. Launchers of workers end with lines that explain nothing."""
    last_line = error = ""
    on_terminal = sys.stderr.isatty()
    with tqdm(
        total=stage.updates, desc=f"  {stage.name}", unit="update", disable=not (training and on_terminal)
    ) as bar:
        for line in lines:
            log.write(line)
            last_line = line.strip() or last_line
            if found := _OUR_ERROR.search(line) or (not error and _WORKERS_ERROR.search(line)):
                error = found[1]
            source, figures = parse_log_line(line)
            if source == "train_inner":
                bar.set_postfix(loss=figures["loss"], refresh=False)
                bar.update(int(figures["num_updates"]) - bar.n)
            elif source == "valid":
                shown = (name for name in ("loss", "bertscore", "damaged") if f"valid_{name}" in figures)
                scores = ", ".join(f"{name} {float(figures[f'valid_{name}']):.3f}" for name in shown)
                bar.write(
                    f"  update {figures['valid_num_updates']}/{stage.updates}: dev {scores}", sys.stderr
                )
            elif line.startswith(_REPORT) or f"| {_REPORT}" in line:
                bar.write("  " + line.partition(_REPORT)[2].strip(), sys.stderr)
    return error or last_line
