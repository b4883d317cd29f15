import csv
import gzip
import sys

import pytest
from helpers import DEMO, execute, lines_of, write_lines

from fairseq_plugins.mining.files import mine
from untranslate import UserError
from untranslate.text.lines import read_lines

SETTINGS = '{"neighbours": 4}', "cpu"


def test_any_two_files_with_no_training(tmp_path):
    left, right = tmp_path / "-left", tmp_path / "right"
    left.write_bytes(
        "\ufeffThe vote is tomorrow.\r\n\r\n=Fish stocks are falling.\r\nThe vote is tomorrow.".encode()
    )
    write_lines(right, ["There are fewer and fewer fish.", "I like your hat.", "We shall vote tomorrow."])
    # In a process of its own, in which importing fairseq would fail.
    program = "import sys; sys.modules['fairseq'] = None; from untranslate.cli import main; main()"
    done = execute(
        sys.executable, "-c", program, "mine", "-o", "p.tsv.gz", "--", "-left", "right", cwd=tmp_path
    )
    assert done.stderr == "2 pairs from 2 and 3 lines\n"
    table = gzip.decompress((tmp_path / "p.tsv.gz").read_bytes()).decode()
    assert sorted(row[2:] for row in csv.reader(table.splitlines()[1:], delimiter="\t")) == [
        ["1", "3", "The vote is tomorrow.", "We shall vote tomorrow."],
        ["3", "1", "'=Fish stocks are falling.", "There are fewer and fewer fish."],
    ]
    with pytest.raises(UserError, match="named twice"):
        mine(left, right, tmp_path / "a.pt", *SETTINGS, out=right)


def test_a_runs_encoder_finds_the_planted_partners(demo_run, tmp_path, capsys):
    translated = write_lines(tmp_path / "left", [*lines_of(DEMO / "test.translated.txt"), "word " * 99])
    mine(
        translated,
        DEMO / "test.expected.txt",
        demo_run / "dae/checkpoint_best.pt",
        *SETTINGS,
        out=tmp_path / "pairs.GZ",
    )
    rows = list(csv.reader(list(read_lines(tmp_path / "pairs.GZ"))[1:], delimiter="\t"))
    assert sum(row[2] == row[3] for row in rows) > 0.95 * len(rows) > 120
    assert "left out 1 lines too long" in capsys.readouterr().err
    with pytest.raises(UserError, match="has no encoder"):
        mine(translated, translated, demo_run / "lm-finetune/checkpoint_best.pt", *SETTINGS)
    with pytest.raises(UserError, match="holds no text"):
        mine(
            write_lines(tmp_path / "blank", [" "]), translated, demo_run / "dae/checkpoint_best.pt", *SETTINGS
        )


@pytest.mark.parametrize("kept", [0, 5000])
def test_a_cut_checkpoint_is_named(run_copy, kept):
    checkpoint = run_copy / "dae/checkpoint_best.pt"
    checkpoint.write_bytes(checkpoint.read_bytes()[:kept])
    with pytest.raises(UserError, match=r"checkpoint_best\.pt is damaged"):
        mine(DEMO / "dev.translated.txt", DEMO / "dev.original.txt", checkpoint, *SETTINGS)
