import copy
from argparse import Namespace
from math import log

import pytest
import torch
import torch.nn.functional as F

from fairseq_plugins import losses
from fairseq_plugins.criterions.joint_style_transfer import (
    JointStyleTransferConfig,
    JointStyleTransferCriterion,
)
from fairseq_plugins.decoding import greedy_decode
from fairseq_plugins.gumbel import SoftWords, gumbel_softmax
from untranslate import UserError
from untranslate.mining.vectors import sum_states

PAD, EOS = 1, 2


def criterion_for(dictionary, lm, encoder=None, **settings):
    task = Namespace(
        cfg=Namespace(lm_path="lm.pt"),
        target_dictionary=dictionary,
        language_model=lambda model: lm,
        similarity_encoder=lambda model: encoder or model.encoder,
    )
    return JointStyleTransferCriterion(JointStyleTransferConfig(**settings), task)


def sample_of(tokens):
    inputs = {"src_tokens": tokens, "src_lengths": tokens.ne(PAD).sum(1)}
    inputs["prev_output_tokens"] = losses.shift_right(tokens, pad=PAD, eos=EOS)
    return {"net_input": inputs, "target": tokens, "ntokens": 8, "unpaired": tokens}


def dense(soft, vocabulary):
    return torch.zeros(len(soft.ids), vocabulary).scatter(1, soft.ids, soft.weights)


def one_hot(tokens):
    ids = tokens[tokens.ne(PAD)].unsqueeze(1)
    return SoftWords(ids, torch.ones(ids.shape))


def test_supervised_loss_on_paper():
    logits = torch.tensor([[[0.5, 0.25, 0.25], [0.1, 0.1, 0.8], [0.2, 0.3, 0.5]]]).log()
    target = torch.tensor([[0, 2, PAD]])
    plain = -(log(0.5) + log(0.8)) / 2
    uniform = -(log(0.5 * 0.25 * 0.25) + log(0.1 * 0.1 * 0.8)) / 6
    assert losses.supervised_loss(logits, target, PAD, 0).item() == pytest.approx(plain)
    assert losses.supervised_loss(logits, target, PAD, 0.1).item() == pytest.approx(
        0.9 * plain + 0.1 * uniform
    )


def test_gumbel_softmax_on_paper():
    # u = exp(-1) gives the noise 0, and u = exp(-1/2) gives log 2. So the weights are (0.2, 1.6), squared.
    uniform = torch.tensor([[-1.0, -0.5]]).exp()
    soft = gumbel_softmax(torch.tensor([[0.2, 0.8]]).log() + 7, 0.5, uniform)
    assert dense(soft, 2)[0].tolist() == pytest.approx([0.04 / 2.6, 2.56 / 2.6], rel=1e-4)


def test_gumbel_draws_follow_the_distribution():
    torch.manual_seed(0)
    winners = dense(gumbel_softmax(torch.tensor([0.2, 0.8]).log().expand(5000, 2), 0.1), 2).argmax(-1)
    assert winners.float().mean().item() == pytest.approx(0.8, abs=0.02)


@pytest.mark.parametrize(("tau", "most_words"), [(0.1, 50), (1, 1000)])
def test_leaving_out_unlikely_words_changes_neither_values_nor_gradients(tau, most_words):
    torch.manual_seed(0)
    logits, uniform = (2 * torch.randn(30, 1000)).requires_grad_(), torch.rand(30, 1000)
    embedding, real = torch.nn.Embedding(1000, 8), torch.arange(40).view(4, 10) % 4 > 0
    soft = gumbel_softmax(logits, tau, uniform)
    ours = soft.embedded(embedding, real)[real]
    whole = ((logits - (-uniform.log()).log()) / tau).softmax(1) @ embedding.weight
    assert soft.ids.size(1) <= most_words
    assert torch.allclose(ours, whole, atol=1e-4)
    gradients = (torch.autograd.grad(out.sin().sum(), [logits, embedding.weight]) for out in (ours, whole))
    for found, expected in zip(*gradients, strict=True):
        assert torch.allclose(found, expected, atol=1e-3)


def test_logits_that_overflowed_give_nan_for_the_trainer_to_skip():
    assert gumbel_softmax(torch.tensor([[torch.nan, 0.0]]), 0.1).weights.isnan().any()


def test_half_precision_with_extreme_draws_stays_finite():
    logits = torch.tensor([[60000.0, -60000.0, 0.0, 59968.0]], dtype=torch.half, requires_grad=True)
    soft = dense(gumbel_softmax(logits, 0.1, torch.tensor([[0.0, 1.0, 0.5, 1.0]], dtype=torch.half)), 4)
    (soft * torch.arange(4)).sum().backward()
    assert soft.sum().item() == pytest.approx(1)
    assert logits.grad.isfinite().all()


def test_bfloat16_never_reaches_embedding_bag(monkeypatch):
    """On CUDA that has no backward for it."""
    seen, stock = [], F.embedding_bag
    monkeypatch.setattr(
        F, "embedding_bag", lambda ids, table, **kw: seen.append(table) or stock(ids, table, **kw)
    )
    embedding = torch.nn.Embedding(4, 2).bfloat16()
    means = SoftWords(torch.tensor([[3]]), torch.ones(1, 1)).embedded(embedding, torch.tensor([[True]]))
    assert seen[0].dtype == torch.float32 and means.dtype == torch.bfloat16
    assert torch.equal(means[0, 0], embedding.weight[3])


def test_language_model_loss_on_paper():
    class Bigram(torch.nn.Module):
        """Its embedding of a word is the log of the next word's distribution."""

        def __init__(self):
            super().__init__()
            table = torch.tensor([[0.5, 0.25, 0.25], [0.2, 0.2, 0.6], [0.8, 0.1, 0.1]]).log()
            self.embed_tokens = torch.nn.Embedding.from_pretrained(table)
            self.output_layer = torch.nn.Identity()

        def forward(self, tokens, features_only):
            return (self.embed_tokens(tokens),)

    soft = SoftWords(torch.tensor([[0, 1], [2, 0]]), torch.tensor([[0.5, 0.5], [1.0, 0.0]]))
    first = -(0.5 * log(0.8) + 0.5 * log(0.1))
    # Half of each of two embeddings gives the geometric mean of their distributions.
    second = -log(0.15**0.5 / (0.1**0.5 + 0.05**0.5 + 0.15**0.5))
    lm = Namespace(decoder=Bigram())
    loss = losses.language_model_loss(lm, soft, torch.tensor([[0, EOS, PAD]]), pad=PAD, eos=EOS)
    assert loss.item() == pytest.approx((first + second) / 2)


def test_one_hot_input_gives_the_ordinary_cross_entropy(lm, tokens):
    total = sum(
        F.cross_entropy(lm(torch.tensor([[EOS, *row[:-1]]]))[0][0], torch.tensor(row), reduction="sum")
        for row in ([4, 5, 6, 7, 2], [8, 9, 2])
    )
    loss = losses.language_model_loss(lm, one_hot(tokens), tokens, pad=PAD, eos=EOS)
    assert loss == pytest.approx(total / 8)
    assert losses.token_losses(lm, tokens, pad=PAD, eos=EOS).sum() == pytest.approx(total)


def test_similarity_loss_on_paper():
    source, output = torch.tensor([[1.0, 0], [3, 4]]), torch.tensor([[0.0, 2], [5, 0]])
    assert losses.similarity_loss(source, output).item() == pytest.approx((1**2 + 0.4**2) / 2)


def test_soft_inputs_are_encoded_like_tokens_and_padding_is_masked(model, tokens):
    model.eval()
    summed = sum_states(losses.encode_soft(model.encoder, one_hot(tokens), tokens, PAD), tokens, PAD)
    alone = model.encoder(torch.tensor([[8, 9, 2]]))["encoder_out"][0].sum(0)[0]
    assert torch.allclose(summed[1], alone, atol=1e-5)


def test_the_criterion_weights_its_parts_and_waits_for_the_start(model, lm, tokens, dictionary):
    criterion = criterion_for(dictionary, lm, alpha=0.7, beta=2, gamma=5, unsupervised_start=3)
    early, late = (criterion(model, sample_of(tokens), update)[2] for update in (2, 3))
    assert early["loss"] == early["sup_loss"] and "lm_loss" not in early
    assert late["loss"] == pytest.approx(
        0.7 * late["sup_loss"] + 0.6 * late["lm_loss"] + 1.5 * late["sim_loss"]
    )


@pytest.mark.parametrize(
    ("beta", "gamma", "frozen"), [(1, 0, False), (0, 1, False), (0, 1, True), (0, 0, False)]
)
def test_each_unsupervised_loss_trains_the_decoder_and_not_the_lm(
    model, lm, tokens, dictionary, beta, gamma, frozen
):
    encoder = copy.deepcopy(model.encoder).requires_grad_(False).eval() if frozen else None
    criterion = criterion_for(
        dictionary, lm, encoder, alpha=0, beta=beta, gamma=gamma, tau=1, unsupervised_start=0
    )
    criterion(model, sample_of(tokens))[0].backward()
    assert (model.decoder.layers[0].fc1.weight.grad.abs().sum() > 0) == bool(beta or gamma)
    assert all(parameter.grad is None for parameter in lm.parameters())
    assert not list(criterion.parameters())
    assert model.training


def test_half_precision_gives_the_same_losses(model, lm, tokens, dictionary, monkeypatch):
    monkeypatch.setattr(torch, "rand_like", lambda logits: torch.full_like(logits, 0.5))
    criterion = criterion_for(dictionary, lm, tau=1)
    whole = torch.stack(criterion.unsupervised_losses(model, tokens))
    lm.half()
    half = torch.stack(criterion.unsupervised_losses(model.half(), tokens))
    half.sum().backward()
    assert half.dtype == torch.float32 and torch.allclose(half, whole, atol=0.02)
    assert model.decoder.layers[0].fc1.weight.grad.isfinite().all()


@pytest.mark.parametrize("drafts", [0, 3, 99])
def test_the_first_pass_equals_plain_greedy_decoding(model, tokens, monkeypatch, drafts):
    monkeypatch.setattr("fairseq_plugins.decoding._DRAFTS_A_ROW", drafts)
    model.eval()
    with torch.no_grad():  # Random weights echo their input; this makes the rows end at different times.
        model.decoder.embed_positions.weight.normal_(std=2)
    lengths = tokens.ne(PAD).sum(1)
    decoded = greedy_decode(model, model.encoder(tokens, lengths), tokens)
    for source, length, row in zip(tokens, lengths.tolist(), decoded.tolist(), strict=True):
        expected = [EOS]
        while len(expected) == 1 or expected[-1] != EOS:
            logits = model(source[None, :length], None, torch.tensor([expected]))[0][0, -1]
            logits[PAD] = -torch.inf
            expected.append(EOS if len(expected) == length * 3 // 2 + 10 else int(logits.argmax()))
        assert [token for token in row if token != PAD] == expected[1:]


def test_dropout_does_not_reach_the_unsupervised_losses(model, lm, tokens, dictionary, monkeypatch):
    monkeypatch.setattr(torch, "rand_like", lambda logits: torch.full_like(logits, 0.5))
    criterion = criterion_for(dictionary, lm)
    assert criterion.unsupervised_losses(model.train(), tokens) == criterion.unsupervised_losses(
        model, tokens
    )


def test_weights_out_of_range_are_refused(dictionary, lm):
    with pytest.raises(UserError, match="--alpha"):
        criterion_for(dictionary, lm, alpha=1.5)
