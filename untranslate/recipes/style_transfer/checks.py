"""What is checked before any training, because it would otherwise show only hours later."""

import json
from importlib.util import find_spec
from pathlib import Path

from untranslate.errors import UserError
from untranslate.evaluation.defaults import default_spacy_model
from untranslate.meaning.facts import NEGATIONS
from untranslate.recipes.language_check import warn_of_another_language
from untranslate.recipes.style_transfer.architectures import shape_of
from untranslate.recipes.style_transfer.config import Config, Pretrained, System
from untranslate.runner.local import say
from untranslate.runner.preflight import model_config


def warn_if_never_joint(name: str, system: System) -> None:
    """Warn of a joint system that would end up purely supervised."""
    if system.alpha < 1 and system.updates <= system.unsupervised_start:
        say(
            f"warning: {name} ends at update {system.updates}, before its unsupervised losses start; "
            f"lower systems.{name}.unsupervised_start"
        )


def check_pretrained(config: Config, models: Pretrained) -> None:
    """With the wrong number of heads, the weights would load and compute nonsense."""
    for key, shape, name in (
        ("model", config.model, models.rewriter),
        ("lm.model", config.lm.model, models.lm),
    ):
        facts = json.loads(model_config(name).read_bytes())
        if shape != (own := shape_of(facts)):
            raise UserError(f"{key} must have the shape of {name}: {json.dumps(own.model_dump())}")
        if config.data.max_length > (room := facts.get("max_position_embeddings") or facts["n_positions"]):
            raise UserError(f"data.max_length is more than the {room} subwords that {name} has room for")


def require_spacy_pipeline(config: Config) -> None:
    """Only one that is asked for: with the default metrics, lexical density is left out without it."""
    asked, named = config.evaluate.metrics, config.evaluate.spacy_model
    if not ("density" in asked if asked else named):
        return
    name = named or default_spacy_model(config.language)
    if not (Path(name, "config.cfg").is_file() or (name.isidentifier() and find_spec(name))):
        raise UserError(
            f"lexical density needs the spaCy pipeline {name}: run `python -m spacy download {name}`, "
            "or name its folder in evaluate.spacy_model"
        )


def check_language(config: Config) -> None:
    """Warn of text in another language, and of the checks that have no word lists for this one."""
    for path in (config.data.original, config.data.translated, config.data.mono):
        if path:
            warn_of_another_language(path, config.language, "language")
    if config.language not in NEGATIONS:
        say(
            f"warning: there are no word lists for {config.language}, so a changed negation, link, hedge or "
            "number in words will go unnoticed; digits and names are still checked"
        )
