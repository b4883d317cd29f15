"""From a file of edits to a model that makes them."""

import json
import shutil
from collections import defaultdict

import pytest
import torch
from helpers import ROOT, sets, untranslate, write_lines
from toy_edits import row_of, toy_pairs, write_rows

from untranslate import Rewriter, UserError
from untranslate.recipes.editor.examples import read_examples, sentence_hash
from untranslate.recipes.editor.export import export
from untranslate.recipes.editor.fitting import fit
from untranslate.recipes.editor.forks import Fork, forks_of
from untranslate.rewriting.engine import load_engine
from untranslate.rewriting.models import BUNDLED
from untranslate.rewriting.proposals import Proposal
from untranslate.rewriting.proposers.editor.folder import EditorFolder
from untranslate.text.passages import Change, Passage

pytestmark = pytest.mark.xdist_group("editor")


@pytest.fixture(scope="module")
def run(tiny_bart, tmp_path_factory):
    folder = tmp_path_factory.mktemp("editor")
    edits = write_rows(folder / "edits.jsonl", [row_of(*pair) for pair in toy_pairs(800, 1)])
    # Called German, so that it does not take the bundled English check.
    settings = sets(f"data.edits={edits}", f"editor.start={tiny_bart}", "language=de")
    tuning = sets("editor.passes=5", "editor.lr=0.003")
    untranslate("run", ROOT / "configs/editor.yaml", "--out", folder / "run", *settings, *tuning)
    return folder / "run"


def test_a_tiny_editor_learns_to_edit_and_to_leave_alone(run):
    before, after = zip(*toy_pairs(60, 2), strict=True)
    outputs = Rewriter(run, threads=1).rewrite(before)
    assert sum(map(str.__eq__, outputs, after)) >= 56  # Processors round differently in 8 bits.


def test_a_move_is_one_proposal(run):
    (outcome,) = load_engine(run, threads=1).edit([Passage("We read the plan therefore.")])
    kept = [decision.proposal.changes for decision in outcome.decisions if not decision.refusal]
    assert kept == [(Change(0, 2, "So we"), Change(16, 26, ""))]


def test_a_check_learns_from_labels_which_edits_to_keep(run, tiny_deberta, tmp_path):
    grades = {"read": 0, "wrote": 1, "sent": 2, "kept": 3, "found": 3}
    pairs = [(before, after) for before, after in toy_pairs(1200, 3) if before != after]
    rows = [row_of(*pair, grade=grades[pair[0].split()[1]]) for pair in pairs]
    labels = write_rows(tmp_path / "labels.jsonl", rows)
    settings = sets(f"data.edits={labels}", f"data.labels={labels}", "language=de", f"editor.start={run}")
    editor = sets("editor.passes=1", "editor.lr=0.00001")
    check = sets(f"check.start={tiny_deberta}", "check.practice=50", "check.passes=20", "check.lr=0.003")
    untranslate("run", ROOT / "configs/editor.yaml", "--out", tmp_path / "run", *settings, *editor, *check)
    before = [before for before, _ in pairs[:40]]
    outputs = zip(before, Rewriter(tmp_path / "run", threads=1).rewrite(before), strict=True)
    assert sum((old != new) == (grades[old.split()[1]] == 3) for old, new in outputs) >= 36
    assert Rewriter(tmp_path / "run", threads=1, strength=0).rewrite(before) == before


@pytest.mark.slow
def test_an_editor_unlearns_the_proposals_that_were_graded_harmful(run, tmp_path):
    pairs = [(before, after) for before, after in toy_pairs(600, 4) if before != after]
    grades = {"read": 0, "wrote": 0, "sent": 3, "kept": 3, "found": 3}
    labels = write_rows(tmp_path / "l.jsonl", [row_of(*p, grade=grades[p[0].split()[1]]) for p in pairs])
    # All but one of the targets are copies, so only the grades can keep an edit alive.
    edits = write_rows(tmp_path / "e.jsonl", [row_of(*pairs[0]), *(row_of(old, old) for old, _ in pairs)])
    settings = sets(f"data.edits={edits}", f"data.editor_labels={labels}", f"editor.start={run}")
    tuning = sets("language=de", "editor.passes=14", "editor.lr=0.003")
    untranslate("run", ROOT / "configs/editor.yaml", "--out", tmp_path / "run", *settings, *tuning)
    before = [old for old, _ in pairs[:40]]
    outputs = zip(before, Rewriter(tmp_path / "run", threads=1, strength=1).rewrite(before), strict=True)
    assert sum((old != new) == (grades[old.split()[1]] == 3) for old, new in outputs) >= 36


def test_a_fork_is_placed_in_the_target_unless_the_target_takes_it_too():
    source, target = [0, 10, 11, 12, 13, 2], [0, 20, 21, 11, 12, 13, 2]
    proposals = {(0, 10, 11, 30, 13, 2): [0, 3], (0, 20, 11, 12, 13, 2): [0], (0, 10, 31, 12, 13, 2): [0]}
    assert list(forks_of(source, target, proposals)) == [Fork(4, 12, 30, 0.375, 2.5)]


def test_a_borrowed_check_yields_to_the_swaps_that_a_teacher_insists_on(tmp_path):
    pairs = [(f"We controlled {it}, and left.", f"We checked {it}, and left.") for it in ("it", "the oil")]
    pairs += [("We ate, and left.", "We ate and left."), ("We sat, and read.",) * 2]
    edits = write_rows(tmp_path / "edits.jsonl", [row_of(*pair) for pair in pairs])
    export(BUNDLED["editor"] / "editor", tmp_path / "model", edits=edits, start="editor")
    text = "The state controlled the banks, and the mines."
    proposals = [
        (text, Proposal((0, len(text)), (change,), confidence, evidence=defaultdict(float)))
        for change, confidence in [
            (Change(10, 20, "checked"), 0.99),
            (Change(10, 20, "checked"), 0.3),
            (Change(10, 20, "sold"), 0.99),
        ]
    ]
    taught, plain = (
        EditorFolder.open(path).check(0.5, 1) for path in (tmp_path / "model", BUNDLED["editor"])
    )
    assert [not verdict.refusal for verdict in taught.judge(proposals)] == [True, False, False]
    assert plain.judge(proposals)[0].refusal
    assert json.loads((tmp_path / "model/check/taught.json").read_bytes()) == [["controlled", "checked"]]


def test_each_cut_or_missing_file_of_the_folder_is_named(run, tmp_path):
    model = shutil.copytree(run / "export/model", tmp_path / "model")
    for path in [path for path in model.rglob("*.*") if path.name != "README.md"]:
        whole = path.read_bytes()
        for damage in (lambda p=path, w=whole: p.write_bytes(w[: len(w) // 2]), path.unlink):
            damage()
            with pytest.raises(UserError, match=path.name):
                Rewriter(model)
        path.write_bytes(whole)


def test_a_stopped_training_ends_where_a_whole_one_does(tmp_path):
    class Toy(torch.nn.Module):
        def __init__(self):
            super().__init__()
            self.weight = torch.nn.Parameter(torch.zeros(1))

        def forward(self, batch):
            return ((self.weight - batch[0]) ** 2).sum()

    batches, whole, resumed = [[n % 7] for n in range(70)], Toy(), Toy()
    fit(whole, batches, 0.1, tmp_path / "whole.pt")
    with pytest.raises(IndexError):
        fit(Toy(), [*batches[:60], *[[]] * 10], 0.1, tmp_path / "stopped.pt")
    fit(resumed, [*[[]] * 50, *batches[50:]], 0.1, tmp_path / "stopped.pt")
    assert resumed.weight.item() == whole.weight.item() != 0


def test_a_sentence_is_found_by_its_hash(tmp_path):
    row = {"hash": sentence_hash("It depends of us."), "edits": [{"start": 11, "end": 13, "new": "on"}]}
    (edits := tmp_path / "edits.jsonl").write_text(f"\ufeff{json.dumps(row)}\r\n\r\n", encoding="utf-8")
    corpus = write_lines(tmp_path / "corpus.txt", ["Another.", "It depends of us."])
    assert read_examples(edits, [corpus]) == [("It depends of us.", [(11, 13, "on")], None)]
    with pytest.raises(UserError, match=r"data\.sentences"):
        read_examples(edits)


@pytest.mark.parametrize(
    ("row", "message"),
    [
        ({"text": "Yes."}, "line 1: edits: Field required"),
        ({"edits": []}, "needs a text or a hash"),
        ({"text": "Yes.", "edits": []}, "holds no edit"),
        ({"text": "é so", "edits": [{"start": 3, "end": 4, "old": "s", "new": ""}]}, "does not fit"),
        ({"text": "Yes.", "edits": [{"start": 0, "end": 2, "new": ""}] * 2}, "overlap"),
    ],
)
def test_a_bad_file_of_edits_gets_its_cause(tmp_path, row, message):
    with pytest.raises(UserError, match=message):
        read_examples(write_rows(tmp_path / "edits.jsonl", [row]))
