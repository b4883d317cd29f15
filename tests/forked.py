"""Runs a config's commands in forks of one process that has imported PyTorch and fairseq.

Those imports are nine tenths of a toy command's time. The `demo_run` fixture starts real processes.
"""

import multiprocessing
import os
import runpy
import subprocess
import sys
from importlib import import_module
from unittest.mock import patch

from typer.testing import CliRunner

from untranslate.cli import app

_CONTEXT = multiprocessing.get_context("forkserver")
_CONTEXT.set_forkserver_preload(["torch._dynamo", "fairseq", "transformers.modeling_utils", "sacremoses"])


def _execute(arguments, folder, stdout, log):
    import logging

    import torch

    torch.set_num_threads(1)
    os.chdir(folder)
    os.dup2(os.open(log, os.O_WRONLY | os.O_APPEND | os.O_CREAT), 2)
    os.dup2(os.open(stdout, os.O_WRONLY | os.O_TRUNC | os.O_CREAT) if stdout else 2, 1)
    logging.root.handlers.clear()
    if arguments[0] == "python":
        sys.argv = arguments[2:]
        runpy.run_module(arguments[2], run_name="__main__", alter_sys=True)
    elif arguments[0].startswith("fairseq-"):
        sys.argv = arguments
        import_module(arguments[0].replace("fairseq-", "fairseq_cli.")).cli_main()
    else:
        subprocess.run(arguments, check=True)


def run_command(command, stage, run, resources=None):
    log = run.absolute() / f"{stage.name}.partial" / "log.txt"
    process = _CONTEXT.Process(target=_execute, args=(command.arguments, run, command.stdout, log))
    process.start()
    process.join()
    assert process.exitcode == 0, log.read_text()[-3000:]


def run_forked(config, run, *overrides, stage=None):
    """As `untranslate run`. Returns the result, with its stdout and stderr."""
    options = [word for override in overrides for word in ("--set", override)]
    options += ["--stage", stage] if stage else []
    with patch("untranslate.runner.local.run_command", run_command):
        done = CliRunner().invoke(
            app, ["run", str(config), "--out", str(run), *options], catch_exceptions=False
        )
    assert done.exit_code == 0, done.output
    return done
