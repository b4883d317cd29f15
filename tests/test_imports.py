"""Imports point one way; docs/architecture.md has the layers."""

import ast
import re

import pytest
from helpers import ROOT

# Each part may import those of later rows only.
LAYERS = [
    ["__main__"],
    ["cli"],
    ["commands"],
    ["recipes"],
    ["runner", "teaching"],
    ["review", "detection", "bleu"],
    ["evaluation", "corpora"],
    ["judges", "rewriting", "mining"],
    ["formats", "meaning", "networks"],
    ["pretrained"],
    ["text"],
    ["outputs"],
    ["files"],
    ["errors"],
]
DEPTH = {part: depth for depth, parts in enumerate(LAYERS) for part in parts}
MODULES = sorted(
    path for path in (ROOT / "untranslate").rglob("*.py") if path != ROOT / "untranslate/__init__.py"
)


def imported_by(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


@pytest.fixture(scope="module")
def imports():
    """The names that each module imports. A module is the parts of its path."""
    return {
        path.relative_to(ROOT / "untranslate").with_suffix("").parts: list(imported_by(path))
        for path in MODULES
    }


def test_each_part_imports_only_those_below_it(imports):
    assert {module[0] for module in imports} <= DEPTH.keys()
    upwards = [
        f"{'/'.join(module)} imports {name}"
        for module, names in imports.items()
        for name in names
        if name.startswith("untranslate.") and (part := name.split(".")[1]) not in (module[0], "__version__")
        if DEPTH.get(part, -1) <= DEPTH[module[0]]
    ]
    assert upwards == []


def test_only_the_plugin_imports_fairseq(imports):
    assert [module for module, names in imports.items() if any(re.match("fairseq", n) for n in names)] == []


def test_a_recipe_imports_no_other_but_those_whose_pairs_it_can_train_on(imports):
    folders = {module[1] for module in imports if module[0] == "recipes" and len(module) > 2}
    used = {
        (module[1], name.split(".")[2])
        for module, names in imports.items()
        for name in names
        if module[0] == "recipes" and name.startswith("untranslate.recipes.")
    }
    assert {(a, b) for a, b in used if a != b and b in folders} == {
        ("style_transfer", "phrases"),
        ("style_transfer", "editor"),
    }
