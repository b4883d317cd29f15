"""The model that ships in the package."""

import re
from pathlib import Path

from untranslate import Rewriter
from untranslate.rewriting.proposers.seq2seq.folder import BUNDLED

ROOT = Path(__file__).parents[2]


def test_it_is_at_most_15_megabytes():
    assert sum(path.stat().st_size for path in BUNDLED.rglob("*") if path.is_file()) <= 15_000_000


def test_the_readme_shows_what_it_really_does():
    shown = re.findall(r"^- (.+)\n\+ (.+)$", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert len(shown) >= 3
    assert Rewriter(threads=1).rewrite(before for before, _ in shown) == [after for _, after in shown]


def test_facts_and_quoted_text_survive_beside_an_edit():
    rest = ' thank Ms Okafor for not printing "I should like to resign" on 1,200 posters.'
    result = Rewriter(strength=1, threads=1).rewrite("Finally, I should like to" + rest)
    assert result.endswith(rest)
    assert not result.startswith("Finally, I should like to")
