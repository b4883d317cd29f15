"""Where the preparation stage leaves its text, for the stages that read it."""

from typing import Any

from untranslate.runner.stage import Command, command

TEXT = "prepare/text"
BIN = "prepare/bin"
SIDES = ("original", "translated")
MIN_TRAINING_SENTENCES = 100


def sentences_of(split: str, side: str) -> str:
    return f"prepare/sentences/{split}.{side}.txt"


def binarise(dictionary: str, destination: str, **splits: Any) -> Command:
    """The command that turns files of subwords into fairseq's datasets."""
    return command("python", "-m", "fairseq_plugins.binarise", dictionary, destination, **splits)
