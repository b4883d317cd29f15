"""Finds the commands on a page of the manual, and runs them as a reader would, in a copy of the clone.

python tests/manual.py docs/documents.md    # puts each command's real output below it, in the page
"""

import json
import os
import re
import shlex
import shutil
import subprocess
import sys
import tempfile
from pathlib import Path
from typing import NamedTuple
from unittest.mock import patch

from helpers import ENVIRONMENT, ROOT, invoke

from untranslate import UserError
from untranslate.rewriting.engine import load_engine
from untranslate.rewriting.models import model_folder

_BLOCK = re.compile(r"^```(console|bash|sh|python)\n(.*?)^```$", re.MULTILINE | re.DOTALL)
_COMMAND = r"(?P<command>.*<<'?(?P<end>\w+)'?.*\n(?:.*\n)*?(?P=end)|(?:.*[\\|]\n)*.+)\n"
_STEPS = {
    "console": re.compile(rf"^\$ {_COMMAND}(?P<output>(?:(?!\$ ).*\n)*)", re.MULTILINE),
    "bash": re.compile(rf"^(?!#){_COMMAND}(?P<output>)", re.MULTILINE),
}
_PROGRESS = re.compile(r"\r[^\r\n\]]*\] *\n?")
_NEEDS_A_SHELL = re.compile(r"[|<>;&$*~]")
# These need the network or the reader's own server. tests/test_install.py covers the installs.
SETS_UP = re.compile(
    r"(git clone|cd|source|pip install|python3? -m venv|scripts/(quickstart|test)\.sh"
    r"|llama-server|vllm|ollama|export)\b"
)


class Step(NamedTuple):
    language: str
    code: str
    output: slice  # where the page shows it


def steps_of(page):
    for block in _BLOCK.finditer(page):
        if block[1] == "python":
            yield Step("python", block[2], slice(0, 0))
            continue
        for step in _STEPS.get(block[1], _STEPS["bash"]).finditer(page, *block.span(2)):
            yield Step(block[1], step["command"], slice(*step.span("output")))


def copy_clone(folder):
    for name in ("configs", "data", "examples"):
        shutil.copytree(ROOT / name, folder / name)


class _Remembering:
    """An engine that edits each passage once, since a page runs many commands on one file."""

    def __init__(self, engine):
        self._engine, self._outcomes = engine, {}

    def edit(self, passages):
        if new := [passage for passage in passages if passage not in self._outcomes]:
            self._outcomes.update(zip(new, self._engine.edit(new), strict=True))
        return [self._outcomes[passage] for passage in passages]


_engines = {}


def _load_once(model, **options):
    key = repr((model_folder(model).resolve(), options))
    if key not in _engines:
        _engines[key] = _Remembering(load_engine(model, **options))
    return _engines[key]


def forget_models():
    _engines.clear()


@patch("untranslate.review.request.load_engine", _load_once)
def run(command):
    """Whether it worked, and all that it printed. Starting Python takes longer than most commands do."""
    if saved := re.search(r"--decisions (\S+)", command):
        _accept_every_edit(Path(saved[1]))
    if command.startswith("untranslate ") and not _NEEDS_A_SHELL.search(command):
        try:
            result = invoke(*shlex.split(command.replace("\\\n", " "), comments=True)[1:])
        except UserError as error:
            return False, f"error: {error}\n"
        status, output = result.exit_code, result.output
    else:
        shell = ["bash", "-o", "pipefail", "-c", command]
        done = subprocess.run(
            shell, input=b"", stdout=subprocess.PIPE, stderr=subprocess.STDOUT, env=ENVIRONMENT
        )
        status, output = done.returncode, done.stdout.decode()
    found_edits = status == 1 and "--diff" in command and " would change; " in output
    return status == 0 or found_edits, _PROGRESS.sub("", output)


def _accept_every_edit(decisions):
    """What the reader does in the browser, on the newest review page."""
    page = max(Path().glob("*.html"), key=lambda path: path.stat().st_mtime_ns).read_text(encoding="utf-8")
    saved = json.loads(re.search(r'id="decisions">(.*?)</script>', page)[1])
    for edit in (edit for file in saved["files"] for edit in file["edits"]):
        edit["accepted"] = True
    decisions.write_text(json.dumps(saved))


def renewed(page):
    """Commands that set up, train or ask an LLM keep the output that the page gives them."""
    parts, done = [], 0
    for step in steps_of(page):
        if (
            step.language == "python"
            or SETS_UP.match(step.code)
            or re.search("--llm |untranslate run ", step.code)
        ):
            continue
        worked, output = run(step.code)
        if not (worked or page[step.output].startswith("error: ")):
            sys.exit(f"{step.code}\n{output}")
        if step.language == "console":
            parts += [page[done : step.output.start], output]
            done = step.output.stop
    return "".join(parts) + page[done:]


if __name__ == "__main__":
    for path in [Path(name).absolute() for name in sys.argv[1:]]:
        with tempfile.TemporaryDirectory() as scratch:
            os.chdir(scratch)
            copy_clone(Path(scratch))
            path.write_text(renewed(path.read_text(encoding="utf-8")), encoding="utf-8")
