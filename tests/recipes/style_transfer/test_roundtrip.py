import pytest
import torch
import transformers
from helpers import lines_of, write_lines
from tokenizers import Tokenizer, models, pre_tokenizers

from untranslate import UserError
from untranslate.recipes.style_transfer import roundtrip

WORDS = ["<s>", "<pad>", "</s>", "<unk>", "yes", "no", "ja", "nein", "indeed", "never"]


def tiny_translator(folder, table):
    """A real sequence-to-sequence model, trained until it knows the one-word translations in `table`."""
    backend = Tokenizer(models.WordLevel({word: index for index, word in enumerate(WORDS)}, "<unk>"))
    backend.pre_tokenizer = pre_tokenizers.Whitespace()
    transformers.PreTrainedTokenizerFast(
        tokenizer_object=backend, pad_token="<pad>", eos_token="</s>", bos_token="<s>"
    ).save_pretrained(folder)
    torch.manual_seed(0)
    sizes = {"layers": 1, "attention_heads": 1, "ffn_dim": 16}
    shape = {f"{part}_{name}": size for part in ("encoder", "decoder") for name, size in sizes.items()}
    model = transformers.BartForConditionalGeneration(
        transformers.BartConfig(vocab_size=len(WORDS), d_model=16, dropout=0.0, init_std=0.2, **shape)
    )
    source = torch.tensor([[WORDS.index(word)] for word in table])
    target = torch.tensor([[WORDS.index(word), 2] for word in table.values()])
    optimiser = torch.optim.Adam(model.parameters(), 0.01)
    for _ in range(80):
        optimiser.zero_grad()
        model(input_ids=source, labels=target).loss.backward()
        optimiser.step()
    model.save_pretrained(folder)
    return str(folder)


def test_text_goes_there_and_back(tmp_path):
    forward = tiny_translator(tmp_path / "forward", {"yes": "ja", "no": "nein"})
    backward = tiny_translator(tmp_path / "backward", {"ja": "indeed", "nein": "never"})
    roundtrip.translate(
        write_lines(tmp_path / "in", ["no", "yes", "no"]), tmp_path, forward, backward, sentences=2
    )
    assert lines_of(tmp_path / "original.txt") == ["no", "yes"]
    assert lines_of(tmp_path / "translated.txt") == ["never", "indeed"]


def test_a_pair_is_dropped_whole(demo_run, tmp_path):
    files = write_lines(tmp_path / "og", ["a", "the", "on"]), write_lines(tmp_path / "tr", ["in", "", "to"])
    roundtrip.encode(demo_run / "prepare/text", *files, tmp_path)
    assert (lines_of(tmp_path / "valid.original"), lines_of(tmp_path / "valid.translated")) == (
        ["a", "on"],
        ["in", "to"],
    )


def test_a_folder_without_a_model_is_named(tmp_path):
    with pytest.raises(UserError, match=f"cannot load the model in {tmp_path}"):
        roundtrip.translate(write_lines(tmp_path / "in", ["a"]), tmp_path, str(tmp_path), str(tmp_path))
