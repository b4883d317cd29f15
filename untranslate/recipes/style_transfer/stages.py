"""The stages that train a rewriter, in an order in which they can run."""

from untranslate.recipes.phrases.stages import phrases_stage, synthetic_stage
from untranslate.recipes.style_transfer.config import Config
from untranslate.recipes.style_transfer.data_stages import (
    export_stage,
    generate_stage,
    given_stage,
    prepare_stage,
    pretrained_stage,
    roundtrip_stage,
)
from untranslate.recipes.style_transfer.evaluation_stages import evaluate_stage, judge_stages, report_stage
from untranslate.recipes.style_transfer.training_stages import dae_stage, lm_stages, system_stage
from untranslate.runner.stage import Recipe, Stage


def stages_of(config: Config) -> list[Stage]:
    """The stages that the config needs, in running order."""
    stages = [prepare_stage(config)]
    if config.pretrained:
        stages.append(pretrained_stage(config, config.pretrained))
    if config.given and any(system.pairs == "given" for system in config.systems.values()):
        stages.append(given_stage(config, config.given))
    if config.roundtrip and any(system.needs_round_trips for system in config.systems.values()):
        stages.append(roundtrip_stage(config, config.roundtrip))
    if any(system.pairs == "synthetic" for system in config.systems.values()):
        stages += [
            phrases_stage(config, config.phrases, config.language),
            synthetic_stage(config, config.synthetic, config.validation.sentences),
        ]
    # After the phrases, which can find the text too little before any training has been spent on it.
    stages += [dae_stage(config)] if config.dae else []
    stages += lm_stages(config)
    for name in config.systems:
        stages += [system_stage(config, name), generate_stage(config, name)]
    # A model folder's guard and lexicon are built on the run's own subwords.
    stages += [] if config.pretrained else [export_stage(config)]
    trainings = [stage.name for stage in stages if stage.updates]
    return [*stages, *judge_stages(config), evaluate_stage(config), report_stage(trainings)]


RECIPE = Recipe(Config, stages_of)
