import os
import subprocess
import sys
import time
from pathlib import Path

from untranslate.runner.process import PROGRAMS

ROOT = Path(__file__).parent.parent
DEMO, DEMO_CONFIG = ROOT / "data" / "demo", ROOT / "configs" / "demo.yaml"
SMALL_ENCODER = "sentence-transformers/all-MiniLM-L6-v2"
ENVIRONMENT = os.environ | {"PATH": os.pathsep.join([PROGRAMS, os.environ["PATH"]])}


def lines_of(path):
    return Path(path).read_text(encoding="utf-8").splitlines()


def write_lines(path, lines):
    path.write_text("".join(line + "\n" for line in lines), encoding="utf-8")
    return path


def execute(*arguments, stdin="", cwd=ROOT, succeeds=True):
    done = subprocess.run(
        list(map(str, arguments)),
        input=stdin,
        cwd=cwd,
        env=ENVIRONMENT,
        capture_output=True,
        encoding="utf-8",
    )
    assert (done.returncode == 0) == succeeds, done.stdout[-2000:] + done.stderr[-2000:]
    return done


def untranslate(*arguments, **options):
    return execute(sys.executable, "-m", "untranslate", *arguments, **options)


def error_of(*arguments, **options):
    """The message of a command that must fail with one line and no traceback."""
    stderr = untranslate(*arguments, succeeds=False, **options).stderr
    assert "Traceback" not in stderr
    assert stderr.splitlines()[-1].startswith("error: ")
    return stderr.splitlines()[-1]


def sets(*overrides):
    return [word for override in overrides for word in ("--set", override)]


def wait_for(condition, seconds=900):
    deadline = time.monotonic() + seconds
    while not condition():
        assert time.monotonic() < deadline, "timed out"
        time.sleep(0.05)


def start_untranslate(*arguments, **options):
    command = [sys.executable, "-m", "untranslate", *map(str, arguments)]
    return subprocess.Popen(command, env=ENVIRONMENT, **options)


def same_weights(first, second):
    import torch

    import fairseq_plugins  # noqa: F401 (lets torch load the checkpoints)

    one, other = (torch.load(path)["model"] for path in (first, second))
    return all(torch.equal(one[name], other[name]) for name in one)


def invoke(*arguments, stdin=None):
    """Run a command in this process. A user's mistake is raised as UserError."""
    from typer.testing import CliRunner

    from untranslate.cli import app

    return CliRunner().invoke(app, list(map(str, arguments)), input=stdin, catch_exceptions=False)
