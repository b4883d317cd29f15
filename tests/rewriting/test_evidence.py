"""What a fairseq model's training lets through, with the guard behind it."""

from dataclasses import replace

import pytest

from untranslate.meaning.quotes import quoted_spans
from untranslate.rewriting.guard import Guard
from untranslate.rewriting.proposals import Outcome
from untranslate.rewriting.proposers.seq2seq.evidence import Evidence
from untranslate.rewriting.proposers.seq2seq.lexicon import Lexicon
from untranslate.rewriting.proposers.seq2seq.proposer import as_proposals
from untranslate.text.edits import find_edits
from untranslate.text.passages import Passage, apply_changes
from untranslate.text.phrase_pairs import PhrasePair
from untranslate.text.tokens import model_view

FUNCTION_WORDS = ["the", "we", "it", "is", "a", "of", "these", "not", "so", "and"]
LEANINGS = dict.fromkeys([*FUNCTION_WORDS, "plan", "law", "criteria", "green", "however"], 0.0)
LEANINGS |= {
    "guarantee": 2,
    "ensure": -2,
    "whilst": 0.4,
    "while": -0.4,
    "indeed": 3,
    ", however": 3,
    "very": -3,
}
EDITS = {"guarantee\tensure": 3, "guarantee\tvery": 2, "\thowever ,": 9, ", however ,\t": 9}
EDITS |= {"whilst\twhile": 9, "indeed\t": 9, ",\t": 9}
LEXICON = Lexicon(LEANINGS, FUNCTION_WORDS, ["green"], EDITS, [percentile / 10 for percentile in range(101)])


def guarded(codec, line, output, strength=0.5, lexicon=LEXICON):
    (sentence,) = codec.encode(line)
    edits = find_edits(sentence.words, output.split())
    proposals = as_proposals(line, sentence, Evidence(lexicon, "en", strength).review(sentence, edits))
    (decisions,) = Guard("en").review([Passage(line)], [proposals])
    refusals = [decision.refusal for decision in decisions if decision.refusal]
    return apply_changes(line, Outcome(decisions, []).changes), refusals


@pytest.mark.parametrize("strength", [0.5, 1])
@pytest.mark.parametrize(
    ("rest", "output", "refusal"),
    [
        ("the Copenhagen criteria.", "these .", "changes a name"),
        ("12 of these.", "20 of these .", "changes a number"),
        ("two of these.", "three of these .", "changes a number"),
        ("it is not so.", "it is so .", "changes a negation"),
        ("it is so.", "it is never so .", "changes a negation"),
        ("it is “a guarantee” now.", 'it is " a ensure " now .', "changes quoted text"),
        ("it is 'a plan' now.", "it is ' a very plan ' now .", "changes quoted text"),
        ("it is so.", "it is very very very so .", "repeats itself"),
        ("it is so indeed.", "it is so .", "cuts the sentence short"),
        ("it is so?", "it is so .", "changes punctuation other than a comma"),
        ("the plan is so.", "the law is so .", "drops a content word"),
        ("it is so.", "it is gurantee so .", "adds a word that the training text lacks"),
        ("it is 東京 now.", "it is so now .", "touches text that the model cannot read"),
        ("it is so.", "we is so .", "gains too little style"),
    ],
)
def test_one_bad_edit_does_not_cost_the_good_one(codec, rest, output, refusal, strength):
    result = guarded(codec, f"We guarantee that {rest}", f"we ensure that {output}", strength)
    assert result == (f"We ensure that {rest}", [refusal])


def test_a_first_word_that_may_be_a_name_stays(codec):
    assert guarded(codec, "Green is so.", "very is so .")[1] == ["changes a name"]


def test_a_move_is_kept_or_refused_whole(codec):
    assert guarded(codec, "The plan, however, is so.", "however , the plan is so .") == (
        "However, the plan is so.",
        [],
    )
    line = "The plan is, however, not so."
    assert guarded(codec, line, "however , the plan is so .") == (line, ["changes a negation"])


@pytest.mark.parametrize(
    ("line", "output"),
    [
        ("It is so whilst we go.", "it is so while we go ."),
        ("It is indeed so.", "it is so ."),
        ("We guarantee it.", "we very it ."),
        ("It is, however, so.", "it is however , so ."),
    ],
)
def test_strength_admits_bolder_edits(codec, line, output):
    assert guarded(codec, line, output, 0.5)[0] == line != guarded(codec, line, output, 0.9)[0]


def test_strength_sets_what_reads_as_original():
    words = ["guarantee"] * 3  # scores 6, as the 60th percentile of originals does
    assert [Evidence(LEXICON, "en", s).reads_as_original(words) for s in (0, 0.25, 0.5, 1)] == [
        True,
        True,
        False,
        False,
    ]


@pytest.mark.parametrize(
    ("line", "quoted"),
    [
        ("It's the members' “plan” and ‘law’.", ["“plan”", "‘law’"]),
        ("Er sagt „ja“, sie «non».", ["„ja“", "«non»"]),
        ('He said: "One. Two', ['"One. Two']),
        ('and so it ends." Then', ['and so it ends."']),
        ("\"A 'b' c\" d", ["\"A 'b' c\""]),
    ],
)
def test_quotations(line, quoted):
    assert [line[start:end] for start, end in quoted_spans(model_view(line))] == quoted


@pytest.mark.parametrize(
    ("line", "output", "expected"),
    [
        ("We guarantee that it is so.", "we ensure that it is so .", "We ensure that it is so."),
        ("A guarantee that it is so.", "a ensure that it is so .", None),
        ("We guarantee that it is so.", "we very that it is so .", None),
        ("It is, however, so.", "however , it is so .", "However, it is so."),
        ("It is, however, so.", "it is so .", None),
    ],
)
def test_a_model_of_verified_phrases_may_make_those_edits_alone(codec, line, output, expected):
    phrases = [
        PhrasePair("guarantee", "ensure", "we they", "that"),
        PhrasePair("<s> it is , however ,", "<s> however , it is", "<s>", "so"),
    ]
    lexicon = replace(LEXICON, edits={}, phrases=phrases)
    assert guarded(codec, line, output, lexicon=lexicon)[0] == (expected or line)


@pytest.mark.parametrize(("strength", "kept"), [(0.5, False), (0.6, True), (1, True)])
def test_a_doubtful_pair_needs_more_strength(codec, strength, kept):
    line, output = "We guarantee that it is so.", "we ensure that it is so ."
    lexicon = replace(LEXICON, phrases=[PhrasePair("guarantee", "ensure", "we", "that", divergence=2.0)])
    assert ("ensure" in guarded(codec, line, output, strength, lexicon)[0]) == kept
