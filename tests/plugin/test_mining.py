import numpy as np
import pytest
import torch

from fairseq_plugins.mining.online import PairMiner
from fairseq_plugins.mining.vectors import sentence_vectors
from untranslate import UserError
from untranslate.mining import margins, neighbours
from untranslate.mining.filters import mine_pairs
from untranslate.mining.pair_files import MinedPair, format_pairs, pairs_path, read_pairs
from untranslate.mining.settings import MiningSettings
from untranslate.mining.vectors import SentenceVectors


class Sentences(list):
    def __init__(self, rows):
        super().__init__(torch.tensor([*row, 2]) for row in rows)
        self.sizes = np.array(list(map(len, self)))


def unit(vectors):
    return (vectors / np.linalg.norm(vectors, axis=-1, keepdims=True)).astype(np.float32)


def corpora(left, right, noise=0.5):
    rng = np.random.default_rng(0)
    meanings = rng.normal(1, 1, (max(left, right), 12))
    return [
        SentenceVectors(*unit(meanings[:size] + rng.normal(0, noise, (2, size, 12))))
        for size in (left, right)
    ]


def brute_force_best(own, other, k):
    def closest(vector, pool):
        return sorted(range(len(pool)), key=lambda j: -vector @ pool[j])[:k]

    def density(vector, pool):
        return np.mean([vector @ pool[j] for j in closest(vector, pool)])

    return [
        max((x @ other[j] / ((density(x, other) + density(other[j], own)) / 2), j) for j in closest(x, other))
        for x in own
    ]


@pytest.mark.parametrize("sizes", [(40, 30), (3, 2)], ids=["plenty", "fewer than k"])
def test_all_three_filters_agree_with_brute_force(sizes):
    translated, original = corpora(*sizes)
    mutual = []
    for left, right in zip(translated, original, strict=True):
        forward, backward = brute_force_best(left, right, 4), brute_force_best(right, left, 4)
        mutual.append({(i, j) for i, (_, j) in enumerate(forward) if backward[j][1] == i})
    top, over = mutual[0] & mutual[1], {(i, j) for i, (margin, j) in enumerate(forward) if margin > 1.07}
    expected = {"mutual": top, "mutual_or_threshold": top | over, "mutual_and_threshold": top & over}
    if sizes[0] > 4:
        assert 0 < len(top & over) < len(top) < len(top | over)
    for name, pairs in expected.items():
        found = mine_pairs(translated, original, MiningSettings(name, 1.07, 4))
        assert set(zip(found.translated, found.original, strict=True)) == pairs
        assert found.margin == pytest.approx([forward[i][0] for i in found.translated], rel=1e-5)


def test_max_pairs_keeps_the_highest_margins():
    every, few = (mine_pairs(*corpora(40, 30), MiningSettings(max_pairs=limit)) for limit in (0, 3))
    assert few.margin.tolist() == sorted(every.margin, reverse=True)[:3]


def test_large_corpora_are_searched_in_cells_and_in_blocks(monkeypatch):
    translated, original = corpora(4000, 4000, noise=0.3)
    exact = mine_pairs(translated, original, MiningSettings())
    for name, value in {
        "EXACT_UP_TO": 3999,
        "_QUERY_BLOCK": 1500,
        "_SCORE_BLOCK": 9000,
        "faiss_index": None,
    }.items():
        monkeypatch.setattr(neighbours, name, value)
    monkeypatch.setattr(margins, "_BLOCK", 700)
    approximate = mine_pairs(translated, original, MiningSettings())
    expected, found = (
        {*zip(pairs.translated, pairs.original, strict=True)} for pairs in (exact, approximate)
    )
    assert len(expected & found) > 0.98 * max(len(expected), len(found)) > 2000


def test_neighbours_that_only_the_search_back_found_replace_the_worst(monkeypatch):
    monkeypatch.setattr(margins, "_BLOCK", 3)
    cosines, ids = np.array([[0.5, 0.2], [0.9, -np.inf]]), np.array([[0, 1], [4, -1]])
    back_cosines, back_ids = np.array([[0.5, 0.1, 0.7, 0.6, 0.9]]).T, np.array([[0, 1, 0, 0, 1]]).T
    margins._add_missed(cosines, ids, back_cosines, back_ids)
    found = [dict(zip(*row, strict=True)) for row in zip(ids.tolist(), cosines.tolist(), strict=True)]
    assert found == [{2: 0.7, 3: 0.6}, {4: 0.9, 1: 0.1}]


def test_the_index_that_a_gpu_would_copy_finds_the_neighbours():
    queries, candidates = (side.states for side in corpora(100, 4000))
    ids = neighbours.faiss_index(candidates, exact=False, on_gpu=False).search(queries, 1)[1]
    assert np.mean(ids[:, 0] == (queries @ candidates.T).argmax(1)) > 0.98


def test_cells_with_fewer_candidates_than_k(monkeypatch):
    monkeypatch.setattr(neighbours, "EXACT_UP_TO", 0)
    monkeypatch.setattr(neighbours, "cells_and_probes", lambda _: (8, 1))
    queries, candidates = (side.states for side in corpora(50, 60))
    cosines, ids = neighbours.nearest(queries, candidates, 40)
    found = ids != neighbours.NONE
    assert found[:, 0].all() and not found[:, -1].any()
    assert np.allclose(cosines[found], np.take_along_axis(queries @ candidates.T, ids, 1)[found], atol=1e-6)


def test_a_missing_neighbour_enters_no_pair_and_no_mean(monkeypatch):
    junk = -3.4e38
    answer = np.array([[0.8, junk], [junk, junk]], dtype=np.float32), np.array([[0, -1], [-1, -1]])
    monkeypatch.setattr(margins, "nearest", lambda *_: answer)
    matches = margins.best_matches(np.eye(2), np.eye(2), 2)
    assert matches.partner.tolist() == [0, -1] and matches.mutual.tolist() == [True, False]
    assert matches.margin[0] == pytest.approx(1)


def test_vectors_are_sums_without_padding_or_dropout(model):
    sentences = Sentences([[4, 5, 6, 7], [8]])
    vectors = sentence_vectors(model.train().encoder, sentences, np.arange(2))
    with torch.no_grad():
        embeddings = model.encoder.embed_tokens(sentences[1]).sum(0)
        states = model.eval().encoder(sentences[1][None])["encoder_out"][0].sum(0)[0]
    assert np.allclose(vectors.embeddings[1], unit(embeddings.numpy()), atol=1e-5)
    assert np.allclose(vectors.states[1], unit(states.numpy()), atol=1e-5)


def test_a_nan_vector_is_reported_and_pairs_with_nothing(model, dictionary, tmp_path, caplog):
    model.encoder.embed_tokens.weight.data[13] = torch.nan
    sides = Sentences([[4, 5], [13, 6], [7, 8]]), Sentences([[7, 8], [4, 5], [10, 11]])
    pairs = PairMiner(MiningSettings(), dictionary, tmp_path, 32).pairs_for(1, model, *sides)
    assert sorted(pairs.tolist()) == [[0, 1], [2, 0]]
    assert "translated lines whose vectors hold NaN: 2" in caplog.text
    assert {pair.translated for pair in read_pairs(pairs_path(tmp_path, 1))} == {"a b", "d e"}


def test_no_accepted_pair_is_a_clear_error(model, dictionary, tmp_path):
    miner = PairMiner(MiningSettings("mutual_and_threshold", 99), dictionary, tmp_path, 32)
    with pytest.raises(UserError, match="accepted no pair in epoch 1"):
        miner.pairs_for(1, model, Sentences([[4], [5]]), Sentences([[4], [6]]))


@pytest.mark.parametrize(("resuming", "expected"), [(True, [[0, 1]]), (False, [[0, 0]])])
def test_only_a_resumed_run_reads_its_pairs_back(model, dictionary, tmp_path, resuming, expected):
    pairs_path(tmp_path, 1).parent.mkdir()
    pairs_path(tmp_path, 1).write_text(format_pairs([MinedPair(1.1, True, 1, 2, '" a', "c")]))
    if resuming:
        (tmp_path / "checkpoint_last.pt").touch()
    miner = PairMiner(MiningSettings(), dictionary, tmp_path, 32)
    assert miner.pairs_for(1, model, Sentences([[4]]), Sentences([[4], [6]])).tolist() == expected


def test_pair_tables_hold_no_formula():
    assert format_pairs([MinedPair(1.1, True, 1, 2, "=SUM(A1)", "b")]).endswith("\t'=SUM(A1)\tb\n")


@pytest.mark.parametrize("gpu", [False, True])
def test_faiss_takes_a_gpu_only_when_asked_and_after_pytorch_has_let_go(monkeypatch, gpu):
    import faiss

    events = []
    monkeypatch.setattr(faiss, "get_num_gpus", lambda: 1)
    monkeypatch.setattr(torch.cuda, "current_device", lambda: 0)
    monkeypatch.setattr(torch.cuda, "empty_cache", lambda: events.append("freed"))
    monkeypatch.setattr(faiss, "StandardGpuResources", lambda: events.append("claimed"), raising=False)
    monkeypatch.setattr(faiss, "index_cpu_to_gpu", lambda _, device, index: index, raising=False)
    mine_pairs(*corpora(5, 5), MiningSettings(), gpu=gpu)
    assert events == ["freed", "claimed"] * 4 * gpu
