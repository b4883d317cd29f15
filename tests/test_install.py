"""The light install: `pip install --no-deps --no-compile -r requirements-light.lock .`"""

import json
import os
import re
import shutil
import sys
from importlib.metadata import packages_distributions

import pytest
import tomllib
from helpers import ROOT, execute, write_lines
from packaging.requirements import Requirement
from packaging.utils import canonicalize_name

LOCK = ROOT / "requirements-light.lock"
LIGHT = dict(re.findall(r"^([\w-]+)==(\S+)", LOCK.read_text(), re.MULTILINE))
NEEDED = list(
    map(Requirement, tomllib.loads((ROOT / "pyproject.toml").read_text())["project"]["dependencies"])
)
TEXT = ["# Notes", "", "We have taken the decision to carry out an analysis of the situation. It is late."]
WITHOUT = """
import json, sys
sys.modules.update(dict.fromkeys(json.loads(sys.argv.pop(1))))
from untranslate.cli import main
main()
"""


def rewrite_and_score(folder, *command):
    source = write_lines(folder / "notes.md", TEXT)
    execute(*command, "rewrite", source, "-o", "out.md", "--html", "review.html", cwd=folder)
    assert (folder / "out.md").read_text().startswith("# Notes\n\nWe ") and (folder / "review.html").exists()
    scores = json.loads(execute(*command, "detect", "score", source, "--json", cwd=folder).stdout)
    assert 0 < scores["mean_probability"] < 1
    failed = execute(*command, "run", ROOT / "configs/demo.yaml", cwd=folder, succeeds=False).stderr
    assert re.fullmatch("error: .*needs fairseq, which is not installed.*\n", failed)


def test_it_needs_no_other_package_and_nothing_of_posix(tmp_path):
    others = [
        module
        for module, packages in packages_distributions().items()
        if not {*LIGHT, "untranslate"} & set(map(canonicalize_name, packages))
        if module not in sys.stdlib_module_names
    ]
    assert {"torch", "scipy", "fairseq"} <= set(others)
    absent = json.dumps([*others, "fcntl", "grp", "pwd", "resource", "termios"])
    rewrite_and_score(tmp_path, sys.executable, "-c", WITHOUT, absent)


def test_its_versions_are_within_the_projects_bounds():
    assert [need for need in NEEDED if need.name in LIGHT and LIGHT[need.name] not in need.specifier] == []


@pytest.mark.parametrize(
    ("platform", "machine", "python", "has_wheels"),
    [
        ("linux", "x86_64", "3.11", True),
        ("linux", "x86_64", "3.12", True),
        ("linux", "x86_64", "3.13", False),
        ("darwin", "arm64", "3.12", False),
        ("win32", "AMD64", "3.11", False),
    ],
)
def test_a_plain_install_brings_fairseq_just_where_it_has_wheels(platform, machine, python, has_wheels):
    where = {"sys_platform": platform, "platform_machine": machine, "python_version": python}
    names = {need.name for need in NEEDED if not need.marker or need.marker.evaluate(where)}
    assert "torch" in names and any("fairseq" in name for name in names) == has_wheels


@pytest.mark.slow
@pytest.mark.parametrize("origin", ["wheel", "git"])
@pytest.mark.parametrize("python", os.environ.get("UNTRANSLATE_TEST_PYTHONS", sys.executable).split())
def test_a_fresh_install_is_small_and_works(python, origin, tmp_path):
    """It installs the last commit. UNTRANSLATE_TEST_PYTHONS lists the interpreters to try."""
    package = f"git+{ROOT.as_uri()}"
    if origin == "wheel":
        execute(sys.executable, "-m", "pip", "wheel", "--no-deps", "-w", tmp_path, package)
        package = next(tmp_path.glob("*.whl"))
    venv = tmp_path / "venv"
    execute(python, "-m", "venv", "--without-pip", venv)
    pip = sys.executable, "-m", "pip", "--python", venv / "bin/python"
    execute(*pip, "install", "--no-compile", "--no-deps", "-r", LOCK, package)
    rewrite_and_score(tmp_path, venv / "bin/untranslate")
    size = sum(path.stat().st_size for path in venv.rglob("*") if path.is_file() and not path.is_symlink())
    print(f"{size / 1e6:.0f} MB")
    shutil.rmtree(venv)
    assert size < 300e6
