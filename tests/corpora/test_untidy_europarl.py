from collections import Counter

import pytest

from untranslate.corpora.europarl import parse_turns
from untranslate.corpora.passages import Passage, usable_sentences

ASHBY, DUVAL = '<SPEAKER ID=1 NAME="Ashby">', '<SPEAKER ID=2 NAME="Duval" LANGUAGE="FR">'
ONE, TWO = "The vote is today.", "They are against it."


def sentences(*lines):
    """Each with its speaker and language, or why it is left out."""
    passages = [
        Passage(turn.exclusion() or f"{turn.name} {language}".strip(), "mono", text)
        for turn in parse_turns(lines)
        for language, text in turn.passages()
    ]
    return [(found.group, found.text) for found in usable_sentences(passages, "en", Counter())]


@pytest.mark.parametrize(
    ("lines", "first", "second"),
    [
        ([ASHBY, f"{ONE} {DUVAL} {TWO}"], "Ashby", "Duval fr"),
        ([f"{ASHBY}{ONE}{DUVAL}", TWO], "Ashby", "Duval fr"),
        ([ASHBY, f"{ONE} <P> (FR) {TWO}"], "Ashby", "Ashby fr"),
        ([ASHBY, ONE, f"<P>(FR) {TWO}"], "Ashby", "Ashby fr"),
        (['<SPEAKER ID=1 LANGUAGE="UK" NAME="Ashby">', ONE, TWO], "Ashby en", "Ashby en"),
        (["<SPEAKER ID=1 LANGUAGE=uk NAME=Ashby>", ONE, TWO], "Ashby en", "Ashby en"),
        ([ASHBY, f"<SpeakerType>rapporteur. </SpeakerType> - (FR) {ONE} {TWO}"], "Ashby fr", "Ashby fr"),
        ([ASHBY, "<SpeakerType>Council</SpeakerType>", ONE, TWO], *["Commission or Council"] * 2),
        ([ASHBY, "<SpeakerType>", f"{ONE}<BRK>They are <BRK/> against it."], "Ashby", "Ashby"),
        ([ASHBY, f"( FR) {ONE} (DE ) {TWO}"], "Ashby fr", "Ashby de"),
        ([ASHBY, f"(Applause){ONE}(Loud applause){TWO}"], "Ashby", "Ashby"),
        ([ASHBY, f"{ONE}(FR){TWO}"], "Ashby", "Ashby fr"),
        ([ASHBY, f", rapporteur.- {ONE} {TWO}"], "Ashby", "Ashby"),
        ([ASHBY, f", on behalf of the PSE Group.-(FR) {ONE} {TWO}"], "Ashby fr", "Ashby fr"),
        ([ASHBY, f", Commission. (IT) {ONE} {TWO}"], *["Commission or Council"] * 2),
        ([ASHBY, f", Council. {ONE} {TWO}"], *["Commission or Council"] * 2),
    ],
)
def test_untidy_forms_are_read_as_the_tidy_ones(lines, first, second):
    assert sentences(*lines) == [(first, ONE), (second, TWO)]


@pytest.mark.parametrize("filler", ['A="b"', 'A="b'])
def test_a_tag_with_very_many_attributes(filler):
    (turn,) = parse_turns([f'<SPEAKER {" ".join([filler] * 100_000)} NAME="Ashby">', ONE])
    assert (turn.name, turn.paragraphs) == ("Ashby", [ONE])
