"""The stages that make an editor: its own training, that of its check, and the model folder."""

from functools import partial
from pathlib import Path

from untranslate.recipes.editor.config import EditorConfig, Tuning
from untranslate.recipes.editor.examples import read_examples, read_labels
from untranslate.rewriting.models import BUNDLED, MANIFEST, model_folder
from untranslate.runner.stage import Recipe, Stage, files_of, settings_of, step, work_folder


def editor_stages(config: EditorConfig) -> list[Stage]:
    data = config.data
    corpora: list[object] = [word for path in data.sentences for word in ("--sentences", path)]
    training = partial(_training, config, corpora)
    stages = [training("editor", config.editor, original=data.original, editor_labels=data.editor_labels)]
    stages[0].checks.append(partial(_readable, config))
    if data.labels:
        stages.append(training("check", config.check, labels=data.labels))
    export = step(
        "editor.export",
        *("editor/network", f"{work_folder('export')}/model", *corpora),
        language=config.language,
        check="check/network" if data.labels else None,
        edits=data.edits,
        labels=data.labels,
        start=config.editor.start,
    )
    reads = [f"{stage.name}/network/*" for stage in stages]
    return [*stages, Stage("export", [export], settings_of(config, "language"), reads, result="model")]


def _training(
    config: EditorConfig, corpora: list[object], name: str, tuning: Tuning, **files: Path | None
) -> Stage:
    earlier = model_folder(tuning.start) / MANIFEST
    goes_on = tuning.start in BUNDLED or earlier.exists()
    train = step(
        f"editor.train_{name}",
        *(config.data.edits, work_folder(name), *corpora),
        **files,
        **tuning.model_dump() | {"start": earlier.parent if goes_on else tuning.start},
        seed=config.seed,
        device=config.resources.device,
    )
    inputs = files_of(config, "data.edits", "data.sentences", *(f"data.{key}" for key in files))
    return Stage(
        name,
        [train],
        settings_of(config, "seed", name),
        user_files=inputs | ({f"{name}.start": earlier} if goes_on else {}),
        pretrained=[] if goes_on else [tuning.start],
        can_use_gpu=True,
    )


def _readable(config: EditorConfig) -> None:
    read_examples(config.data.edits, config.data.sentences)
    for labels in {config.data.labels, config.data.editor_labels}:
        if labels:
            read_labels(labels, config.data.sentences)


RECIPE = Recipe(EditorConfig, editor_stages)
