import pickle
import shutil
from argparse import Namespace

import numpy as np
import pytest
import torch
from fairseq.data import TokenBlockDataset, data_utils
from fairseq.file_io import PathManager
from fairseq_cli import train

from fairseq_plugins import compat


@pytest.mark.parametrize("count", [0, 1, 8, 10, 17])
def test_the_last_batch_is_kept(count):
    batches = data_utils.batch_by_size(
        np.arange(count), lambda _: 3, max_tokens=24, required_batch_size_multiple=8
    )
    assert [index for batch in batches for index in batch] == list(range(count))


def test_checkpoints_load_but_code_in_them_does_not(tmp_path):
    path = tmp_path / "checkpoint.pt"
    torch.save({"args": Namespace(a=1), "bleu": np.arange(2), "best": np.float64(0.5)}, path)
    state = torch.load(path)
    assert (state["args"].a, state["bleu"].tolist(), state["best"]) == (1, [0, 1], 0.5)
    torch.save({"call": print}, path)
    with pytest.raises(pickle.UnpicklingError):
        torch.load(path)


def test_one_sentence_a_sample():
    sentences = [torch.tensor([4, 2]), torch.tensor([5, 6, 2])]
    blocks = TokenBlockDataset(sentences, [2, 3], 8, pad=1, eos=2, break_mode="eos")
    assert [block.tolist() for block in (blocks[0], blocks[1])] == [[4, 2], [5, 6, 2]]


def test_an_interrupted_copy_leaves_the_old_checkpoint(tmp_path, monkeypatch):
    def half_copy(_, destination):
        destination.write_text("ne")
        raise KeyboardInterrupt

    new, last = tmp_path / "new.pt", tmp_path / "last.pt"
    new.write_text("new")
    last.write_text("old")
    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(shutil, "copyfile", half_copy)
        PathManager.copy(str(new), str(last), overwrite=True)
    assert last.read_text() == "old"
    assert PathManager.copy(str(new), str(last), overwrite=True) and last.read_text() == "new"


def test_patience_survives_a_restart():
    config = Namespace(checkpoint=Namespace(patience=2, maximize_best_checkpoint_metric=False))
    assert [train.should_stop_early(config, loss) for loss in (1.0, 2.0)] == [False, False]
    saved = compat.KeepsPatience().get_checkpoint_dict()
    vars(train.should_stop_early).clear()
    compat.KeepsPatience().set_checkpoint_dict(saved["KeepsPatience"])
    assert train.should_stop_early(config, 2.0)
