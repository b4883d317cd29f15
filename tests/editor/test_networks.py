"""The networks that run without PyTorch give what those in training give."""

import numpy as np
import pytest
import torch
import transformers

from untranslate import UserError
from untranslate.networks.bart import Bart
from untranslate.networks.deberta import Deberta, Marked
from untranslate.networks.linear import Linear
from untranslate.networks.weights import load_weights, quantise, restore, save_weights
from untranslate.recipes.editor.adapters import Adapted, trained
from untranslate.recipes.editor.check_model import CheckModel, rounded_deberta
from untranslate.recipes.editor.editor_model import EditorModel, Pair
from untranslate.recipes.editor.forks import Fork
from untranslate.recipes.editor.starts import editor_start

CHANCE = np.random.default_rng(0)
MATRIX, ROWS = (CHANCE.normal(size=shape).astype(np.float32) for shape in ((24, 64), (9, 64)))


def as_if_trained(model):
    torch.manual_seed(0)
    for parameter in model.parameters():
        parameter.data += parameter.requires_grad * 0.05 * torch.randn_like(parameter)
    return model


def test_a_linear_layer_is_near_the_float_one_whatever_shares_its_batch():
    layer = Linear(*quantise("w", MATRIX).values())
    np.testing.assert_allclose(layer(ROWS), ROWS @ MATRIX.T, atol=0.6)
    assert np.array_equal(layer(np.concatenate([ROWS[:1], 1000 * ROWS]))[0], layer(ROWS[:1])[0])


def test_the_gradient_passes_through_a_frozen_layer():
    rows, push = torch.tensor(ROWS, requires_grad=True), torch.tensor(ROWS[:, :24])
    Adapted(quantise("w.weight", MATRIX), "w", 0)(rows).backward(push)
    np.testing.assert_allclose(rows.grad, push.numpy() @ MATRIX, atol=0.3)


def test_weights_come_back_within_half_a_step_and_a_cut_file_is_named(tmp_path):
    save_weights(path := tmp_path / "w.gz", quantise("w", MATRIX, 0.3))
    error = np.abs(restore(load_weights(path), "w") - MATRIX)
    assert (error <= 0.151 * MATRIX.std(axis=1, keepdims=True)).all()
    path.write_bytes(path.read_bytes()[:-9])
    with pytest.raises(UserError, match=r"w\.gz is damaged"):
        load_weights(path)


def test_bart_scores_a_target_as_training_does_in_one_step_or_several(tiny_bart):
    stored, bart = editor_start(str(tiny_bart))
    weights = stored.weights | {"writable": np.arange(50)}
    model = as_if_trained(EditorModel(bart, weights, 4))
    source, target = [0, 300, 7, 290, 300, 2], [0, 290, 9, 300, 7, 2]
    network = Bart(weights | trained(bart), 4)
    state = network.read([[0, 5, 6, 2], source])[1]
    ((whole, scores),) = network.write([(state, [2, *target[:-1]])])
    columns = [state.choices.tolist().index(subword) for subword in target[1:]]
    loss = -scores[range(1, len(target)), columns].sum()
    assert loss == pytest.approx(32 * model([Pair(source, target)]).item(), rel=0.02)
    staying, leaving = (scores[3, state.choices.tolist().index(subword)] for subword in (290, 11))
    lesson = 2 * (np.logaddexp(staying, leaving) - 0.25 * leaving - 0.75 * staying)
    forked = model([Pair(source, target, (Fork(3, 290, 11, wanted=0.25, weight=2.0),))])
    assert 32 * (forked - model([Pair(source, target)])).item() == pytest.approx(lesson, abs=0.1)
    ((_, resumed),) = network.write([(whole.cut(3), target[2:-1])])
    np.testing.assert_allclose(resumed, scores[3:], atol=0.05)


def test_deberta_classifies_as_training_does():
    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        **{"vocab_size": 40, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2},
        **{"intermediate_size": 64, "relative_attention": True, "max_relative_positions": 4},
        **{"pos_att_type": ["p2c", "c2p"], "share_att_key": True, "norm_rel_ebd": "layer_norm"},
        position_biased_input=False,
        initializer_range=0.2,
    )
    deberta = transformers.DebertaV2Model(config)
    weights = rounded_deberta(deberta, 0.2)
    model = as_if_trained(CheckModel(deberta, weights, 4))
    edits = [Marked(list(range(1, 12)), [0, 0, 1, 1, 0, 0, 0, 0, 2, 0, 0]), Marked([1, 9, 30], [0, 1, 2])]
    ours = Deberta(weights | model.trained(), 2).classify(edits)
    np.testing.assert_allclose(ours, model.logits(edits).detach(), atol=0.08)
