import json
from pathlib import Path

import pytest
from helpers import invoke, lines_of, write_lines

from untranslate.errors import UserError
from untranslate.recipes.editor.examples import read_examples
from untranslate.teaching.markers import find_markers
from untranslate.text.passages import apply_changes

OLD, NEW = "We met in order to agree on a plan.", "We met to agree on a plan."
FINE = "The hall was full."
TRANSLATIONS = [f"We paid {n} euros in Berlin in order to help." for n in range(200)]
ORIGINALS = [f"We paid {n} euros in London to help, frankly." for n in range(200)]


def taught():
    """As the editor's recipe reads them."""
    return [(text, apply_changes(text, changes)) for text, changes, _ in read_examples(Path("edits.jsonl"))]


def teach(source, *options):
    return invoke("teach", source, "-o", "edits.jsonl", *options).stderr


def llm(server):
    return "--llm", server.url, "--llm-model", "mock"


def post_edits(pairs):
    write_lines(Path("in.txt"), [old for old, _ in pairs])
    return "in.txt", "--proposals", write_lines(Path("ours.txt"), [new for _, new in pairs])


def test_each_sentence_becomes_one_row_unless_it_would_mislead(server):
    answers = {OLD: NEW, FINE: FINE, "It may rain.": "It will rain.", "We all left.": ""}
    server.answer = lambda sentence: answers.get(sentence, sentence)
    Path("in.md").write_text(f"{FINE} {OLD}\n\n- It may rain. We all left.\n- Now run `make`.\n\n{OLD}\n")
    summary = teach("in.md", *llm(server))
    assert taught() == [(FINE, FINE), (OLD, NEW)]
    assert json.loads(lines_of("edits.jsonl")[1])["edits"] == [
        {"start": 7, "end": 16, "old": "in order ", "new": ""}
    ]
    assert "5 sentences: 1 with 1 edits, 1 to leave alone, 3 left out" in summary
    assert "tokens in: 500" in summary


def test_records_are_read_by_their_field(server):
    write_lines(Path("in.jsonl"), [json.dumps({"id": "Not this one.", "text": OLD})])
    teach("in.jsonl", "--field", "text", *llm(server))
    assert taught() == [(OLD, NEW)]


def test_post_edits_teach_and_a_move_is_one_edit(workplace):
    move = "The members of the board must therefore act.", "So the members of the board must act."
    teach(*post_edits([move, (FINE, FINE)]))
    assert taught() == [move, (FINE, FINE)]
    assert len(json.loads(lines_of("edits.jsonl")[0])["edits"]) == 1


def test_german_is_guarded_by_its_own_lists(workplace):
    good = "Dafür gibt es zahlreiche Gründe.", "Dafür gibt es viele Gründe."
    teach(*post_edits([good, ("Die Preise steigen.", "Die Preise sinken.")]), "--language", "DE")
    assert taught() == [good]


def test_markers_are_phrases_of_style_not_names():
    markers = find_markers(TRANSLATIONS, ORIGINALS)
    assert any("order" in phrase for phrase in markers["translated"])
    assert any("frankly" in phrase for phrase in markers["original"])
    assert not any(word in str(markers).lower() for word in ("berlin", "london", "paid"))
    assert find_markers(TRANSLATIONS[:3], ORIGINALS[:3]) == {"translated": [], "original": []}


def test_the_prompt_gets_the_markers(server):
    source, original = write_lines(Path("in.txt"), TRANSLATIONS), write_lines(Path("own.txt"), ORIGINALS)
    server.first = ["We paid 0 euros in Berlin to help."]
    server.answer = str
    teach(source, "--original", original, "--llm-jobs", 1, *llm(server))
    instructions = server.requests[0]["messages"][0]["content"]
    assert all(
        phrase in instructions for side in find_markers(TRANSLATIONS, ORIGINALS).values() for phrase in side
    )
    with pytest.raises(UserError, match="to hold the phrases"):
        teach(source, "--original", original, "--llm-prompt", write_lines(Path("p"), ["Edit."]), *llm(server))


def test_a_fault_in_the_input_shows_before_any_request(server):
    Path("in.txt").write_bytes(f"{OLD}\n".encode() * 1000 + b"caf\xe9\n")
    with pytest.raises(UserError, match="line 1001"):
        teach("in.txt", *llm(server))
    assert server.requests == []


@pytest.mark.parametrize(
    ("pairs", "options", "message"),
    [
        ([(FINE, FINE)], [], "nothing to learn"),
        ([("", "")], [], "no text"),
        ([(OLD, NEW)], ["--original", "in.txt"], "only with --llm"),
        ([(OLD, NEW)], ["--keep", "terms.txt"], "nothing to learn"),
    ],
)
def test_a_failure_leaves_no_file(workplace, pairs, options, message):
    write_lines(Path("terms.txt"), ["in order to"])
    with pytest.raises(UserError, match=message):
        teach(*post_edits(pairs), *options)
    assert not Path("edits.jsonl").exists()


def test_it_needs_a_teacher_and_spares_its_input(workplace):
    with pytest.raises(UserError, match="name the teacher"):
        teach("in.txt")
    with pytest.raises(UserError, match="overwritten"):
        invoke("teach", *post_edits([(OLD, NEW)]), "-o", "in.txt")
