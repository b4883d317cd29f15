"""The last stages: judges, metrics and the report. No earlier stage reads what they make."""

from functools import partial
from pathlib import Path

from untranslate.evaluation.defaults import ENTAILMENT_MODELS, default_bertscore_model
from untranslate.recipes.prepared import SIDES, sentences_of
from untranslate.recipes.style_transfer.checks import require_spacy_pipeline
from untranslate.recipes.style_transfer.config import Config
from untranslate.recipes.style_transfer.data_stages import generation_input
from untranslate.recipes.style_transfer.training_stages import LM_CHECKPOINT
from untranslate.runner.stage import Stage, command, settings_of, step, work_folder

_UNTRANSLATE = ("python", "-m", "untranslate")


def judge_stages(config: Config) -> list[Stage]:
    """Trains the linear judge, and the encoder judge if the config has one."""
    files = {side: sentences_of("train", side) for side in SIDES}
    files |= {f"dev_{side}": sentences_of("valid", side) for side in SIDES}
    stages = []
    for kind, recipe in (("linear", None), ("encoder", config.evaluate.encoder_judge)):
        if kind == "encoder" and not recipe:
            continue
        name = f"judge-{kind}"
        options = files | (recipe.model_dump() if recipe else {})
        train = command(
            *(*_UNTRANSLATE, "detect", "train"),
            kind=kind,
            out=f"{work_folder(name)}/{kind}",
            **options,
            seed=config.seed,
            device=config.resources.device,
        )
        settings = settings_of(config, "seed", f"evaluate.{kind}_judge")
        reads, models = list(files.values()), [recipe.model] if recipe else []
        stages.append(Stage(name, [train], settings, reads, pretrained=models, can_use_gpu=bool(models)))
    return stages


def evaluate_stage(config: Config) -> Stage:
    """Scores every system's output with `untranslate evaluate`."""
    source, original = generation_input(config), sentences_of("test", "original")
    outputs = {name: f"generate-{name}/output.txt" for name in config.systems}
    judges = [f"{stage.name}/{stage.name.removeprefix('judge-')}" for stage in judge_stages(config)]
    evaluation = config.evaluate
    scorer = evaluation.bertscore_model or default_bertscore_model(config.language)
    evaluate = command(
        *(*_UNTRANSLATE, "evaluate", "--source", source),
        *(word for name, path in outputs.items() for word in ("--output", path, "--name", name)),
        *(word for judge in judges for word in ("--judge", judge)),
        original=original,
        lm=LM_CHECKPOINT,
        lang=config.language,
        metrics=",".join(evaluation.metrics) if evaluation.metrics else None,
        bertscore_model=scorer,
        spacy_model=evaluation.spacy_model,
        entailment_model=evaluation.entailment_model,
        device=config.resources.device,
        json=True,
        stdout=f"{work_folder('evaluate')}/metrics.json",
    )
    reads = [original, LM_CHECKPOINT, *outputs.values(), *(f"{judge}/*" for judge in judges)]
    models = [scorer if "bertscore" in (evaluation.metrics or ["bertscore"]) else None]
    if "entailment" in (evaluation.metrics or []):
        models.append(evaluation.entailment_model or ENTAILMENT_MODELS.get(config.language))
    elif not evaluation.metrics:
        models.append(evaluation.entailment_model)
    return Stage(
        "evaluate",
        [evaluate],
        settings_of(config, "language", "evaluate"),
        reads if isinstance(source, Path) else [*reads, source],
        {"generate.input": source} if isinstance(source, Path) else {},
        pretrained=list(filter(None, models)),
        checks=[partial(require_spacy_pipeline, config)],
        can_use_gpu=True,
    )


def report_stage(trainings: list[str]) -> Stage:
    """Writes the page and the table, with the curves of the stages `trainings`."""
    report = step("style_transfer.run_report", "evaluate/metrics.json", work_folder("report"), *trainings)
    reads = [
        "evaluate/metrics.json",
        *(f"{name}/{part}" for name in trainings for part in ("log.txt", "pairs/*")),
    ]
    return Stage("report", [report], {}, reads, result="report.html")
