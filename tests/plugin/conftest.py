from argparse import Namespace

import pytest
import torch
from fairseq import checkpoint_utils, models
from fairseq.data import Dictionary
from fairseq.models.transformer_lm import TransformerLanguageModel, base_lm_architecture

import fairseq_plugins  # noqa: F401
from fairseq_plugins.models.architectures import style_transformer
from fairseq_plugins.models.frozen import load_frozen


@pytest.fixture
def dictionary():
    symbols = Dictionary()
    for word in [*"abcdefghij", "k@@", "<mask>"]:
        symbols.add_symbol(word)
    return symbols


def _size(*parts):
    sizes = {"layers": 1, "embed_dim": 16, "ffn_embed_dim": 32, "attention_heads": 2}
    return {f"{part}_{name}": value for part in parts for name, value in sizes.items()}


@pytest.fixture
def model(dictionary):
    torch.manual_seed(0)
    args = Namespace(arch="style_transformer", dropout=0.3, **_size("encoder", "decoder"))
    args.max_source_positions = args.max_target_positions = 32
    style_transformer(args)
    return models.build_model(args, Namespace(source_dictionary=dictionary, target_dictionary=dictionary))


@pytest.fixture
def lm(dictionary, tmp_path, monkeypatch):
    """It comes through the loader that training uses, which alone may freeze it."""
    torch.manual_seed(1)
    args = Namespace(
        arch="transformer_lm", share_decoder_input_output_embed=True, tokens_per_sample=32, **_size("decoder")
    )
    base_lm_architecture(args)
    task = Namespace(source_dictionary=dictionary, target_dictionary=dictionary)
    weights = TransformerLanguageModel.build_model(args, task).state_dict()
    state = {"cfg": Namespace(model=args), "model": weights}
    monkeypatch.setattr(checkpoint_utils, "load_checkpoint_to_cpu", lambda _: state)
    (tmp_path / "lm.pt").touch()
    return load_frozen(tmp_path / "lm.pt", task)


@pytest.fixture
def tokens():
    """Two sentences that end in EOS (2), the second padded (1)."""
    return torch.tensor([[4, 5, 6, 7, 2], [8, 9, 2, 1, 1]])
