import json
from pathlib import Path

import pytest
from helpers import invoke, lines_of, write_lines
from hypothesis import given
from hypothesis import strategies as st

from untranslate.errors import UserError
from untranslate.meaning.claims.word_lists import load_word_lists
from untranslate.rewriting.proposers.rewrites.alignment import proposals_between
from untranslate.text.passages import apply_changes

pytestmark = pytest.mark.usefixtures("workplace")

LISTS = load_word_lists("en")
OLD = ["We met in order to agree on a plan.", "There are numerous reasons for this."]
NEW = ["We met to agree on a plan.", "There are many reasons for this."]


def rewrite(source, rewrites, *options):
    Path("in.txt").write_bytes(source.encode())
    Path("theirs.txt").write_bytes(rewrites.encode())
    return invoke("rewrite", "in.txt", "--proposals", "theirs.txt", *options).stdout_bytes.decode()


def alone(old, new):
    """The text with each proposal made by itself."""
    return [
        apply_changes(old, found.changes) for found in proposals_between(old, [(0, len(old))], new, LISTS)
    ]


def test_a_sound_edit_lands_and_a_harmful_one_beside_it_is_explained():
    old = "We met in order to agree on a plan that may cut the cost of travel."
    new = "We met to agree on a plan that will cut the cost of travel."
    assert rewrite(old, new, "--explain", "notes.jsonl") == old.replace("in order ", "")
    notes = [json.loads(line) for line in lines_of("notes.jsonl")]
    assert [(note["before"].strip(), note["kept"]) for note in notes] == [("in order", True), ("may", False)]


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("In the spring of last year we opened a school.", "We opened a school in the spring of last year."),
        ("The members of the board must therefore act now.", "So the members of the board must act now."),
        ("It is my wish that the talks be ended by us soon.", "I want us to end the talks soon."),
    ],
)
def test_a_move_or_a_free_rewrite_is_one_proposal(old, new):
    assert alone(old, new) == [new]


def test_a_new_word_is_not_trusted_beside_a_harmful_edit():
    old = "We desire a plan for the whole of the town, and it may cost a little more than the last."
    good = old.replace("desire", "want")
    assert rewrite(old, good) == good
    careless = good.replace("may cost a little", "will cost")
    assert rewrite(old, careless) == old
    assert rewrite(old, careless, "--strength", 0.8) == good


def test_spaces_and_the_style_of_quotes_are_no_edit():
    assert alone("It’s  a “fair”\u00a0deal – or so.", 'It\'s a "fair" deal - or so.') == []


_SENTENCES = st.lists(st.sampled_from("We so the plan plans must , . of é 3 act".split()), min_size=1)  # noqa: SIM905


@given(_SENTENCES.map(" ".join), _SENTENCES.map(" ".join))
def test_all_proposals_together_give_the_rewrite(old, new):
    changes = [c for found in proposals_between(old, [(0, len(old))], new, LISTS) for c in found.changes]
    assert apply_changes(old, changes).split() == new.split()


@pytest.mark.parametrize(
    "saved", ["\ufeff{}\r\n{}\r\n", "{}\n\n{}\n", "{}\n{}\n\n\n", " {} \n{}", "{}\r{}\r", "\n{}\n\n\n{}"]
)
def test_either_file_may_be_saved_another_way(saved):
    clean = "{}\n{}\n"
    assert rewrite(clean.format(*OLD), saved.format(*NEW)) == clean.format(*NEW)
    assert rewrite(saved.format(*OLD), clean.format(*NEW)) == saved.format(*NEW)


def test_a_tab_stays():
    assert rewrite(f"{OLD[0]}\t{OLD[1]}\n", " ".join(NEW)) == f"{NEW[0]}\t{NEW[1]}\n"


def test_an_empty_rewrite_leaves_its_line_and_shifts_no_other():
    source = f"{OLD[0]}\n\n{OLD[1]}\nThat is all.\n"
    assert rewrite(source, f"\nNote.\n{NEW[1]}\nThat is all.\n", "--no-guard") == source.replace(
        OLD[1], NEW[1]
    )


def test_a_repeated_line_gets_its_rewrites_in_turn():
    assert rewrite(f"{OLD[0]}\n{OLD[0]}\n", f"{OLD[0]}\n{NEW[0]}\n") == f"{OLD[0]}\n{NEW[0]}\n"


def test_files_of_unequal_length_are_refused():
    with pytest.raises(UserError, match=r"has 2 lines, but theirs\.txt has 1"):
        rewrite("\n".join(OLD), NEW[0])


def test_the_rewrites_cannot_be_overwritten():
    with pytest.raises(UserError, match="overwritten"):
        rewrite(OLD[0], NEW[0], "-o", "theirs.txt")


def test_a_pipe_is_refused():
    write_lines(Path("theirs.txt"), NEW)
    with pytest.raises(UserError, match="name a file"):
        invoke("rewrite", "--proposals", "theirs.txt", stdin="\n".join(OLD))
