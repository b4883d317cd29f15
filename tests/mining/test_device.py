import numpy as np
import pytest
import torch
from helpers import write_lines

from untranslate.mining import text_files
from untranslate.mining.settings import MiningSettings
from untranslate.mining.vectors import SentenceVectors


@pytest.mark.parametrize(("device", "on_gpu"), [("cpu", False), ("auto", True), ("cuda", True)])
def test_the_search_runs_on_the_named_device(tmp_path, monkeypatch, device, on_gpu):
    asked, search = [], text_files.mine_pairs
    monkeypatch.setattr(torch.cuda, "is_available", lambda: True)
    monkeypatch.setattr(text_files, "mine_pairs", lambda *a, gpu: asked.append(gpu) or search(*a, gpu=False))
    vectors = SentenceVectors(*[np.eye(2, dtype=np.float32)] * 2)
    path = write_lines(tmp_path / "text", ["one", "two"])
    with (tmp_path / "pairs").open("wb") as out:
        text_files.mine_files(path, path, out, lambda _: (np.arange(2), vectors), MiningSettings(), device)
    assert asked == [on_gpu]
