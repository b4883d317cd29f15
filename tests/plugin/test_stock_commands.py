"""Runs the commands of docs/fairseq.md as they are spelt there."""

import re

import numpy as np
import pytest
import torch
from helpers import DEMO, ROOT, execute, lines_of
from omegaconf import OmegaConf

from fairseq_plugins.criterions.joint_style_transfer import JointStyleTransferConfig
from fairseq_plugins.data.datasets import PairDataset, load_sentences
from fairseq_plugins.decoding import decode_stepwise, greedy_decode
from fairseq_plugins.losses import token_losses
from fairseq_plugins.models.frozen import load_frozen
from fairseq_plugins.tasks.style_transfer import StyleTransferConfig, StyleTransferTask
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


@pytest.mark.parametrize(("start", "beta", "gamma"), [("dae", 1, 0), ("ssnmt", 0, 300)])
def test_each_unsupervised_loss_alone_moves_the_outputs_its_own_way(demo_run, start, beta, gamma):
    """Fluency draws the denoiser's copies towards the originals; similarity draws rewrites back to copies."""
    data = demo_run / "prepare/bin"
    task = StyleTransferTask(
        StyleTransferConfig(
            data=str(data),
            lm_path=str(demo_run / "lm-finetune/checkpoint_best.pt"),
            similarity_encoder=str(demo_run / "dae/checkpoint_best.pt"),
        )
    )
    weights = JointStyleTransferConfig("joint_style_transfer", 0, beta, gamma, tau=2, unsupervised_start=0)
    criterion = task.build_criterion(OmegaConf.structured(weights))
    model = load_frozen(demo_run / start / "checkpoint_best.pt", task).requires_grad_(True)
    sentences = load_sentences(data / "translated/test", task.dictionary)
    rows = np.arange(16)
    dataset = PairDataset(sentences, sentences, np.stack([rows, rows], 1), task.dictionary, unpaired=rows)
    batch = dataset.collater([dataset[row] for row in rows])
    source = batch["unpaired"]

    def entropy_and_changed_words():
        output = greedy_decode(model, model.encoder(source), source)
        assert torch.equal(output, decode_stepwise(model, model.encoder(source), source.ne(1).sum(1)))
        changed = sum(len(set(a) ^ set(b)) for a, b in zip(source.tolist(), output.tolist(), strict=True))
        return token_losses(task.language_model(model), output, pad=1, eos=2).sum() / output.ne(
            1
        ).sum(), changed

    lr = 0.003 if beta else 0.0005  # At the higher rate, similarity alone can wreck the model.
    before, optimiser = entropy_and_changed_words(), torch.optim.Adam(model.parameters(), lr)
    torch.manual_seed(0)
    for _ in range(24):
        optimiser.zero_grad()
        criterion(model, batch)[0].backward()
        optimiser.step()
    measure = 0 if beta else 1
    assert entropy_and_changed_words()[measure] < (0.9 if beta else 0.85) * before[measure]


def test_binarised_data_is_what_fairseq_preprocess_writes(demo_run, tmp_path):
    prepared = demo_run / "prepare"
    source = "--srcdict", prepared / "text/dict.txt", "--trainpref", prepared / "subwords/train.translated"
    execute("fairseq-preprocess", "--only-source", *source, "--destdir", tmp_path)
    for name in ("dict.txt", "train.bin", "train.idx"):
        assert (prepared / "bin/translated" / name).read_bytes() == (tmp_path / name).read_bytes()
