"""The stages that turn text into binarised data, and a trained model into text or a model folder."""

from functools import partial
from pathlib import Path

from untranslate.recipes.fairseq_training import USER_DIR
from untranslate.recipes.phrases.stages import PHRASE_PAIRS
from untranslate.recipes.prepared import BIN, SIDES, SPLITS, TEXT, binarise, binarise_pairs, sentences_of
from untranslate.recipes.style_transfer.checks import check_language, check_pretrained
from untranslate.recipes.style_transfer.config import Config, GivenPairs, Pretrained, RoundTrip
from untranslate.runner.stage import (
    Command,
    Stage,
    command,
    files_of,
    settings_of,
    step,
    work_folder,
)

GIVEN = "given/bin"
_SENTENCES = "prepare/sentences"


def _binarise_piles(work: str, *names: str) -> list[Command]:
    dictionary, commands = f"{work}/text/dict.txt", []
    for name in names:
        splits = ("train", "valid") if name == "all" else SPLITS
        subwords = {split: f"{work}/subwords/{split}.{name}" for split in splits}
        commands.append(binarise(dictionary, f"{work}/bin/{name}", **subwords))
    return [*commands, command("cp", dictionary, f"{work}/bin/")]


def prepare_stage(config: Config) -> Stage:
    """From the user's files to sentences, subwords and fairseq's datasets."""
    work = work_folder("prepare")
    options = config.data.model_dump(exclude={"folder", *SIDES})
    files = config.data.original, config.data.translated
    commands = [
        step("style_transfer.prepare", *files, work, language=config.language, seed=config.seed, **options)
    ]
    commands += _binarise_piles(work, *SIDES, "all")
    settings = settings_of(config, "language", "seed", "data")
    return Stage(
        "prepare",
        commands,
        settings,
        user_files=files_of(config, "data"),
        checks=[partial(check_language, config)],
    )


def pretrained_stage(config: Config, models: Pretrained) -> Stage:
    """Converts BART and GPT-2, and encodes the prepared sentences in their subwords."""
    work, names = work_folder("pretrained"), [models.rewriter, models.lm]
    commands = [
        command(
            "python", "-m", "fairseq_plugins.pretrained", *names, work, max_length=config.data.max_length
        ),
        command("cp", f"{TEXT}/text.json", f"{work}/text/"),
        step("style_transfer.encoding", "piles", f"{work}/text", _SENTENCES, f"{work}/subwords"),
        *_binarise_piles(work, *SIDES),
    ]
    return Stage(
        "pretrained",
        commands,
        settings_of(config, "pretrained", "data.max_length"),
        [f"{TEXT}/text.json", f"{_SENTENCES}/*"],
        pretrained=names,
        checks=[partial(check_pretrained, config, models)],
    )


def given_stage(config: Config, given: GivenPairs) -> Stage:
    """Encodes the user's own pairs, less those that overlap dev or test."""
    work, text = work_folder("given"), f"{config.encoded}/text"
    options = given.model_dump() | {"held_out": config.validation.sentences, "seed": config.seed}
    commands = [
        step("style_transfer.encoding", "pairs", text, _SENTENCES, work, **options),
        *binarise_pairs(f"{text}/dict.txt", work, "train", "valid"),
    ]
    reads = [f"{text}/*", f"{_SENTENCES}/*"]
    settings = settings_of(config, "seed", "validation.sentences")
    return Stage("given", commands, settings, reads, files_of(config, "given"))


def roundtrip_stage(config: Config, roundtrip: RoundTrip) -> Stage:
    """Makes and encodes pairs of a machine translation and its original, for validation."""
    work, text = work_folder("roundtrip"), f"{config.encoded}/text"
    commands, reads = [], [f"{text}/*"]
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
    commands.append(step("style_transfer.roundtrip", "encode", text, *files, work))
    commands += binarise_pairs(f"{text}/dict.txt", work, "valid")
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
    """Rewrites the test translations with a system's best checkpoint, and no guard."""
    name, source = f"generate-{system}", generation_input(config)
    work, checkpoint, text = work_folder(name), f"{system}/checkpoint_best.pt", f"{config.encoded}/text"
    commands = [
        step("style_transfer.generation", "encode", text, source, f"{work}/input.subwords"),
        command(
            "fairseq-interactive",
            f"{config.encoded}/bin",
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
            "style_transfer.generation", "restore", text, source, f"{work}/fairseq.out", f"{work}/output.txt"
        ),
    ]
    reads = [f"{text}/*", checkpoint, *([source] if isinstance(source, str) else [])]
    user_files = {"generate.input": source} if isinstance(source, Path) else {}
    settings = settings_of(config, "generate", "fp16", "data.max_length")
    return Stage(name, commands, settings, reads, user_files, result="output.txt", can_use_gpu=True)


def export_stage(config: Config) -> Stage:
    """Makes the model folder that `untranslate rewrite` reads."""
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
