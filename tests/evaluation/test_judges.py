import json

import pytest
from helpers import DEMO, error_of, lines_of, untranslate, write_lines

from untranslate import UserError
from untranslate.judges.folder import load_judge
from untranslate.judges.judge import accuracy
from untranslate.judges.recipe import EncoderRecipe
from untranslate.judges.training import train_judge

TRAIN, TEST = (
    (DEMO / f"{split}.original.txt", DEMO / f"{split}.translated.txt") for split in ("train", "test")
)


@pytest.mark.parametrize(
    "recipe",
    [None, EncoderRecipe(layers=1, epochs=2, lr=1e-3, warmup=5, batch_size=16)],
    ids=["linear", "encoder"],
)
def test_a_saved_judge_works_and_holds_no_pickle(tmp_path, recipe):
    train_judge(TRAIN, None, tmp_path, encoder=recipe, max_lines=300)
    assert accuracy(load_judge(tmp_path), *map(lines_of, TEST)) > 0.9
    assert all(
        path.name.endswith((".json", ".json.gz", ".safetensors", ".txt")) for path in tmp_path.iterdir()
    )


def test_scores_stay_with_their_lines_and_name_the_habit(demo_run):
    judge = demo_run / "judge-linear/linear"
    text = "We need to sign it.\n\n=SUM(A1) It is necessary to sign it.\n"
    done = untranslate("detect", "score", "--judge", judge, stdin=text)
    first, blank, last = (line.split("\t") for line in done.stdout.splitlines())
    assert float(first[0]) < 0.5 < float(last[0]) and blank == [""]
    assert "necessary" in last[1] and last[2].startswith("'=SUM(A1)")
    assert "50.0% of 2 lines" in done.stderr
    summary = json.loads(untranslate("detect", "score", "--judge", judge, "--json", stdin=text).stdout)
    assert summary["flagged"] == 0.5 and "is necessary" in summary["phrases"] and len(summary["scores"]) == 3


def test_bad_input(tmp_path):
    few = write_lines(tmp_path / "few.txt", ["two words"])
    with pytest.raises(UserError, match=r"Too little text in .*few\.txt"):
        train_judge((few, TRAIN[1]), None, tmp_path / "judge", encoder=None)
    with pytest.raises(UserError, match="would be lost"):
        train_judge(TRAIN, None, tmp_path, encoder=None)
    assert "is not a judge" in error_of("detect", "score", few, "--judge", tmp_path)
