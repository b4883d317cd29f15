"""Runs stages on this machine: skips those that still hold, resumes those cut short, redoes the rest."""

import shlex
import shutil
import sys
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path

from untranslate.errors import UserError
from untranslate.files import read_versioned, replace_folder, write_versioned
from untranslate.runner.process import PROGRAMS, environment, run_command
from untranslate.runner.settings import Resources
from untranslate.runner.stage import Stage, work_folder
from untranslate.runner.stage_record import Record

FORMAT = 1
_MARKER = "run.json"
# Interval checkpoints, and files whose writing a kill cut short.
_LEFTOVERS = ("checkpoint_[0-9]*.pt", "checkpoint*.tmp", "**/.*.partial")


def run_stages(stages: list[Stage], run: Path, resources: Resources) -> None:
    """Bring each of `stages` up to date in the folder `run`."""
    claim(run)
    for stage in stages:
        if _is_current(stage, run):
            say(f"{stage.name}: up to date")
            continue
        with ExitStack() as locks:
            locks.enter_context(_locked(run, stage.name, shared=False))
            # Another run may read these too, but must not redo them under us.
            for name in sorted(stage.needs):
                locks.enter_context(_locked(run, name, shared=True))
            _run_stage(stage, run, resources)


def stale_stages(stages: list[Stage], run: Path) -> set[str]:
    """Those that are out of date, and all that follow from them."""
    stale: set[str] = set()
    for stage in stages:
        if stage.needs & stale or not _is_current(stage, run):
            stale.add(stage.name)
    return stale


def as_shell_script(stages: list[Stage], run: Path, resources: Resources) -> str:
    """The commands of every stage, such that a shell can run them in a new run folder."""
    folder = shlex.quote(str(run.absolute()))
    variables = " ".join(f"{name}={shlex.quote(value)}" for name, value in environment(resources).items())
    lines = [
        "set -e",
        f"mkdir -p {folder}",
        f"cd {folder}",
        f'export PATH={shlex.quote(PROGRAMS)}:"$PATH" {variables}',
    ]
    stale = stale_stages(stages, run)
    for stage in stages:
        work = work_folder(stage.name)
        lines += [
            "",
            f"# {stage.name}" + ("" if stage.name in stale else " (up to date)"),
            f"mkdir -p {work}",
        ]
        for command in stage.commands:
            lines.append(shlex.join(command.arguments) + (f" > {command.stdout}" if command.stdout else ""))
        lines.append(f"mv {work} {stage.name}")
    return "\n".join(lines)


def say(message: str) -> None:
    """Tell the user of progress, on standard error."""
    print(message, file=sys.stderr, flush=True)


def claim(run: Path) -> None:
    """Stages replace folders, so they never start among somebody's other files."""
    if (run / _MARKER).exists():
        read_versioned(run / _MARKER, FORMAT, "a run folder")
        return
    run.mkdir(parents=True, exist_ok=True)
    if any(not entry.name.startswith(".") for entry in run.iterdir()):
        raise UserError(f"{run} is neither empty nor a run folder; choose another with --out")
    write_versioned(run / _MARKER, FORMAT, {})


@contextmanager
def _locked(run: Path, name: str, *, shared: bool) -> Iterator[None]:
    import fcntl  # Windows has none, and can still print a dry run.

    kind = fcntl.LOCK_SH if shared else fcntl.LOCK_EX
    with (run / f".{name}.lock").open("a+") as lock:
        try:
            fcntl.flock(lock, kind | fcntl.LOCK_NB)
        except BlockingIOError:
            raise UserError(f"another run is working on {name} in {run}, or reading it") from None
        yield


def _is_current(stage: Stage, run: Path) -> bool:
    finished = Record.load(run / stage.name)
    if finished is None or finished.differences(Record.expected(stage, run), run / stage.name):
        return False
    finished.refuse_damage(run / stage.name)
    return True


def _run_stage(stage: Stage, run: Path, resources: Resources) -> None:
    work = run / work_folder(stage.name)
    record = _start_or_resume(stage, run, work)
    for command in stage.commands[record.commands_done :]:
        started = time.monotonic()
        run_command(command, stage, run, resources)
        record.commands_done += 1
        record.seconds = round(record.seconds + time.monotonic() - started, 1)
        record.save(work)
    for leftover in [path for pattern in _LEFTOVERS for path in work.glob(pattern) if path.is_file()]:
        leftover.unlink()
    record.note_outputs(work)
    record.save(work)
    replace_folder(work, run / stage.name)
    say(f"  done in {record.seconds:.0f} s")


def _start_or_resume(stage: Stage, run: Path, work: Path) -> Record:
    expected, unfinished = Record.expected(stage, run), Record.load(work)
    if unfinished and not unfinished.differences(expected, work):
        say(f"{stage.name}: resuming")
        return unfinished
    folder = work if unfinished else run / stage.name
    earlier = Record.load(folder)
    say(
        f"{stage.name}: "
        + (f"redoing, because {earlier.differences(expected, folder)}" if earlier else "starting")
    )
    shutil.rmtree(work, ignore_errors=True)
    work.mkdir()
    expected.save(work)
    return expected
