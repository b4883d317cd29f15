"""The stages that make training pairs from verified phrases."""

from functools import partial

from untranslate.recipes.phrases.config import Phrases, Synthetic
from untranslate.recipes.prepared import SIDES, TEXT, binarise_pairs
from untranslate.runner.local import say
from untranslate.runner.settings import RunSettings
from untranslate.runner.stage import Stage, settings_of, step, work_folder

PHRASE_PAIRS = "phrases/pairs.json"
SYNTHETIC = "synthetic/bin"
_CORPUS = [f"{TEXT}/*", *(f"prepare/subwords/train.{pile}" for pile in (*SIDES, "mono"))]


def _warn_of_english_checkers(phrases: Phrases, language: str) -> None:
    keys = ("screen_model", "entailment_model", "language_model")
    defaults = [f"phrases.{key}" for key in keys if getattr(phrases, key) == getattr(Phrases(), key)]
    if language != "en" and defaults:
        say(f"warning: the text is {language}, but the default of {', '.join(defaults)} reads English only")


def phrases_stage(config: RunSettings, phrases: Phrases, language: str) -> Stage:
    """Mines phrase pairs and verifies them."""
    verify = step(
        *("phrases.steps", "verify", "prepare", work_folder("phrases")),
        # Outside the stage's folder, so that verdicts outlive a change of settings.
        cache="cache/verdicts.sqlite",
        **phrases.model_dump(),
        seed=config.seed,
        device=config.resources.device,
    )
    models = [phrases.screen_model, phrases.entailment_model, phrases.language_model]
    settings = settings_of(config, "seed", "phrases")
    return Stage(
        "phrases",
        [verify],
        settings,
        _CORPUS,
        result="candidates.tsv",
        pretrained=models,
        can_use_gpu=True,
        checks=[partial(_warn_of_english_checkers, phrases, language)],
    )


def synthetic_stage(config: RunSettings, synthetic: Synthetic, held_out: int) -> Stage:
    """Makes sentence pairs from the verified phrase pairs."""
    work = work_folder("synthetic")
    options = synthetic.model_dump() | {"held_out": held_out, "seed": config.seed}
    commands = [step("phrases.steps", "synthesise", "prepare", PHRASE_PAIRS, work, **options)]
    commands += binarise_pairs(f"{TEXT}/dict.txt", work, "train", "valid")
    settings = settings_of(config, "seed", "synthetic", "validation.sentences")
    return Stage("synthetic", commands, settings, [*_CORPUS, PHRASE_PAIRS])
