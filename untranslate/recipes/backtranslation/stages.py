"""The stages of a back-translation study. All training and decoding is stock fairseq."""

from collections.abc import Callable
from functools import partial
from pathlib import Path
from typing import Any

from untranslate.recipes.backtranslation.config import DEV, Search, Study, seed_suffix
from untranslate.recipes.fairseq_training import USER_DIR, checkpoint_bytes, shape_flags, train_command
from untranslate.recipes.language_check import warn_of_another_language
from untranslate.runner.local import say
from untranslate.runner.stage import (
    Command,
    Recipe,
    Stage,
    command,
    files_of,
    settings_of,
    step,
    training_settings,
    work_folder,
)

_LANGUAGES = ("source", "target")
_DICTIONARIES = "prepare/text/*/dict.txt"
_MONO = "mono/subwords.txt"
_DECODING_TOKENS = 1024  # at least the longest source


def study_stages(study: Study) -> list[Stage]:
    """The stages that the study needs, in running order."""
    stages, shards = [_prepare(study)], []
    if any(system.backtranslations for system in study.systems.values()):
        shards = [_backtranslate(study, index) for index in range(study.backtranslate.shards)]
        reverse = _train(study, "reverse", "prepare", study.target, study.source, study.training.updates)
        stages += [_mono(study), reverse, *shards]
    for name, system in study.systems.items():
        updates = system.updates or study.training.updates
        stages.append(_mix(study, name, [shard.name for shard in shards] if system.backtranslations else []))
        for run, seed in _runs(study, name).items():
            seeded = study.model_copy(update={"seed": seed})
            stages += [
                _train(seeded, f"train-{run}", f"mix-{name}", study.source, study.target, updates),
                _generate(study, run, system.knows_tag),
            ]
    return [*stages, _evaluate(study), _report(stages)]


def _runs(study: Study, system: str) -> dict[str, int]:
    """The name and the seed of each training of a system. All have the same data."""
    return {system: study.seed} | {system + seed_suffix(seed): seed for seed in study.more_seeds}


def _warn_of_unequal_updates(study: Study) -> None:
    updates = {name: system.updates or study.training.updates for name, system in study.systems.items()}
    if len(set(updates.values())) > 1:
        shown = ", ".join(f"{name} {count:,}" for name, count in updates.items())
        say(f"warning: the systems get unequal updates ({shown}), so their scores differ for that reason too")


def _binarise(study: Study, prefix: str, prepared: str, work: str) -> Command:
    return command(
        "fairseq-preprocess",
        source_lang=study.source,
        target_lang=study.target,
        srcdict=f"{prepared}/text/{study.source}/dict.txt",
        tgtdict=f"{prepared}/text/{study.target}/dict.txt",
        trainpref=f"{prefix}/train",
        validpref=f"{prefix}/valid",
        destdir=f"{work}/bin",
    )


def _prepare(study: Study) -> Stage:
    data, work, device = study.data, work_folder("prepare"), study.resources.device
    labels_training = any(system.tag_translated for system in study.systems.values())
    commands = [
        step(
            *("backtranslation.prepare", "scored-set", files.source, files.target),
            *(f"{work}/sets/{name}.json", study.source),
            origins=files.origins,
            judge=data.judge,
            max_words=data.max_test_words,
            device=device,
        )
        for name, files in study.scored_sets.items()
    ]
    commands += [
        step(
            *("backtranslation.prepare", "pairs", data.train.source, data.train.target, work),
            *(study.source, study.target),
            origins=data.train.origins,
            judge=data.judge if labels_training else None,
            size=data.pairs,
            **data.model_dump(include={"max_words", "bpe_merges", "max_length"}),
            seed=study.seed,
            device=device,
        ),
        _binarise(study, f"{work}/subwords", work, work),
    ]
    keys = ("pairs", "max_words", "max_test_words", "bpe_merges", "max_length")
    settings = settings_of(study, *_LANGUAGES, "seed", *(f"data.{key}" for key in keys))
    files = files_of(study, "data.train", f"data.{DEV}", "data.tests", "data.judge")
    if data.judge:
        settings["judge labels training pairs"] = labels_training
    checks: list[Callable[[], None]] = [
        partial(warn_of_another_language, getattr(data.train, side), getattr(study, side), side)
        for side in _LANGUAGES
    ]
    return Stage("prepare", commands, settings, user_files=files, can_use_gpu=bool(data.judge), checks=checks)


def _mono(study: Study) -> Stage:
    files: dict[str, Path] = files_of(study, "data.mono", "data.mono_top_up")
    encode = step(
        *("backtranslation.prepare", "mono", "prepare", study.target),
        *(f"{work_folder('mono')}/subwords.txt", *files.values()),
        size=study.data.mono_lines,
        max_words=study.data.max_words,
        seed=study.seed,
    )
    settings = settings_of(study, *_LANGUAGES, "seed", "data.mono_lines", "data.max_words")
    return Stage("mono", [encode], settings, [f"prepare/text/{study.target}/*", "prepare/sets/*.json"], files)


def _train(study: Study, name: str, data: str, source: str, target: str, updates: int) -> Stage:
    training = study.training.model_copy(update={"updates": updates})
    train = train_command(
        *(study, name, f"{data}/bin", training, 0.98),
        clip_norm=5.0,
        adam_eps=1e-9,
        task="translation",
        source_lang=source,
        target_lang=target,
        arch="transformer",
        **shape_flags(study.model, "encoder", "decoder"),
        share_decoder_input_output_embed=study.model.tied_output,
        criterion="label_smoothed_cross_entropy",
        label_smoothing=training.label_smoothing,
    )
    settings = training_settings(study, *_LANGUAGES, "model", "training")
    reads = [f"{data}/bin/{part}.*" for part in ("dict", "train", "valid")]
    size = checkpoint_bytes(study.model, 2 * study.data.bpe_merges)
    return Stage(
        name, [train], settings | {"training.updates": updates}, reads, updates=updates, checkpoint_bytes=size
    )


def _translate(
    study: Study, checkpoint: str, source: str, out: str, search: Search, **languages: Any
) -> Command:
    return command(
        "fairseq-interactive",
        "prepare/bin",
        user_dir=USER_DIR,
        **languages,
        path=checkpoint,
        input=source,
        beam=search.beam,
        lenpen=search.length_penalty,
        max_len_a=1.5,
        max_len_b=10,
        buffer_size=10_000,
        max_tokens=max(_DECODING_TOKENS, study.training.max_tokens or 0, 12_288 // search.beam),
        fp16=study.fp16,
        cpu=study.resources.device == "cpu",
        stdout=out,
    )


def _backtranslate(study: Study, index: int) -> Stage:
    name, checkpoint = f"backtranslate-{index + 1:03}", "reverse/checkpoint_best.pt"
    work = work_folder(name)
    real, output = f"{work}/synthetic.{study.target}", f"{work}/fairseq.out"
    commands = [
        step("backtranslation.synthetic", "shard", _MONO, real, index, study.backtranslate.shards),
        _translate(
            study,
            checkpoint,
            real,
            output,
            study.backtranslate,
            source_lang=study.target,
            target_lang=study.source,
        ),
        step("backtranslation.synthetic", "collect", output, f"{work}/synthetic.{study.source}"),
        command("rm", "-f", output),  # It is five times the size of the result.
    ]
    return Stage(
        name, commands, settings_of(study, "fp16", "backtranslate"), [_MONO, checkpoint], can_use_gpu=True
    )


def _mix(study: Study, system_name: str, shards: list[str]) -> Stage:
    name, system = f"mix-{system_name}", study.systems[system_name]
    work = work_folder(name)
    mix = step(
        *("backtranslation.synthetic", "mix", "prepare/subwords", work, study.source, study.target),
        *(word for shard in shards for word in ("--shard", shard)),
        size=0 if system.backtranslations == "all" else system.backtranslations,
        tag_synthetic=system.tag_synthetic,
        tag_translated=system.tag_translated,
        max_length=study.data.max_length,
        seed=study.seed,
    )
    keys = (f"systems.{system_name}.{key}" for key in ("backtranslations", "tag_synthetic", "tag_translated"))
    settings = settings_of(study, *_LANGUAGES, "seed", "data.max_length", *keys)
    pairs = [f"prepare/subwords/*.{suffix}" for suffix in (study.source, study.target)]
    origins = ["prepare/subwords/*.origins"] if system.tag_translated else []
    reads = [_DICTIONARIES, *pairs, *origins, *(f"{shard}/synthetic.*" for shard in shards)]
    return Stage(name, [mix, _binarise(study, work, "prepare", work)], settings, reads)


def _generate(study: Study, system: str, force_tag: bool) -> Stage:
    name, checkpoint = f"generate-{system}", f"train-{system}/checkpoint_best.pt"
    work = work_folder(name)
    sources, output = f"{work}/input.subwords", f"{work}/fairseq.out"
    commands = [
        step("backtranslation.decoding", "gather", "prepare", sources, force_tag=force_tag),
        _translate(
            study,
            checkpoint,
            sources,
            output,
            study.generate,
            source_lang=study.source,
            target_lang=study.target,
        ),
        step(
            "backtranslation.decoding", "restore", "prepare", output, work, study.target, force_tag=force_tag
        ),
    ]
    settings = settings_of(study, "fp16", "generate") | {"forced tag": force_tag}
    return Stage(name, commands, settings, ["prepare/sets/*.subwords", checkpoint], can_use_gpu=True)


def _evaluate(study: Study) -> Stage:
    scores = step(
        "backtranslation.analysis",
        "prepare",
        f"{work_folder('evaluate')}/metrics.json",
        *study.systems,
        *(word for seed in study.more_seeds for word in ("--seed", seed)),
    )
    runs = [run for system in study.systems for run in _runs(study, system)]
    outputs = [f"generate-{run}/{name}*.txt" for run in runs for name in study.scored_sets]
    return Stage(
        "evaluate",
        [scores],
        {"systems": runs},
        ["prepare/sets/*.json", *outputs],
        checks=[partial(_warn_of_unequal_updates, study)],
    )


def _report(earlier: list[Stage]) -> Stage:
    trainings = [stage.name for stage in earlier if stage.updates]
    report = step("backtranslation.report", "evaluate/metrics.json", work_folder("report"), *trainings)
    reads = ["evaluate/metrics.json", *(f"{name}/log.txt" for name in trainings)]
    return Stage("report", [report], {}, reads, result="report.html")


RECIPE = Recipe(Study, study_stages)
