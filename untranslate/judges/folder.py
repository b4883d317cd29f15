"""A judge's folder: judge.json beside weights in JSON or safetensors, never a pickle."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any, Protocol

import numpy as np

from untranslate.errors import UserError
from untranslate.files import building_folder, read_versioned, write_versioned

FORMAT = 1
MANIFEST = "judge.json"


class Judge(Protocol):
    kind: str

    def probabilities(self, texts: Sequence[str]) -> np.ndarray:
        """For each text, the probability that it is a translation."""

    def save(self, folder: Path) -> None: ...


def is_flagged(probabilities: np.ndarray) -> np.ndarray:
    return probabilities > 0.5


def accuracy(judge: Judge, originals: Sequence[str], translations: Sequence[str]) -> float:
    flagged = is_flagged(judge.probabilities([*originals, *translations]))
    return float(np.mean(flagged == (np.arange(len(flagged)) >= len(originals))))


def check_destination(folder: Path) -> None:
    if folder.exists() and not (folder / MANIFEST).exists() and any(folder.iterdir()):
        raise UserError(f"{folder} is neither empty nor a judge; choose another folder")


def save_judge(judge: Judge, folder: Path, facts: dict[str, Any]) -> None:
    with building_folder(folder) as work:
        judge.save(work)
        write_versioned(work / MANIFEST, FORMAT, {"kind": judge.kind, **facts})


def load_judge(folder: Path, device: str = "auto") -> Judge:
    kind = read_versioned(folder / MANIFEST, FORMAT, "a judge").get("kind")
    if kind == "linear":
        from untranslate.judges.linear import LinearJudge

        return LinearJudge.load(folder)
    if kind == "encoder":
        from untranslate.judges.encoder import EncoderJudge

        return EncoderJudge.load(folder, device)
    raise UserError(f"{folder / MANIFEST} names no known kind of judge")
