"""The models that ship in the package."""

import re
from functools import cache

import pytest
from helpers import ROOT

from untranslate import Rewriter
from untranslate.rewriting.engine import load_engine
from untranslate.rewriting.models import BUNDLED
from untranslate.text.passages import Passage

pytestmark = pytest.mark.xdist_group("bundled")

# Each sentence tempts an editor, and the words beside it must stay.
TRAPS = {
    "Aid to farmers must be reduced.": "must be",
    "These are rules which we believe to be fair.": "be fair|are fair",
    "I can tell the difference.": "tell the difference",
    "It is a great deal for us.": "a great deal",
    "They have laid down their arms.": "laid down their arms",
    "I think it over every day.": "think it over",
    "Without regard to the costs, we went on.": "[Ww]ithout regard|Regardless",
    "You must be joking.": "must be joking",
    "We must have made a mistake.": "must have made",
    "I should like to remind you of your promise.": "remind you",
    "It is the largest investment in jobs since the Second World War.": "since the",
    "We must ensure that medicinal products are safe.": "medicinal products",
    "We will not achieve the Lisbon objectives in this way.": "Lisbon objectives",
    "The integration of immigrants is an important task.": "immigrants",
    "The tenant shall pay the rent on the first day of each month.": "shall pay",
    "We must therefore reject the proposal.": "must.*(therefore|So)|(Therefore|So|That is why).*must",
}


@cache
def rewriter(model, strength=0.5):
    return Rewriter(model, strength=strength)


def test_they_fit_a_wheel_of_100_megabytes_and_a_host_of_git():
    sizes = [path.stat().st_size for path in BUNDLED["editor"].parent.rglob("*") if path.is_file()]
    assert max(sizes) < 50_000_000
    assert sum(sizes) < 100_000_000


def test_the_readme_shows_what_the_default_model_really_does():
    shown = re.findall(r"^- (.+)\n\+ (.+)$", (ROOT / "README.md").read_text(encoding="utf-8"), re.MULTILINE)
    assert len(shown) >= 3
    for before, after in shown:
        # Processors round differently, so an edit at the very threshold may fall either way.
        assert rewriter(None).rewrite(before) == after or rewriter(None, 0.4).rewrite(before) == after


@pytest.mark.parametrize("strength", [0.5, 1])
@pytest.mark.parametrize("model", BUNDLED)
def test_meaning_and_grammar_survive_the_traps(model, strength):
    outputs = rewriter(model, strength).rewrite(list(TRAPS))
    assert [out for out, kept in zip(outputs, TRAPS.values(), strict=True) if not re.search(kept, out)] == []


@pytest.mark.parametrize("model", BUNDLED)
def test_facts_and_quoted_text_survive_beside_an_edit(model):
    lead = "Finally, I should like to take advantage of this occasion in order to"
    rest = ' thank Ms Okafor for not printing "I should like to resign" on 1,200 posters.'
    result = rewriter(model, 1).rewrite(lead + rest)
    assert result.endswith(rest)
    assert not result.startswith(lead)


@pytest.mark.parametrize("model", BUNDLED)
def test_a_headline_is_english_and_german_is_not(model):
    lines = ["Golfer Langer is awarded the Sport Pyramid", "Wir haben den Bericht gestern nicht gelesen."]
    headline, german = load_engine(model).edit(list(map(Passage, lines)))
    assert headline.skipped == []
    assert [skipped.reason for skipped in german.skipped] == ["not in the model's language"]
