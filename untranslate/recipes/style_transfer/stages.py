"""The stages that train a rewriter, in an order in which they can run."""

from untranslate.recipes.phrases.stages import phrases_stage, synthetic_stage
from untranslate.recipes.style_transfer.config import Config
from untranslate.recipes.style_transfer.data_stages import (
    export_stage,
    generate_stage,
    prepare_stage,
    roundtrip_stage,
)
from untranslate.recipes.style_transfer.evaluation_stages import evaluate_stage, judge_stages, report_stage
from untranslate.recipes.style_transfer.training_stages import dae_stage, lm_stages, system_stage
from untranslate.runner.stage import Recipe, Stage


def stages_of(config: Config) -> list[Stage]:
    stages = [prepare_stage(config)]
    if config.roundtrip and any(system.needs_round_trips for system in config.systems.values()):
        stages.append(roundtrip_stage(config, config.roundtrip))
    if any(system.pairs == "synthetic" for system in config.systems.values()):
        stages += [
            phrases_stage(config, config.phrases, config.language),
            synthetic_stage(config, config.synthetic, config.validation.sentences),
        ]
    # After the phrases, which can find the text too little before any training has been spent on it.
    stages += [dae_stage(config), *lm_stages(config)]
    for name in config.systems:
        stages += [system_stage(config, name), generate_stage(config, name)]
    return [
        *stages,
        export_stage(config),
        *judge_stages(config),
        evaluate_stage(config),
        report_stage(config),
    ]


RECIPE = Recipe(Config, stages_of)
