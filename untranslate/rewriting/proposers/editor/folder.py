"""The layout of an editor's model folder, and the proposer and the check that it holds."""

import json
from dataclasses import dataclass
from functools import partial
from pathlib import Path

import numpy as np

from untranslate.errors import UserError
from untranslate.files import verify_checksums
from untranslate.networks.bart import Bart
from untranslate.networks.deberta import Deberta
from untranslate.networks.stored import StoredNetwork
from untranslate.rewriting.models import EDITOR_KIND, MANIFEST, read_manifest
from untranslate.rewriting.proposers.editor.check import Features, LearnedCheck, Swap
from untranslate.rewriting.proposers.editor.proposer import EditorProposer
from untranslate.rewriting.workers import side_by_side

EDITOR, CHECK, CALIBRATION, TAUGHT = "editor", "check", "calibration.json", "taught.json"
# The check keeps next to nothing that the editor itself thinks less of, so it is not asked.
WORTH_CHECKING = 0.13


@dataclass(frozen=True)
class EditorFolder:
    path: Path
    language: str
    has_check: bool

    @classmethod
    def open(cls, path: Path) -> "EditorFolder":
        manifest = read_manifest(path)
        if manifest.get("kind") != EDITOR_KIND:
            raise UserError(f"{path} holds a fairseq model, not an editor")
        if not {"language", "checksums"} <= manifest.keys():
            raise UserError(f"{path / MANIFEST} is damaged")
        verify_checksums(path, manifest["checksums"])
        return cls(path, manifest["language"], f"{CHECK}/{CALIBRATION}" in manifest["checksums"])

    def proposer(self, least_confidence: float, threads: int) -> EditorProposer:
        return load_proposer(self.path / EDITOR, self.language, least_confidence, threads)

    def check(self, strength: float, threads: int) -> LearnedCheck:
        calibration = np.array(json.loads((self.path / CHECK / CALIBRATION).read_bytes()))
        features = load_features(self.path / CHECK, threads)
        return LearnedCheck(features, calibration, strength, load_taught(self.path / CHECK))


def load_taught(check: Path) -> set[Swap]:
    """Only a check that was borrowed from another editor has them."""
    path = check / TAUGHT
    return {(old, new) for old, new in json.loads(path.read_bytes())} if path.exists() else set()


def load_proposer(folder: Path, language: str, least_confidence: float, threads: int) -> EditorProposer:
    stored = StoredNetwork.load(folder)
    bart = Bart(
        stored.weights, stored.config["encoder_attention_heads"], partial(side_by_side, threads=threads)
    )
    return EditorProposer(
        bart, stored.tokenizer, language, least_confidence=least_confidence, threads=threads
    )


def load_features(folder: Path, threads: int) -> Features:
    stored = StoredNetwork.load(folder)
    return Features(Deberta(stored.weights, stored.config["num_attention_heads"]), stored.tokenizer, threads)
