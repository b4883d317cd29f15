import csv

import pytest
from helpers import DEMO, error_of, lines_of, untranslate, write_lines

from fairseq_plugins.mining.files import mine
from untranslate import UserError

SETTINGS = '{"neighbours": 4}', "cpu"


def test_any_two_files_with_no_training(tmp_path):
    left, right = tmp_path / "-left", tmp_path / "right"
    left.write_bytes(
        "\ufeffThe vote is tomorrow.\r\n\r\n=Fish stocks are falling.\r\nThe vote is tomorrow.".encode()
    )
    write_lines(right, ["There are fewer and fewer fish.", "I like your hat.", "We shall vote tomorrow."])
    done = untranslate("mine", "--", "-left", "right", cwd=tmp_path)
    assert sorted(row[2:] for row in csv.reader(done.stdout.splitlines()[1:], delimiter="\t")) == [
        ["1", "3", "The vote is tomorrow.", "We shall vote tomorrow."],
        ["3", "1", "'=Fish stocks are falling.", "There are fewer and fewer fish."],
    ]
    assert "named twice" in error_of("mine", left, right, "-o", right)


def test_a_runs_encoder_finds_the_planted_partners(demo_run, tmp_path, capsys):
    translated = write_lines(tmp_path / "left", [*lines_of(DEMO / "test.translated.txt"), "word " * 99])
    mine(
        translated,
        DEMO / "test.expected.txt",
        demo_run / "dae/checkpoint_best.pt",
        *SETTINGS,
        out=tmp_path / "pairs",
    )
    rows = list(csv.reader(lines_of(tmp_path / "pairs")[1:], delimiter="\t"))
    assert sum(row[2] == row[3] for row in rows) > 0.95 * len(rows) > 120
    assert "left out 1 lines too long" in capsys.readouterr().err
    with pytest.raises(UserError, match="has no encoder"):
        mine(translated, translated, demo_run / "lm-finetune/checkpoint_best.pt", *SETTINGS)
    with pytest.raises(UserError, match="holds no text"):
        mine(
            write_lines(tmp_path / "blank", [" "]), translated, demo_run / "dae/checkpoint_best.pt", *SETTINGS
        )
