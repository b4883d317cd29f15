"""The rewriter and the language model as flags of `fairseq-train`: from scratch, or as BART and GPT-2."""

from typing import Any

from untranslate.errors import UserError
from untranslate.recipes.fairseq_training import Shape, shape_flags

PRETRAINED_VOCABULARY = 50_265


def rewriter_flags(shape: Shape, max_length: int, pretrained: bool) -> dict[str, Any]:
    """With `pretrained`, the layers are built as BART's."""
    flags = {"arch": "style_transformer", **shape_flags(shape, "encoder", "decoder")}
    flags |= {"max_source_positions": max_length, "max_target_positions": max_length}
    bart = {"layernorm_embedding": True, "no_scale_embedding": True, "activation_fn": "gelu"}
    return flags | bart if pretrained else flags


def lm_flags(shape: Shape, max_length: int, pretrained: bool) -> dict[str, Any]:
    """With `pretrained`, the layers are built as GPT-2's."""
    flags = {"task": "language_modeling", "arch": "transformer_lm", **shape_flags(shape, "decoder")}
    flags |= {"share_decoder_input_output_embed": True}
    flags |= {"sample_break_mode": "eos", "tokens_per_sample": max_length}
    gpt2 = {"decoder_learned_pos": True, "no_scale_embedding": True, "activation_fn": "gelu_accurate"}
    # Without these, fairseq makes the word embeddings 512 wide and projects them.
    widths = {"decoder_input_dim": shape.width, "decoder_output_dim": shape.width}
    return flags | gpt2 | widths if pretrained else flags


def shape_of(config: dict[str, Any]) -> Shape:
    """From the `config.json` of a BART or a GPT-2."""
    kind = config.get("model_type"), config.get("activation_function")
    if kind == ("gpt2", "gelu_new"):
        width, ffn = config["n_embd"], config.get("n_inner") or 4 * config["n_embd"]
        return Shape(layers=config["n_layer"], width=width, ffn=ffn, heads=config["n_head"], pre_norm=True)
    sizes = {"layers": "layers", "ffn": "ffn_dim", "heads": "attention_heads"}
    symmetric = all(config.get(f"encoder_{key}") == config.get(f"decoder_{key}") for key in sizes.values())
    if kind == ("bart", "gelu") and symmetric and not config.get("scale_embedding"):
        return Shape(
            width=config["d_model"], **{ours: config[f"encoder_{key}"] for ours, key in sizes.items()}
        )
    raise UserError("a pretrained start must be built as facebook/bart-base or openai-community/gpt2 is")
