"""BART and GPT-2, converted to fairseq, compute what they do in transformers."""

import pytest
import torch
import transformers
from fairseq.data import Dictionary

from fairseq_plugins.data.datasets import pad_batch
from fairseq_plugins.losses import shift_right
from fairseq_plugins.models.frozen import load_frozen, load_language_model
from fairseq_plugins.pretrained import convert
from fairseq_plugins.tasks.monolingual import MonolingualConfig, MonolingualTask
from untranslate import UserError

SENTENCES = ["I should like to thank Ms Müller for the 3 reports on farming.", "It is late."]
REAL = pytest.param("facebook/bart-base", "distilbert/distilgpt2", marks=pytest.mark.slow)


@pytest.mark.parametrize(("bart", "gpt2"), [("bart", "gpt2"), REAL])
@torch.no_grad()
def test_the_logits_are_those_of_transformers(bart, gpt2, tiny_models, tmp_path, monkeypatch):
    monkeypatch.chdir(tiny_models)
    convert(bart, gpt2, tmp_path, max_length=64)
    words = tmp_path / "text/dict.txt"
    dictionary, task = Dictionary.load(str(words)), MonolingualTask(MonolingualConfig(data=str(words.parent)))

    encoded = transformers.AutoTokenizer.from_pretrained(bart)(SENTENCES).input_ids
    source = pad_batch(list(map(torch.tensor, encoded)), dictionary)
    written = shift_right(source.flip(0), pad=1, eos=2)
    theirs = transformers.AutoModelForSeq2SeqLM.from_pretrained(bart)(
        source, source.ne(1), decoder_input_ids=written
    )
    ours = load_frozen(tmp_path / "rewriter.pt", task)(source, source.ne(1).sum(1), written)[0]
    bart_gap = (ours - theirs.logits)[written.ne(1)].abs().max()

    tokenizer = transformers.AutoTokenizer.from_pretrained(gpt2)
    ids = [tokenizer.eos_token_id, *tokenizer(SENTENCES[0]).input_ids]
    our_ids = torch.tensor(
        [dictionary.index(s) for s in tokenizer.convert_ids_to_tokens(range(len(tokenizer)))]
    )
    theirs = transformers.AutoModelForCausalLM.from_pretrained(gpt2)(torch.tensor([ids]))
    ours = load_language_model(tmp_path / "lm.pt", words, words)(torch.tensor([[2, *our_ids[ids[1:]]]]))[0]
    gpt2_gap = (ours[:, :, our_ids] - theirs.logits).abs().max()

    print(f"largest differences: {bart_gap:.1e} for BART, {gpt2_gap:.1e} for GPT-2")
    assert bart_gap < 1e-3 and gpt2_gap < 1e-3


def test_another_kind_of_model_is_refused(tiny_models, tmp_path):
    with pytest.raises(UserError, match="BART's kind of vocabulary"):
        convert(str(tiny_models / "gpt2"), str(tiny_models / "gpt2"), tmp_path)
    with pytest.raises(UserError, match="must be built as facebook/bart-base"):
        convert(str(tiny_models / "encoder"), str(tiny_models / "gpt2"), tmp_path)
