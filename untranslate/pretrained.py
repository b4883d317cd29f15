"""Loads Hugging Face models, by name or from a folder, without running code from them."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np
import torch
import transformers

from untranslate.errors import UserError, missing_model

CLASSIFIER = "AutoModelForSequenceClassification"
_BATCH_TOKENS = {"cpu": 1024, "cuda": 16_384}


def pick_device(device: str) -> torch.device:
    if device == "cuda" and not torch.cuda.is_available():
        raise UserError("the device is set to cuda, but PyTorch sees no GPU")
    return torch.device("cuda" if device != "cpu" and torch.cuda.is_available() else "cpu")


def has_bfloat16(device: torch.device) -> bool:
    """In hardware it more than doubles the speed; emulated, it is many times slower."""
    if device.type == "cuda":
        return torch.cuda.is_bf16_supported(including_emulation=False)
    return bool(torch.cpu._is_avx512_bf16_supported())


def load_pretrained(
    name: str, auto_class: str, device: str, *, prefix_space: bool = False, **options: Any
) -> tuple[Any, Any]:
    """The tokenizer and the model, in evaluation mode. `auto_class` names a class of transformers."""
    transformers.logging.set_verbosity_error()
    transformers.logging.disable_progress_bar()
    spacing = {"add_prefix_space": True} if prefix_space else {}
    try:
        tokenizer = transformers.AutoTokenizer.from_pretrained(name, trust_remote_code=False, **spacing)
        model = getattr(transformers, auto_class).from_pretrained(name, trust_remote_code=False, **options)
    except Exception as error:  # Each library below raises a kind of its own on a damaged file.
        raise missing_model(name, error) from None
    if len(tokenizer.get_vocab()) <= len(tokenizer.all_special_tokens) + 1:
        # Without its files, transformers builds a tokenizer that knows no word.
        raise UserError(f"the model {name} has no vocabulary: its tokenizer.json is missing")
    return tokenizer, model.to(pick_device(device)).eval()


@torch.no_grad()
def entailment_probabilities(tokenizer: Any, model: Any, pairs: Sequence[Sequence[str]]) -> np.ndarray:
    """[pairs, labels]. The first label says that a pair's first text entails its second."""
    labels = {label.lower(): index for index, label in model.config.id2label.items()}
    if "entailment" not in labels:
        raise UserError(f"{model.name_or_path} is no entailment model: its labels are {', '.join(labels)}")
    found = np.zeros((len(pairs), len(model.config.id2label)))
    for rows, batch in padded_batches(tokenizer, model, [a for a, _ in pairs], [b for _, b in pairs]):
        found[rows] = model(**batch).logits.float().softmax(-1).cpu().numpy()
    return np.roll(found, -labels["entailment"], axis=1)


def padded_batches(
    tokenizer: Any, model: Any, texts: Sequence[str], second_texts: Sequence[str] | None = None
) -> Iterator[tuple[list[int], Any]]:
    """Batches of like length on the model's device, each with the indices of its texts."""
    if not texts:
        return
    limit = min(tokenizer.model_max_length, model.config.max_position_embeddings)
    sides = [list(texts)] if second_texts is None else [list(texts), list(second_texts)]
    encoded = tokenizer(*sides, truncation=True, max_length=limit)
    lengths = [len(ids) for ids in encoded["input_ids"]]
    order = sorted(range(len(texts)), key=lengths.__getitem__, reverse=True)
    start = 0
    while start < len(order):
        rows = order[start : start + max(1, _BATCH_TOKENS[model.device.type] // lengths[order[start]])]
        start += len(rows)
        columns = {key: [values[row] for row in rows] for key, values in encoded.items()}
        yield rows, tokenizer.pad(columns, return_tensors="pt").to(model.device)
