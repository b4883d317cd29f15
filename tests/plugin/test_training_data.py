import numpy as np
import pytest
import torch
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from fairseq_plugins.data.datasets import PairDataset, cycled, fitting, noised_rows
from fairseq_plugins.data.noising import Noiser
from fairseq_plugins.models.frozen import load_language_model
from untranslate import UserError


class Sentences(list):
    @property
    def sizes(self):
        return np.array(list(map(len, self)))


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    ids=st.lists(st.integers(4, 14), min_size=1, max_size=30),
    rate=st.floats(0, 0.99),
    seed=st.integers(0, 999),
)
def test_noise_never_yields_an_empty_or_longer_input(dictionary, ids, rate, seed):
    noiser = Noiser.build(dictionary, (rate,), 0.1, 3.5)
    source, target = noiser.pair(np.array([*ids, 2]), np.random.default_rng(seed))
    assert 2 <= len(source) <= len(target) <= len(ids) + 1
    assert source[-1] == target[-1] == 2


def test_noise_hides_the_stated_share_in_spans(dictionary):
    noiser, rng = Noiser.build(dictionary, (0.3,), 0, 3.5), np.random.default_rng(0)
    sources = np.concatenate([noiser.pair(np.array([4] * 100 + [2]), rng)[0] for _ in range(100)])
    hidden = 100 * 100 - np.isin(sources, [4, dictionary.unk()]).sum()
    assert hidden == 3000
    assert 2.5 < hidden / (sources == dictionary.index("<mask>")).sum() < 3.7


def test_noise_is_new_each_epoch_and_the_same_on_resume(dictionary):
    sentences = Sentences([torch.tensor([*range(4, 14)] * 3 + [2])])
    noiser = Noiser.build(dictionary, (0.3,), 0.1, 3.5)
    dataset = PairDataset(sentences, sentences, noised_rows(np.arange(1)), dictionary, noiser=noiser)
    seen = [(dataset.set_epoch(epoch), dataset[0]["source"].tolist())[1] for epoch in (1, 2, 1)]
    assert seen[0] == seen[2] != seen[1]


def test_cycling_uses_everything_equally():
    assert sorted(np.bincount(cycled(np.arange(3), 7, np.random.default_rng(0)))) == [2, 2, 3]


def test_over_long_sentences_are_dropped_and_counted(caplog):
    assert fitting(Sentences([[0] * 8, [0] * 9, [0] * 24]), 8).tolist() == [0]
    assert "dropped 2 sentences" in caplog.text


def test_a_language_model_with_swapped_entries_is_refused(tmp_path):
    (tmp_path / "ours.txt").write_text("a 1\nb 1\n")
    (tmp_path / "theirs.txt").write_text("b 1\na 1\n")
    with pytest.raises(UserError, match=r"theirs\.txt differs from .*ours\.txt"):
        load_language_model(tmp_path / "lm.pt", tmp_path / "theirs.txt", tmp_path / "ours.txt")
