import pytest
from hypothesis import given
from hypothesis import strategies as st
from sacremoses import MosesTokenizer

from untranslate.text.codec import is_control, join_subwords
from untranslate.text.edits import apply_edits, raw_edits
from untranslate.text.sentences import SentenceSplitter
from untranslate.text.tokens import model_view, tokenise

AWKWARD = [
    *" \t\n.,'’\"“”()<>@&{}%-\u2028\ufeff\ue000",
    "the",
    "We",
    "Mr.",
    "@@",
    "<mask>",
    "</s>",
    "東",
    "DOTMULTI",
    "7",
]
texts = st.text() | st.lists(st.sampled_from(AWKWARD), max_size=30).map("".join)


def rewritten(codec, line, change):
    return apply_edits(line, [(s, raw_edits(s, change(s))) for s in codec.encode(line)])


@given(texts)
def test_a_copy_comes_back_identical(codec, line):
    assert rewritten(codec, line, lambda sentence: join_subwords(sentence.subwords)) == line
    for sentence in codec.encode(line):
        assert join_subwords(sentence.subwords) == sentence.words
        assert not any(is_control(subword) and subword != "<unk>" for subword in sentence.subwords)


@given(texts)
def test_training_text_is_segmented_like_text_to_rewrite(codec, line):
    if len(sentences := codec.encode(line)) == 1:
        assert codec.subwords(line) == sentences[0].subwords


@given(texts, st.lists(st.sampled_from(["the", ",", "<unk>", "<mask>", "pl@@", '"', "'s"]), max_size=6))
def test_no_output_loses_hidden_text_or_shows_a_control_symbol(codec, line, output):
    result = rewritten(codec, line, lambda _: join_subwords(output))
    assert all(result.count(text) == line.count(text) for text in ("東", "<unk>", "<mask>"))


@pytest.mark.parametrize(
    ("language", "sentence"),
    [
        ("en", "Mr. Smith's 5,300 voters, i.e. the U.S. ones, don't pay No. 5 (etc. and 3.5%) at all..."),
        ("en", "He said: 'stop.' R&D [sic] in the 1990's, 7, \"is co-funded\"."),
        ("de", "Geht's z.B. um 3,5 % der Bürger, d.h. um Art. 7 (bzw. Nr. 9)?"),
    ],
)
def test_tokens_are_those_of_moses(language, sentence):
    tokens = tokenise(sentence, language)
    assert [token.text for token in tokens] == MosesTokenizer(language).tokenize(sentence, escape=False)
    assert all(sentence[start:end] == text for text, start, end in tokens)


@pytest.mark.parametrize(
    ("language", "sentences"),
    [
        ("en", ["Mr. Smith agrees, e.g. on this.", "“Really?” he asked.", "Yes!"]),
        ("de", ["Wir tagen am 3. Oktober in Bonn.", "Dr. Meier kommt auch."]),
    ],
)
def test_sentence_splitting(language, sentences):
    line = "  ".join(sentences)
    spans = SentenceSplitter.learn(["Some text."], language).spans(model_view(line))
    assert [line[start:end] for start, end in spans] == sentences


@pytest.mark.parametrize(
    ("line", "old", "new", "expected"),
    [
        ("We  guarantee\tit’s  so.", "guarantee", "ensure", "We  ensure\tit’s  so."),
        ("(Guarantee it)", "guarantee", "ensure", "(Ensure it)"),
        (
            "The plan, however, is new.",
            "the plan , however ,",
            "however , the plan",
            "However, the plan is new.",
        ),
        ("However, we agree.", "however , ", "", "We agree."),
        ("We agree.", "we", "so we", "So we agree."),
        ("Spain agrees.", "Spain", "so Spain", "So Spain agrees."),
        ("We agree now.", " now", "", "We agree."),
        ("We agree, and so do they.", ", and", "and", "We agree and so do they."),
        ("See “a big plan” here.", "a big plan", "one small law", "See “one small law” here."),
        ("Use <b>a plan</b> or {name}.", "a plan", "the law", "Use <b>the law</b> or {name}."),
        ("It’s fine and it is new.", "it is", "it 's", "It’s fine and it’s new."),
        ("Łódź has a plan.", "<unk>", "Spain", "Łódź has a plan."),
        ("iPhone sales fell.", "fell", "dropped", "iPhone sales dropped."),
    ],
)
def test_only_the_edit_changes(codec, line, old, new, expected):
    assert old in " ".join(codec.encode(line)[0].words)
    assert (
        rewritten(codec, line, lambda sentence: " ".join(sentence.words).replace(old, new).split())
        == expected
    )


@pytest.mark.parametrize(
    "text",
    [
        "https://a.example/the?x=1",
        "me@example.org",
        '<a href="the plan">',
        "{the plan}",
        "%s",
        "&amp;",
        "$HOME",
    ],
)
def test_the_model_never_sees_inside_protected_text(codec, text):
    assert codec.encode(f"The {text}.")[0].words == ["the", "<unk>", "."]
