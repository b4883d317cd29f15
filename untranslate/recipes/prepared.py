"""Where the preparation stage leaves its text, for the stages that read it."""

from typing import Any

from untranslate.runner.stage import Command, command

TEXT = "prepare/text"
BIN = "prepare/bin"
SIDES = ("original", "translated")
SPLITS = ("train", "valid", "test")
MIN_TRAINING_SENTENCES = 100


def sentences_of(split: str, side: str) -> str:
    """The file of a split's plain sentences, within the run folder."""
    return f"prepare/sentences/{split}.{side}.txt"


def binarise(dictionary: str, destination: str, **splits: Any) -> Command:
    """The command that turns files of subwords into fairseq's datasets."""
    return command("python", "-m", "fairseq_plugins.binarise", dictionary, destination, **splits)


def binarise_pairs(dictionary: str, folder: str, *splits: str) -> list[Command]:
    """The commands that turn FOLDER/SPLIT.SIDE into FOLDER/bin, the layout of `--train-pairs`."""
    return [
        binarise(
            dictionary, f"{folder}/bin/{side}", **{split: f"{folder}/{split}.{side}" for split in splits}
        )
        for side in SIDES
    ]
