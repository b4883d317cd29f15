"""What `Rewriter` takes, and the care that a string gets."""

import math
import pickle

import numpy as np
import pandas as pd
import pyarrow as pa
import pytest
from editing import NEW, OLD

from untranslate import Rewriter, UserError
from untranslate.text.passages import Change, apply_changes


@pytest.fixture(scope="module")
def rewriter():
    return Rewriter("phrases")


@pytest.mark.parametrize(
    "template",
    [
        "$S\n\n```python\n# $X\nfor example in examples:\n```\n- $S\n- `$X`",
        "Run this:\n\n    for example in examples:\n\n$S",
        "def show():\n    for example in examples:\n        print(example)\n\n$S",
        "<p>$S</p><pre>$X</pre>",
        "Dear colleagues\n$S\n> $X",
        "\n    $S\n    $S\n",
        "\ufeff$S \ud800",
    ],
    ids=range(7),
)
def test_code_and_markup_in_a_string_stay(rewriter, template):
    before, after = (template.replace("$X", OLD).replace("$S", sentence) for sentence in (OLD, NEW))
    assert rewriter.rewrite(before) == after


def test_a_wrapped_sentence_gets_the_edits_of_the_whole_and_notes_on_them(rewriter):
    (result,) = rewriter.stream(["Yes. This is an\nessential part of the reform."])
    assert result.text == "Yes. This is a\nvital part of the reform."
    kept = [note for note in result.notes if note.kept]
    assert apply_changes(result.source, [Change(n.start, n.end, n.after) for n in kept]) == result.text
    assert [(note.id, note.sentence) for note in kept] == [
        (1, "This is an essential part of the reform.")
    ] * 2


def test_a_glossary_in_any_letter_case_survives_pickling():
    rewriter = pickle.loads(pickle.dumps(Rewriter("phrases", keep=iter(["ALLOW ME"]))))
    assert rewriter.rewrite([OLD, "This is an essential part."]) == [OLD, "This is a vital part."]


def test_missing_values_pass_through(rewriter):
    text, none, nan, missing = rewriter.rewrite([OLD, None, math.nan, pd.NA])
    assert text == NEW and none is None and math.isnan(nan) and missing is pd.NA
    for column in (pd.Series, np.array, pa.array):
        assert rewriter.rewrite(column([OLD])) == [NEW]


@pytest.mark.parametrize(
    "wrong",
    [{"role": OLD}, pd.DataFrame({"text": [OLD]}), b"text", [b"text"], [[OLD]], [1], None, 5],
    ids=range(8),
)
def test_what_is_no_text_is_refused(rewriter, wrong):
    with pytest.raises(UserError):
        rewriter.rewrite(wrong)


def test_wrong_arguments_are_refused_at_once(rewriter):
    with pytest.raises(UserError, match="put it in a list"):
        rewriter.stream(OLD)
    for options in ({"threads": -1}, {"keep": "a term"}, {"keep": [1]}):
        with pytest.raises(UserError):
            Rewriter("phrases", **options)
