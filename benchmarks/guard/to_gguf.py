"""Converts a SmolLM2 chat model for llama.cpp, whose conda-forge package has no converter. Needs `gguf`.

python benchmarks/guard/to_gguf.py HuggingFaceTB/SmolLM2-1.7B-Instruct smollm2.f16.gguf
llama-quantize smollm2.f16.gguf smollm2.gguf Q4_0
"""

import json
import sys
from pathlib import Path
from typing import Any

import gguf
import torch
from huggingface_hub import hf_hub_download
from safetensors.torch import load_file


def describe(writer: Any, config: dict[str, Any]) -> None:
    writer.add_block_count(config["num_hidden_layers"])
    writer.add_context_length(config["max_position_embeddings"])
    writer.add_embedding_length(config["hidden_size"])
    writer.add_feed_forward_length(config["intermediate_size"])
    writer.add_head_count(config["num_attention_heads"])
    writer.add_head_count_kv(config["num_key_value_heads"])
    writer.add_layer_norm_rms_eps(config["rms_norm_eps"])
    writer.add_rope_freq_base(config["rope_theta"])
    writer.add_bos_token_id(config["bos_token_id"])
    writer.add_eos_token_id(config["eos_token_id"])


def add_tokenizer(writer: Any, tokenizer: dict[str, Any], chat_template: str) -> None:
    vocabulary = tokenizer["model"]["vocab"]
    tokens = sorted(vocabulary, key=vocabulary.get)
    special = {token["content"] for token in tokenizer["added_tokens"]}
    writer.add_tokenizer_model("gpt2")
    writer.add_tokenizer_pre("smollm")
    writer.add_token_list(tokens)
    writer.add_token_types(
        [gguf.TokenType.CONTROL if t in special else gguf.TokenType.NORMAL for t in tokens]
    )
    writer.add_token_merges([m if isinstance(m, str) else " ".join(m) for m in tokenizer["model"]["merges"]])
    writer.add_add_bos_token(False)
    writer.add_chat_template(chat_template)


def interleaved(weight: torch.Tensor, heads: int) -> torch.Tensor:
    """[heads * size, width]. Transformers rotates a head's two halves, llama.cpp its neighbouring rows."""
    return weight.reshape(heads, 2, -1, weight.shape[1]).transpose(1, 2).reshape(weight.shape)


def main(name: str, target: str) -> None:
    config, tokenizer, chat = (
        json.loads(Path(hf_hub_download(name, f"{part}.json")).read_text(encoding="utf-8"))
        for part in ("config", "tokenizer", "tokenizer_config")
    )
    writer = gguf.GGUFWriter(target, "llama")
    describe(writer, config)
    add_tokenizer(writer, tokenizer, chat["chat_template"])
    names = gguf.get_tensor_name_map(gguf.MODEL_ARCH.LLAMA, config["num_hidden_layers"])
    heads = {"q_proj": config["num_attention_heads"], "k_proj": config["num_key_value_heads"]}
    for key, weight in load_file(hf_hub_download(name, "model.safetensors")).items():
        if (layer := key.split(".")[-2]) in heads:
            weight = interleaved(weight, heads[layer])
        stored = weight.half() if weight.ndim == 2 else weight.float()
        writer.add_tensor(names.get_name(key, try_suffixes=(".weight",)), stored.numpy())
    writer.write_header_to_file()
    writer.write_kv_data_to_file()
    writer.write_tensors_to_file()
    writer.close()


if __name__ == "__main__":
    main(*sys.argv[1:])
