"""The stages of a config, in an order in which they can run."""

from untranslate.errors import UserError
from untranslate.recipes.backtranslation.config import Study
from untranslate.recipes.backtranslation.stages import study_stages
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
from untranslate.runner.stage import Stage


def plan(config: Config | Study) -> list[Stage]:
    return study_stages(config) if isinstance(config, Study) else _rewriting_stages(config)


def _rewriting_stages(config: Config) -> list[Stage]:
    stages = [prepare_stage(config)]
    if config.roundtrip and any(system.needs_round_trips for system in config.systems.values()):
        stages.append(roundtrip_stage(config, config.roundtrip))
    stages += [dae_stage(config), *lm_stages(config)]
    if any(system.pairs == "synthetic" for system in config.systems.values()):
        stages += [phrases_stage(config), synthetic_stage(config)]
    for name in config.systems:
        stages += [system_stage(config, name), generate_stage(config, name)]
    return [
        *stages,
        export_stage(config),
        *judge_stages(config),
        evaluate_stage(config),
        report_stage(config),
    ]


def select(stages: list[Stage], name: str) -> list[Stage]:
    """The stage `name`, or else all those called `name-...`, with everything that they need."""
    names = [stage.name for stage in stages]
    wanted = {name} if name in names else {stage.name for stage in stages if stage.is_called(name)}
    if not wanted:
        raise UserError(f"there is no stage {name}; this config has {', '.join(names)}")
    for stage in reversed(stages):
        if stage.name in wanted:
            wanted |= stage.needs
    return [stage for stage in stages if stage.name in wanted]
