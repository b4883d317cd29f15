import pytest
from toy_edits import toy_pairs


@pytest.fixture(scope="session")
def tiny_bart(tmp_path_factory):
    """A BART that has learned to copy, as a public one has, and is saved as one would be."""
    import tokenizers
    import torch
    import transformers

    folder, subwords = tmp_path_factory.mktemp("bart"), tokenizers.ByteLevelBPETokenizer()
    texts = [" " + text for pair in toy_pairs(200, 0) for text in pair]
    subwords.train_from_iterator(texts, 400, show_progress=False, special_tokens=["<s>", "<pad>", "</s>"])
    subwords.post_processor = tokenizers.processors.RobertaProcessing(("</s>", 2), ("<s>", 0))
    transformers.PreTrainedTokenizerFast(tokenizer_object=subwords._tokenizer).save_pretrained(folder)
    sizes = {"layers": 1, "attention_heads": 4, "ffn_dim": 128}
    shape = {f"{side}_{key}": size for side in ("encoder", "decoder") for key, size in sizes.items()}
    torch.manual_seed(0)
    config = transformers.BartConfig(vocab_size=subwords.get_vocab_size(), d_model=64, init_std=0.1, **shape)
    bart = transformers.BartForConditionalGeneration(config).eval()
    optimiser = torch.optim.Adam(bart.parameters(), 0.003)
    for update in range(250):
        rows = [
            torch.tensor(subwords.encode(" " + text).ids) for pair in toy_pairs(8, update) for text in pair
        ]
        source = torch.nn.utils.rnn.pad_sequence(rows, batch_first=True, padding_value=1)
        bart(source, source != 1, labels=source.masked_fill(source == 1, -100)).loss.backward()
        optimiser.step()
        optimiser.zero_grad()
    bart.model.save_pretrained(folder)
    return folder


@pytest.fixture(scope="session")
def tiny_deberta(tmp_path_factory):
    import tokenizers
    import torch
    import transformers

    folder, subwords = tmp_path_factory.mktemp("deberta"), tokenizers.SentencePieceUnigramTokenizer()
    texts = [text for pair in toy_pairs(200, 0) for text in pair]
    symbols = ["[PAD]", "[CLS]", "[SEP]", "[UNK]"]
    subwords.train_from_iterator(texts, 100, show_progress=False, special_tokens=symbols, unk_token="[UNK]")
    transformers.PreTrainedTokenizerFast(tokenizer_object=subwords._tokenizer).save_pretrained(folder)
    torch.manual_seed(0)
    config = transformers.DebertaV2Config(
        **{"vocab_size": 100, "hidden_size": 32, "num_hidden_layers": 2, "num_attention_heads": 2},
        **{"intermediate_size": 64, "relative_attention": True, "max_relative_positions": 64},
        **{"pos_att_type": ["p2c", "c2p"], "share_att_key": True, "norm_rel_ebd": "layer_norm"},
        position_biased_input=False,
        initializer_range=0.1,
    )
    transformers.DebertaV2Model(config).save_pretrained(folder)
    return folder
