"""The stages of the rewriting recipe that call `fairseq-train`."""

from functools import partial
from typing import Any

from untranslate.evaluation.defaults import default_bertscore_model
from untranslate.recipes.fairseq_training import Training, checkpoint_bytes, train_command
from untranslate.recipes.phrases.stages import SYNTHETIC
from untranslate.recipes.prepared import BIN, SIDES
from untranslate.recipes.style_transfer.architectures import PRETRAINED_VOCABULARY, lm_flags, rewriter_flags
from untranslate.recipes.style_transfer.checks import warn_if_never_joint
from untranslate.recipes.style_transfer.config import Config, System
from untranslate.recipes.style_transfer.data_stages import GIVEN
from untranslate.runner.stage import Stage, command, training_settings, work_folder

LM_CHECKPOINT = "lm-finetune/checkpoint_best.pt"
_PAIRS = {"synthetic": SYNTHETIC, "given": GIVEN}
# These settings of a system are flags of the task or the criterion under the same name.
_SYSTEM_FLAGS = set(System.model_fields) - set(Training.model_fields)
_SYSTEM_FLAGS -= {"init", "pairs", "frozen_similarity_encoder", "validate_on"}


def _binarised(config: Config, *names: str) -> list[str]:
    files = ["dict.txt", *(f"{name}/{split}.*" for name in names for split in ("train", "valid"))]
    return [f"{config.encoded}/bin/{name}" for name in files]


def _rewriter(config: Config) -> dict[str, Any]:
    return {
        **rewriter_flags(config.model, config.data.max_length, bool(config.pretrained)),
        **config.noise.model_dump(),
        "mask_rates": ",".join(map(str, config.noise.mask_rates)),
    }


def _vocabulary(config: Config) -> int:
    return PRETRAINED_VOCABULARY if config.pretrained else config.data.bpe_merges


def _size(config: Config) -> int:
    return checkpoint_bytes(config.model, _vocabulary(config))


def dae_stage(config: Config) -> Stage:
    """Pretrains the rewriter as a denoiser."""
    assert config.dae
    options = {"task": "sentence_denoising", "criterion": "cross_entropy", **_rewriter(config)}
    train = train_command(config, "dae", f"{BIN}/all", config.dae, 0.98, **options)
    settings = training_settings(config, "data.max_length", "model", "noise", "dae")
    return Stage(
        "dae",
        [train],
        settings,
        _binarised(config, "all"),
        updates=config.dae.updates,
        checkpoint_bytes=_size(config),
    )


def lm_stages(config: Config) -> list[Stage]:
    """Trains the language model on all text, unless it is pretrained, and then on the originals."""
    stages, start, text = [], "pretrained/lm.pt" if config.pretrained else None, f"{config.encoded}/text"
    for phase, data in (("pretrain", "all"), ("finetune", "original")):
        name, training = f"lm-{phase}", getattr(config.lm, phase)
        if not training:
            continue
        train = train_command(
            *(config, name, f"{config.encoded}/bin/{data}", training, 0.98),
            **lm_flags(config.lm.model, config.data.max_length, bool(config.pretrained)),
            finetune_from_model=start,
        )
        # With the text files beside it, the folder is a language model that works anywhere.
        commands = [command("cp", "-r", f"{text}/.", work_folder(name)), train]
        settings = training_settings(config, "data.max_length", "lm.model", f"lm.{phase}")
        reads = [f"{text}/*", *_binarised(config, data), *filter(None, [start])]
        size = checkpoint_bytes(config.lm.model, _vocabulary(config), encoder=False)
        stages.append(Stage(name, commands, settings, reads, updates=training.updates, checkpoint_bytes=size))
        start = f"{name}/checkpoint_best.pt"
    return stages


def system_stage(config: Config, name: str) -> Stage:
    """Trains the system `name` with the task `style_transfer`."""
    system, validation = config.systems[name], config.validation
    parallel = system.validate_on not in ("htr", "mtr")
    train_pairs = _PAIRS.get(system.pairs)
    valid_data = "roundtrip/bin" if system.needs_round_trips else _PAIRS.get(system.validate_on)
    denoiser = "pretrained/rewriter.pt" if config.pretrained else "dae/checkpoint_best.pt"
    scorer = validation.bertscore_model or default_bertscore_model(config.language)
    checkpoints: dict[str, Any] = {
        "finetune_from_model": denoiser if system.init == "dae" else f"{system.init}/checkpoint_best.pt",
        "lm_path": None if parallel and system.alpha == 1 else LM_CHECKPOINT,
        "similarity_encoder": denoiser if system.frozen_similarity_encoder else None,
    }
    train = train_command(
        *(config, name, f"{config.encoded}/bin", system, 0.9995),
        task="style_transfer",
        criterion="joint_style_transfer",
        **_rewriter(config),
        **checkpoints,
        **system.model_dump(include=_SYSTEM_FLAGS),
        validation="parallel" if parallel else "unsupervised",
        train_pairs=train_pairs,
        valid_data=valid_data,
        valid_sentences=validation.sentences,
        batch_size_valid=validation.batch_size,
        valid_min_similarity=validation.min_similarity,
        bertscore_model=scorer,
        text_language=config.language,
    )
    reads = [*_binarised(config, *SIDES), *filter(None, checkpoints.values())]
    for folder, split in ((train_pairs, "train"), (valid_data, "valid")):
        reads += [f"{folder}/*/{split}.*"] if folder else []
    settings = training_settings(
        config, "data.max_length", "language", "model", "noise", "validation", f"systems.{name}"
    )
    if system.alpha < 1 and system.unsupervised_start:
        # Runs of the first release lack this, and could choose a checkpoint from before.
        settings["the update after which a checkpoint is chosen"] = system.unsupervised_start
    return Stage(
        name,
        [train],
        settings,
        reads,
        updates=system.updates,
        pretrained=[] if parallel else [scorer],
        checkpoint_bytes=_size(config),
        checks=[partial(warn_if_never_joint, name, system)],
    )
