"""The commands themselves, on the outputs that `test_outputs.py` tries by the library."""

import json
import os
import sys

import pytest
from helpers import execute, invoke, write_lines

from untranslate import UserError
from untranslate.formats import opening

OLD = "It is an essential part of the reform."
COMMANDS = [("rewrite", "--model", "phrases"), ("detect", "filter", "--below", "1")]
posix = pytest.mark.skipif(os.name != "posix", reason="needs a POSIX shell")


@pytest.fixture
def text(tmp_path):
    return write_lines(tmp_path / "s.txt", [OLD])


def shell(folder, *words, **options):
    return execute(
        "bash", "-c", '"$0" -m untranslate ' + " ".join(words), sys.executable, cwd=folder, **options
    )


@posix
@pytest.mark.parametrize(
    ("command", "redirection"),
    [
        (COMMANDS[0], "-o /dev/stdout >> log --explain /dev/stderr 2>> errors"),
        (COMMANDS[1], "-o /dev/fd/3 3>> log 2>> errors"),
    ],
)
def test_logs_are_appended_to(tmp_path, text, command, redirection):
    logs = [write_lines(tmp_path / name, ["earlier"]) for name in ("log", "errors")]
    shell(tmp_path, *command, "s.txt", redirection)
    log, errors = (path.read_text() for path in logs)
    assert log.startswith("earlier\nIt is a") and errors.startswith("earlier\n")
    assert ('"before"' if "--explain" in redirection else "kept 1 of 1") in errors


def test_a_dash_is_standard_output(tmp_path, text, monkeypatch):
    monkeypatch.chdir(tmp_path)
    assert json.loads(invoke(*COMMANDS[0], text, "-o", "out", "--explain", "-").stdout)["kept"]
    assert invoke(*COMMANDS[1], text, "-o", "-").stdout == OLD + "\n"
    assert sorted(os.listdir()) == ["out", "s.txt"]  # noqa: PTH208


@posix
@pytest.mark.parametrize("command", ["rewrite --explain s.txt < s.txt", "detect score s.txt >> s.txt"])
def test_an_output_is_not_the_redirected_input(tmp_path, text, command):
    assert "would be overwritten" in shell(tmp_path, command, succeeds=False).stderr
    assert text.read_text() == OLD + "\n"


@pytest.mark.parametrize("command", COMMANDS)
def test_a_line_that_is_appended_meanwhile_is_not_lost(text, monkeypatch, command):
    read = opening.read_raw_lines

    def read_and_append(path):
        yield from read(path)
        if len(list(path.parent.iterdir())) > 1:  # The copy is being written.
            write_lines(path, [OLD, "More."])

    monkeypatch.setattr(opening, "read_raw_lines", read_and_append)
    with pytest.raises(UserError, match="changed while"):
        invoke(*command, text, "-o", text)
    assert text.read_text() == f"{OLD}\nMore.\n" and list(text.parent.iterdir()) == [text]


@posix
@pytest.mark.parametrize("command", ["rewrite --model phrases", "detect score"])
def test_closed_standard_input(tmp_path, command):
    stderr = shell(tmp_path, command, "<&-", succeeds=False).stderr
    assert stderr == "error: standard input is closed; name a file\n"
