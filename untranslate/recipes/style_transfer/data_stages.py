"""The stages that turn text into binarised data, and a trained model into text or a model folder."""

from functools import partial
from pathlib import Path

from untranslate.recipes.fairseq_training import USER_DIR
from untranslate.recipes.phrases.stages import PHRASE_PAIRS
from untranslate.recipes.prepared import BIN, SIDES, TEXT, binarise, sentences_of
from untranslate.recipes.style_transfer.checks import check_language
from untranslate.recipes.style_transfer.config import Config, RoundTrip
from untranslate.runner.stage import (
    Stage,
    command,
    files_of,
    settings_of,
    step,
    work_folder,
)


def prepare_stage(config: Config) -> Stage:
    work = work_folder("prepare")
    dictionary = f"{work}/text/dict.txt"
    options = config.data.model_dump(exclude={"folder", *SIDES})
    files = config.data.original, config.data.translated
    commands = [
        step("style_transfer.prepare", *files, work, language=config.language, seed=config.seed, **options)
    ]
    for name in (*SIDES, "all"):
        splits = ("train", "valid") if name == "all" else ("train", "valid", "test")
        subwords = {split: f"{work}/subwords/{split}.{name}" for split in splits}
        commands.append(binarise(dictionary, f"{work}/bin/{name}", **subwords))
    commands.append(command("cp", dictionary, f"{work}/bin/"))
    settings = settings_of(config, "language", "seed", "data")
    return Stage(
        "prepare",
        commands,
        settings,
        user_files=files_of(config, "data"),
        checks=[partial(check_language, config)],
    )


def roundtrip_stage(config: Config, roundtrip: RoundTrip) -> Stage:
    work = work_folder("roundtrip")
    commands, reads = [], [f"{TEXT}/*"]
    files = [roundtrip.original or f"{work}/original.txt", roundtrip.translated or f"{work}/translated.txt"]
    if roundtrip.forward:
        reads.append(sentences_of("valid", "original"))
        commands.append(
            step(
                *(
                    "style_transfer.roundtrip",
                    "translate",
                    reads[-1],
                    work,
                    roundtrip.forward,
                    roundtrip.backward,
                ),
                language=config.language,
                pivot=roundtrip.pivot,
                sentences=config.validation.sentences,
                device=config.resources.device,
            )
        )
    commands.append(step("style_transfer.roundtrip", "encode", TEXT, *files, work))
    for side in SIDES:
        commands.append(binarise(f"{TEXT}/dict.txt", f"{work}/bin/{side}", valid=f"{work}/valid.{side}"))
    settings = settings_of(config, "language", "roundtrip", "validation.sentences")
    models = list(filter(None, [roundtrip.forward, roundtrip.backward]))
    return Stage(
        "roundtrip",
        commands,
        settings,
        reads,
        files_of(config, "roundtrip"),
        pretrained=models,
        can_use_gpu=bool(models),
    )


def generation_input(config: Config) -> Path | str:
    """A user's file, or else the test translations that preparation carved out."""
    return config.generate.input or config.data.test_translated or sentences_of("test", "translated")


def generate_stage(config: Config, system: str) -> Stage:
    name, source = f"generate-{system}", generation_input(config)
    work, checkpoint = work_folder(name), f"{system}/checkpoint_best.pt"
    commands = [
        step("style_transfer.generation", "encode", TEXT, source, f"{work}/input.subwords"),
        command(
            "fairseq-interactive",
            BIN,
            user_dir=USER_DIR,
            task="style_transfer",
            path=checkpoint,
            input=f"{work}/input.subwords",
            beam=config.generate.beam,
            max_len_a=1.5,
            max_len_b=10,
            max_source_positions=config.data.max_length,
            max_target_positions=config.data.max_length,
            buffer_size=10_000,
            max_tokens=max(2000, config.data.max_length),
            fp16=config.fp16,
            cpu=config.resources.device == "cpu",
            stdout=f"{work}/fairseq.out",
        ),
        step(
            "style_transfer.generation", "restore", TEXT, source, f"{work}/fairseq.out", f"{work}/output.txt"
        ),
    ]
    reads = [f"{TEXT}/*", checkpoint, *([source] if isinstance(source, str) else [])]
    user_files = {"generate.input": source} if isinstance(source, Path) else {}
    settings = settings_of(config, "generate", "fp16", "data.max_length")
    return Stage(name, commands, settings, reads, user_files, result="output.txt", can_use_gpu=True)


def export_stage(config: Config) -> Stage:
    system, model = config.export.system or list(config.systems)[-1], f"{work_folder('export')}/model"
    checkpoint = f"{system}/checkpoint_best.pt"
    names = {side: getattr(config.data, side).name for side in SIDES}
    phrases = PHRASE_PAIRS if config.systems[system].pairs == "synthetic" else None
    commands = [
        command("python", "-m", "fairseq_plugins.convert", checkpoint, BIN, f"{model}/weights"),
        step(
            "style_transfer.export",
            "prepare",
            system,
            model,
            beam=config.generate.beam,
            phrases=phrases,
            **names,
        ),
    ]
    subwords = [
        f"prepare/subwords/{name}" for name in ("train.original", "train.translated", "valid.original")
    ]
    settings = settings_of(config, "export", "generate.beam")
    return Stage(
        "export",
        commands,
        settings,
        [f"{TEXT}/*", checkpoint, phrases or f"{system}/pairs/*", *subwords],
        result="model",
    )
