"""Loads the models that training consults but never changes."""

import pickle
from pathlib import Path

from fairseq import checkpoint_utils, models
from fairseq.data import Dictionary
from fairseq.tasks.language_modeling import LanguageModelingConfig, LanguageModelingTask
from torch import nn

from untranslate.errors import UserError


def load_frozen(checkpoint: Path, task: object) -> nn.Module:
    """The model in a checkpoint, without dropout or gradients."""
    if not checkpoint.is_file():
        raise UserError(f"the checkpoint {checkpoint} does not exist")
    try:
        state = checkpoint_utils.load_checkpoint_to_cpu(str(checkpoint))
    except (RuntimeError, EOFError, OSError, pickle.UnpicklingError):
        raise UserError(f"{checkpoint} is damaged, or is no fairseq checkpoint") from None
    model: nn.Module = models.build_model(state["cfg"].model, task, from_checkpoint=True)
    model.load_state_dict(state["model"])
    return model.requires_grad_(False).eval()


def load_language_model(checkpoint: Path, its_dictionary: Path, our_dictionary: Path) -> nn.Module:
    """The LM reads the rewriter's token ids directly, so both must number every symbol alike."""
    if not its_dictionary.is_file():
        raise UserError(f"the language model's dictionary {its_dictionary} does not exist; give --lm-dict")
    dictionary = Dictionary.load(str(its_dictionary))
    if dictionary.symbols != Dictionary.load(str(our_dictionary)).symbols:
        raise UserError(f"the language model's dictionary {its_dictionary} differs from {our_dictionary}")
    task = LanguageModelingTask(LanguageModelingConfig(), dictionary, dictionary, targets=["future"])
    return load_frozen(checkpoint, task)
