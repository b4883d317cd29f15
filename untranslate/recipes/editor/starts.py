"""Where training starts: from a public model, which is rounded first, or from an earlier editor."""

from pathlib import Path
from typing import Any

import transformers
from tokenizers import Tokenizer

from untranslate.errors import UserError
from untranslate.networks.stored import StoredNetwork
from untranslate.pretrained import load_pretrained
from untranslate.recipes.editor.check_model import rounded_deberta, shrink
from untranslate.recipes.editor.editor_model import rounded_bart
from untranslate.rewriting.models import MANIFEST
from untranslate.rewriting.proposers.editor.folder import CHECK, EDITOR, EditorFolder

# In standard deviations. They make the two networks fit a wheel of 100 MB.
_EDITOR_STEP, _CHECK_STEP = 0.3, 0.2


def editor_start(start: str) -> tuple[StoredNetwork, Any]:
    """The stored network, and a PyTorch model of its shape."""
    if stored := _earlier(start, EDITOR):
        return stored, transformers.BartModel(transformers.BartConfig(**stored.config))
    tokenizer, bart = _public(start, "bart")
    if bart.config.scale_embedding or bart.config.activation_function != "gelu":
        raise UserError(f"{start} differs from facebook/bart-base in more than its size")
    subwords = Tokenizer.from_str(tokenizer.backend_tokenizer.to_str())
    subwords.encode_special_tokens = True
    return StoredNetwork(bart.config.to_diff_dict(), subwords, rounded_bart(bart, _EDITOR_STEP), {}), bart


def check_start(start: str) -> tuple[StoredNetwork, Any]:
    """As `editor_start`."""
    if stored := _earlier(start, CHECK):
        return stored, transformers.DebertaV2Model(transformers.DebertaV2Config(**stored.config))
    tokenizer, deberta = _public(start, "deberta-v2")
    described = deberta.config.to_dict()
    if not described.get("share_att_key") or described.get("conv_kernel_size"):
        raise UserError(f"{start} is not a DeBERTa-v3 model")
    subwords, small = shrink(tokenizer, deberta)
    return StoredNetwork(
        small.config.to_diff_dict(), subwords, rounded_deberta(small, _CHECK_STEP), {}
    ), small


def _earlier(start: str, part: str) -> StoredNetwork | None:
    if not Path(start, MANIFEST).exists():
        return None
    folder = EditorFolder.open(Path(start))
    if part == CHECK and not folder.has_check:
        raise UserError(f"{start} has no check to start from")
    return StoredNetwork.load(folder.path / part)


def _public(name: str, kind: str) -> tuple[Any, Any]:
    tokenizer, model = load_pretrained(name, "AutoModel", "cpu")
    if model.config.model_type != kind:
        raise UserError(f"{name} is a {model.config.model_type} model, but a {kind} model is needed")
    return tokenizer, model.float()
