"""The guard, with proposals that no model made."""

import pytest
from hypothesis import given
from hypothesis import strategies as st

from untranslate.meaning.vocabulary import reads_as_english
from untranslate.rewriting.guard import Guard
from untranslate.rewriting.kinds import kind_of
from untranslate.rewriting.proposals import Outcome, Proposal, Verdict
from untranslate.text.passages import Passage, apply_changes, changes_between
from untranslate.text.sentences import SentenceSplitter


def proposal(text, old, new, confidence=None):
    assert old in text
    return Proposal((0, len(text)), tuple(changes_between(text, text.replace(old, new, 1))), confidence)


def refusal(text, old, new, *, locked=(), **options):
    ((decision,),) = Guard("en", **options).review([Passage(text, locked)], [[proposal(text, old, new)]])
    return decision.refusal


@pytest.mark.parametrize(
    ("text", "old", "new", "cause"),
    [
        ("It took 3 days and 5 nights.", "3 days and 5", "5 days and 3", "number"),
        ("We do not agree with it.", "do not agree", "agree", "negation"),
        ("We ask the Council to act.", "Council", "council", "name"),
        ("Okafor wants it done.", "Okafor", "Someone", "name"),
        ("It is therefore late.", "therefore", "however", "link"),
        ("We must act now.", "must", "should", "link"),
        ("It is often late.", "often ", "", "link"),
        ("It is late.", "is", "may be", "link"),
        ("It is done in a quick way.", "done in", "done in in", "repeats"),
        ("Allow me to\tthank you.", "Allow me to\t", "Let me ", "tab"),
        ("It is (in part) done.", "(in part)", "partly", "bracket"),
        ("It is – in part – done.", "– in part –", "- partly -", "symbol"),
        ("He said “in order to win” twice.", "in order to", "to", "quoted"),
        ("Run `in order to` now.", "in order to", "to", "cannot read"),
        ("You must be joking.", "must", "need to", "another sense"),
        ("She must have left early.", "must", "needs to", "another sense"),
        ("The buyer shall pay.", "shall", "will", "another sense"),
        ("It is the worst storm since we moved here.", "since", "because", "another sense"),
        ("We need medicinal products.", "medicinal products", "medicines", "term of art"),
        ("We met the Barcelona objectives.", "objectives", "goals", "term of art"),
        ("Help for schools must be kept.", "must", "need to", "agreement"),
        ("The lorry was travelling slowly.", "travelling", "traveling", "spelling"),
        ("We like the color of the center.", "center", "centre", "spelling"),
        ("Add a `register` decorator.", " a ", " an ", "spelling"),
        ("for test data only", "for", "For", "letter case"),
    ],
)
def test_what_the_rules_refuse(text, old, new, cause):
    assert cause in refusal(text, old, new)


@pytest.mark.parametrize(
    ("text", "old", "new"),
    [
        ("We must therefore act.", "We must therefore", "So we need to"),
        ("It is, however, late.", "It is, however,", "But it is"),
        ("It is the policy of the Union.", "policy of the Union", "Union's policy"),
        ("We stop, since it is late.", ", since", " because"),
        ("I should like to thank you.", "should like", "want"),
        ("The real solutions must be sought.", "must", "need to"),
        ("It is a error in the programme.", " a ", " an "),
        ("We are organising the labour.", "are organising", "organise"),
        ("It is late, we have to go.", ", we", ". We"),
    ],
)
def test_what_the_rules_allow(text, old, new):
    assert refusal(text, old, new) is None


@pytest.mark.parametrize("enabled", [True, False])
def test_the_glossary_and_locked_spans_hold_even_with_the_guard_off(enabled):
    text = "We use the Point  of Sale terminal daily."
    terms = ["point of sale", "SALE TERMINAL", "", "dai"]
    assert "glossary" in refusal(text, "of", "at", keep=terms, enabled=enabled)
    assert "glossary" in refusal(text, "terminal", "till", keep=terms, enabled=enabled)
    assert "protected" in refusal(text, "use", "run", locked=((3, 6),), enabled=enabled)
    assert refusal(text, "daily", "each day", keep=terms, enabled=enabled) is None


def test_of_edits_that_clash_the_surest_by_the_check_is_kept():
    class PrefersShort:
        def judge(self, proposals):
            return [Verdict(1 / len(p.before_and_after(text)[1]), None) for text, p in proposals]

    text = "We came in order to carry out a study."
    edits = [("in order", "so as", 0.9), ("in order to", "to", 0.1), ("carry out", "do", 0.5)]
    guard = Guard("en", checks=[PrefersShort()])
    (decisions,) = guard.review([Passage(text)], [[proposal(text, *edit) for edit in edits]])
    assert apply_changes(text, Outcome(decisions, []).changes) == "We came to do a study."


def test_two_edits_may_not_each_drop_one_of_two_links():
    text = "But it is, however, late."
    edits = [proposal(text, "But it", "It", 0.9), proposal(text, ", however,", "", 0.5)]
    (decisions,) = Guard("en").review([Passage(text)], [edits])
    assert [decision.refusal for decision in decisions] == [None, "changes a link or a hedge"]


@pytest.mark.parametrize(
    ("before", "after", "kind"),
    [
        ("We came in order to win.", "We came to win.", "wordy phrase"),
        ("We have already it done.", "We have already done it.", "word order"),
        ("It depends of you.", "It depends on you.", "preposition"),
        ("We want the reduction of costs.", "We want to reduce costs.", "noun for a verb"),
        ("We came, and won.", "We came and won.", "punctuation"),
        ("The actual rules are old.", "The current rules are old.", "word choice"),
    ],
)
def test_kinds(before, after, kind):
    assert kind_of(before, after) == kind


@pytest.mark.parametrize(
    ("text", "english"),
    [
        ("Golfer Langer is awarded the Sport Pyramid", True),
        ("Phosphorylation of the kinase by calmodulin upregulates autophagy", True),
        ("Je voudrais remercier la Commission pour le rapport", False),
        ("Wir haben die Frage in der Sitzung nicht beantwortet", False),
        ("De regering heeft in het voorjaar een plan gemaakt", False),
    ],
)
def test_english_is_told_from_other_languages(text, english):
    assert reads_as_english(text.split()) == english


_TEXTS = st.lists(st.sampled_from(["a", "the", "It's", ",", ".", " ", "  ", "\t", "é", "-", "東"])).map(
    "".join
)


@given(_TEXTS, _TEXTS)
def test_the_changes_between_two_texts_turn_one_into_the_other(old, new):
    changes = changes_between(old, new)
    assert apply_changes(old, changes) == new
    assert bool(changes) == (old != new)


def test_a_long_line_is_split_in_blocks_without_a_seam():
    spans = SentenceSplitter.for_language("en").spans("We agree, Mr. Lee. " * 2500)
    assert spans == [(19 * n, 19 * n + 18) for n in range(2500)]
