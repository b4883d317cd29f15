"""Turns a BART and a GPT-2 from Hugging Face into checkpoints of stock fairseq models with one dictionary."""

from argparse import Namespace
from pathlib import Path
from typing import Any

import torch
from fairseq import models, options
from fairseq.data import Dictionary
from torch import Tensor

from untranslate.errors import UserError
from untranslate.pretrained import load_pretrained
from untranslate.recipes.style_transfer import architectures
from untranslate.runner.stage import command
from untranslate.runner.step import run_step
from untranslate.text.byte_pairs import END_OF_TEXT, TOKENIZER
from untranslate.text.codec import DICTIONARY

_FIRST_POSITION = 2  # fairseq counts positions from the padding's index on.
_GPT2_LAYER = {
    "ln_1": "self_attn_layer_norm",
    "attn.c_proj": "self_attn.out_proj",
    "ln_2": "final_layer_norm",
    "mlp.c_fc": "fc1",
    "mlp.c_proj": "fc2",
}


def convert(rewriter: str, lm: str, out: Path, *, max_length: int = 512) -> None:
    """Write OUT/rewriter.pt, OUT/lm.pt and OUT/text."""
    tokenizer, bart = load_pretrained(rewriter, "AutoModel", "cpu")
    dictionary = _save_vocabulary(tokenizer, bart.config.vocab_size, out / "text")
    flags = architectures.rewriter_flags(architectures.shape_of(bart.config.to_dict()), max_length, True)
    flags |= {"task": "style_transfer"}
    _save(_bart_weights(bart, max_length), flags, dictionary, out / "rewriter.pt")

    tokenizer, gpt2 = load_pretrained(lm, "AutoModel", "cpu")
    flags = architectures.lm_flags(architectures.shape_of(gpt2.config.to_dict()), max_length, True)
    embeddings = _renumbered(gpt2.wte.weight, tokenizer.get_vocab(), dictionary, lm)
    _save(_gpt2_weights(gpt2, embeddings, max_length), flags, dictionary, out / "lm.pt")


def _save_vocabulary(tokenizer: Any, size: int, folder: Path) -> Dictionary:
    dictionary, symbols = Dictionary(), tokenizer.convert_ids_to_tokens(range(size))
    for symbol in symbols[dictionary.nspecial :]:
        dictionary.add_symbol(symbol)
    if dictionary.symbols != symbols or END_OF_TEXT not in dictionary:
        raise UserError(f"{tokenizer.name_or_path} does not have BART's kind of vocabulary")
    folder.mkdir(parents=True, exist_ok=True)
    dictionary.save(str(folder / DICTIONARY))
    tokenizer.backend_tokenizer.save(str(folder / TOKENIZER))
    return dictionary


def _bart_weights(bart: Any, max_length: int) -> dict[str, Tensor]:
    """BART was made in fairseq, and has kept its names."""
    weights: dict[str, Tensor] = bart.state_dict()
    weights["decoder.output_projection.weight"] = weights.pop("shared.weight")
    for name in ("encoder.embed_positions.weight", "decoder.embed_positions.weight"):
        weights[name] = weights[name][: _FIRST_POSITION + max_length]
    return weights


def _renumbered(table: Tensor, ids: dict[str, int], dictionary: Dictionary, name: str) -> Tensor:
    """GPT-2's embeddings [its vocabulary, width], in the order of `dictionary`."""
    if not ids.keys() <= dictionary.indices.keys():
        raise UserError(f"{name} has subwords that the rewriter lacks")
    ends = dict.fromkeys((dictionary.bos_word, dictionary.eos_word), ids[END_OF_TEXT])
    # GPT-2's logits lie far below 0, so a row of zeros would win everywhere. The mean is just unlikely.
    rows, ids = torch.cat([table, table.mean(0, keepdim=True)]), ids | ends
    return rows[[ids.get(symbol, len(table)) for symbol in dictionary.symbols]]


def _gpt2_weights(gpt2: Any, embeddings: Tensor, max_length: int) -> dict[str, Tensor]:
    weights = {
        "embed_tokens.weight": embeddings,
        "output_projection.weight": embeddings,
        "embed_positions.weight": torch.nn.functional.pad(
            gpt2.wpe.weight[:max_length], (0, 0, _FIRST_POSITION, 0)
        ),
        "layer_norm.weight": gpt2.ln_f.weight,
        "layer_norm.bias": gpt2.ln_f.bias,
    }
    for number, layer in enumerate(gpt2.h):
        for kind in ("weight", "bias"):
            # GPT-2 stores its matrices as [inputs, outputs].
            parts = {ours: layer.get_parameter(f"{its}.{kind}").t() for its, ours in _GPT2_LAYER.items()}
            thirds = layer.get_parameter(f"attn.c_attn.{kind}").t().chunk(3)
            parts |= {f"self_attn.{role}_proj": third for role, third in zip("qkv", thirds, strict=True)}
            weights |= {f"layers.{number}.{part}.{kind}": value for part, value in parts.items()}
    return {f"decoder.{name}": value for name, value in weights.items()}


def _save(weights: dict[str, Tensor], flags: dict[str, Any], dictionary: Dictionary, path: Path) -> None:
    args = options.parse_args_and_arch(options.get_training_parser(), command("text", **flags).arguments)
    model = models.build_model(args, Namespace(source_dictionary=dictionary, target_dictionary=dictionary))
    model.load_state_dict(dict(model.named_buffers()) | weights)
    untrained = {"criterion_name": "", "optimizer_name": "", "lr_scheduler_state": {}, "num_updates": 0}
    torch.save(
        {"args": args, "model": model.state_dict(), "optimizer_history": [untrained], "extra_state": {}}, path
    )


if __name__ == "__main__":
    run_step(convert)
