"""Runs the commands of docs/fairseq.md as they are spelt there."""

import re

from helpers import DEMO, ROOT, execute, lines_of

from untranslate.recipes.fairseq_output import read_hypotheses
from untranslate.text.codec import Codec

COMMANDS = re.findall(r"```bash\n(.*?)```", (ROOT / "docs" / "fairseq.md").read_text(), re.DOTALL)


def test_train_generate_and_interactive(demo_run, tmp_path):
    (tmp_path / "runs").mkdir()
    (tmp_path / "runs" / "demo").symlink_to(demo_run)
    (tmp_path / "fairseq_plugins").symlink_to(ROOT / "fairseq_plugins")
    train, generate, interactive = COMMANDS
    assert '"lm_loss"' in execute("bash", "-ec", train, cwd=tmp_path).stdout
    assert (tmp_path / "runs" / "by-hand" / "pairs" / "epoch001.tsv").exists()
    # Stock fairseq would lose the last 2 of the 10.
    for command, count in ((generate, 200), (interactive, 10)):
        (tmp_path / "out").write_text(execute("bash", "-ec", command, cwd=tmp_path).stdout)
        assert len(read_hypotheses(tmp_path / "out")) == count


def test_the_demo_learns_what_the_denoiser_alone_does_not(demo_run, tmp_path):
    expected = lines_of(DEMO / "test.expected.txt")
    assert not set(expected) & set(lines_of(DEMO / "train.original.txt"))
    for system in ("ssnmt", "joint"):
        output = lines_of(demo_run / f"generate-{system}" / "output.txt")
        assert sum(map(str.__eq__, output, expected)) >= 0.8 * len(expected)

    (tmp_path / "out").write_text(
        execute(
            *("fairseq-generate", demo_run / "prepare/bin", "--user-dir", "fairseq_plugins"),
            *("--task", "style_transfer", "--path", demo_run / "dae/checkpoint_best.pt", "--batch-size", 30),
        ).stdout
    )
    codec, denoised = Codec(demo_run / "prepare/text"), read_hypotheses(tmp_path / "out")
    right = [codec.subwords(line) == words for line, words in zip(expected, denoised, strict=True)]
    assert sum(right) < 0.1 * len(expected)


def test_binarised_data_is_what_fairseq_preprocess_writes(demo_run, tmp_path):
    prepared = demo_run / "prepare"
    source = "--srcdict", prepared / "text/dict.txt", "--trainpref", prepared / "subwords/train.translated"
    execute("fairseq-preprocess", "--only-source", *source, "--destdir", tmp_path)
    for name in ("dict.txt", "train.bin", "train.idx"):
        assert (prepared / "bin/translated" / name).read_bytes() == (tmp_path / name).read_bytes()
