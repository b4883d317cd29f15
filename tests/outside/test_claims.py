import pytest

from untranslate.errors import UserError
from untranslate.meaning.claims.entailment import around_the_change
from untranslate.meaning.claims.rules import changed_claim
from untranslate.meaning.claims.word_lists import load_word_lists
from untranslate.meaning.nouns import is_common_noun
from untranslate.rewriting import outside
from untranslate.rewriting.outside import outside_guard
from untranslate.rewriting.outside_checks import ClaimCheck
from untranslate.rewriting.outside_settings import Outside
from untranslate.rewriting.proposals import Proposal
from untranslate.rewriting.rules import broken_rule
from untranslate.text.passages import Passage, changes_between

LISTS = {language: load_word_lists(language) for language in ("en", "de")}
# The language, a sentence, its edit, and why that is refused.
CASES = """
en | It seems that the pump is broken. | The pump is broken. | changes a hedge
en | You should leave. | You must leave. | changes a duty
en | Some towns have a library. | All towns have a library. | changes a quantifier
en | The shop opened at nine. | The shop opens at nine. | changes the tense
en | The team makes use of maps. | The team used maps. | changes the tense
en | We left before the vote. | We left after the vote. | changes a link
en | The bank sued the farmer. | The farmer sued the bank. | changes who does what
en | The bank sued the farmer. | The bank was sued by the farmer. | changes who does what
en | The bank sued the farmer. | The farmer was sued by the bank. |
en | I do not envy you this task. | This task is not envied. | changes who does what
en | We - and they - will pay. | We and they - will pay. | leaves a dash or a quotation mark without its pair
en | The war is over. | 'The war is over. | leaves a dash or a quotation mark without its pair
en | Rents have risen. | Rents have fallen. | says the opposite
en | The step is legal. | The step is illegal. | says the opposite
en | We signed the lease. | We signed the lease gladly. | adds words of its own
en | We help farmers in dry regions. | We help farmers. | drops words that matter
en | We signed. | Here is the edited text: We signed. | adds chatter
en | We organise it. | We organize it. | changes only the spelling
en | We carried out an examination of the costs. | We examined the costs. |
en | We must, however, act. | But we must act. |
en | Cats and dogs may enter. | Dogs and cats may enter. |
en | The protection of consumers comes first. | Consumer protection comes first. |
de | Das ist vielleicht falsch. | Das ist falsch. | changes a hedge
de | Wir müssen handeln. | Wir sollten handeln. | changes a duty
de | Einige Städte sparen. | Alle Städte sparen. | changes a quantifier
de | Der Saal ist voll. | Der Saal war voll. | changes the tense
de | Wir zahlen, weil er liefert. | Wir zahlen, wenn er liefert. | changes a link
de | Der Rat bat die Bank um Hilfe. | Die Bank bat den Rat um Hilfe. | changes who does what
de | Die Preise steigen. | Die Preise sinken. | says the opposite
de | Wir helfen Bauern in trockenen Tälern. | Wir helfen Bauern. | drops words that matter
de | Wir zahlen. | Hier ist der überarbeitete Satz: Wir zahlen. | adds chatter
de | Ich weiß, daß er kommt. | Ich weiß, dass er kommt. | changes only the spelling
de | Wir wollen eine Prüfung der Kosten vornehmen. | Wir wollen die Kosten prüfen. |
de | Der Schutz der Verbraucher zählt. | Der Verbraucherschutz zählt. |
de | Aus diesem Grund stimme ich zu. | Deshalb stimme ich zu. |
"""


@pytest.mark.parametrize("case", CASES.strip().splitlines())
def test_what_the_word_lists_refuse(case):
    language, before, after, refusal = map(str.strip, case.split("|"))
    assert changed_claim(before, after, LISTS[language]) == (refusal or None)


@pytest.mark.parametrize(
    ("before", "after", "is_sound"),
    [
        ("I should therefore like to speak.", "So I would like to speak.", True),
        ("I should therefore like to speak.", "I would like to speak.", False),
        ("I should like to thank you.", "May I thank you.", True),
        ("We express our thanks to you.", "We thank you.", True),
        ("It closed on account of the rain.", "It closed because of the rain.", True),
        ("It closed on account of the rain.", "It closed in the rain.", False),
        ("It ought always to be free.", "It should always be free.", True),
        ("Neither will I go.", "Nor will I go.", True),
        ("It does not exceed a metre.", "It is no longer than a metre.", True),
        ("Do not go.", "Don't go.", True),
        ("We do not go.", "We never go.", False),
    ],
)
def test_a_link_or_a_negation_may_change_its_wording_only(before, after, is_sound):
    assert (broken_rule(before, changes_between(before, after), "en") is None) == is_sound


@pytest.mark.parametrize(
    ("word", "others", "is_common"),
    [
        ("Rahmen", "in der Forschung", True),
        ("Prüfung", "die Kosten prüfen", True),
        ("Schutz", "der Verbraucherschutz", True),
        ("Verbraucherschutz", "der Schutz der Verbraucher", True),
        ("Regierung", "die Kommission", False),
        ("Niger", "in Nigeria", False),
        ("Müller", "Herr Meier", False),
    ],
)
def test_a_german_noun_is_told_from_a_name(word, others, is_common):
    assert is_common_noun(word, others.split(), "de") == is_common


@pytest.mark.parametrize(
    ("content", "message"),
    [
        ("grammar: [le", "not YAML"),
        ("grammar: (le\nkinds: {}", "grammar: .*not a regular expression"),
        ("grammar: le", "kinds: Field required"),
        ("format: 2\ngrammar: le\nkinds: {}", "format"),
        ("", "the file"),
    ],
)
def test_faulty_word_lists_are_named(tmp_path, content, message):
    (path := tmp_path / "fr.yaml").write_text(content)
    with pytest.raises(UserError, match=message):
        load_word_lists("fr", path)


def test_the_smallest_word_lists_serve_another_language(tmp_path):
    (path := tmp_path / "fr.yaml").write_text("grammar: il|de\nkinds: {changes a duty: [{words: doit}]}")
    lists = load_word_lists("fr", path)
    assert changed_claim("Il doit partir.", "Il peut partir.", lists) == "changes a duty"
    assert changed_claim("Il doit partir vite.", "Il doit vite partir.", lists) is None


def test_the_model_reads_only_the_words_near_a_change():
    far, near = "far " * 30, "near " * 8
    shown = around_the_change(f"{far}{near}old {near}{far}", f"{far}{near}new {near}{far}")
    assert shown == (f"{near}old {near}".strip(), f"{near}new {near}".strip())


@pytest.mark.parametrize(
    ("after", "risk", "refusal"),
    [
        ("We should aid farmers in dry regions.", 0.5, None),
        ("We should aid farmers in dry regions.", 0.8, "may change the meaning or break the grammar"),
        ("We should help farmers.", 0.5, "drops words that matter"),
        ("We should help farmers.", 0.05, None),
        ("We must help farmers.", 0.0, "changes a duty"),
    ],
)
def test_the_learned_check_overrules_only_the_rules_that_count_words(after, risk, refusal):
    old = "We should help farmers in dry regions."
    proposal = Proposal((0, len(old)), tuple(changes_between(old, after)))
    check = ClaimCheck(LISTS["en"], 0.5, lambda proposals: [risk] * len(proposals))
    assert check.judge([(old, proposal)])[0].refusal == refusal


def test_the_bundled_check_stops_a_fault_of_grammar():
    old = "She has been waiting for an answer."
    proposal = Proposal((0, len(old)), tuple(changes_between(old, "She has been waiting of an answer.")))
    ((decision,),) = outside_guard(Outside(), LISTS["en"]).review([Passage(old)], [[proposal]])
    assert decision.refusal == "may change the meaning or break the grammar"


def test_the_entailment_model_stops_what_no_list_knows(monkeypatch):
    old = "The mayor purchased the old theatre."
    edits = [old.replace("purchased", verb) for verb in ("bought", "demolished")]
    assert [changed_claim(old, new, LISTS["en"]) for new in edits] == [None, None]
    proposals = [[Proposal((0, len(old)), tuple(changes_between(old, new)))] for new in edits]
    monkeypatch.setattr(outside, "bundled_risks", lambda _: None)
    (good,), (harmful,) = outside_guard(Outside(), LISTS["en"]).review([Passage(old)] * 2, proposals)
    assert good.refusal is None
    assert harmful.refusal
    assert harmful.confidence < 0.5 < good.confidence
