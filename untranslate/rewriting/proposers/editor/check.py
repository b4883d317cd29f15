"""The learned check of the editor's proposals: does an edit keep the meaning, and is it better?"""

import re
from collections import Counter
from collections.abc import Collection, Sequence
from enum import IntEnum

import numpy as np
from tokenizers import Tokenizer

from untranslate.networks.deberta import Deberta
from untranslate.networks.layers import softmax
from untranslate.rewriting.proposals import Proposal, Verdict
from untranslate.rewriting.proposers.editor.marking import marked
from untranslate.rewriting.workers import in_batches
from untranslate.text.passages import apply_changes, changes_between, word_spans
from untranslate.text.tokens import HIDDEN, model_view


class Grade(IntEnum):
    HARMFUL = 0  # changes the meaning, or breaks the grammar
    WORSE = 1
    TIE = 2
    BETTER = 3


_WORTH = np.array([-3.0, -1.0, 0.0, 1.0])  # by grade: one harmful edit undoes three good ones
# By strength, with straight lines between.
_LEAST_CONFIDENCE_AT = {0.0: 1.0, 0.25: 0.7, 0.5: 0.6, 0.75: 0.52, 1.0: 0.4}
_EVIDENCE = ("first", "written", "weakest", "copying", "advantage")
_LONG_WORD = 5
_HIDDEN_RUN = re.compile(f"{HIDDEN}+")

Swap = tuple[str, str]  # old words, new words


def least_confidence(strength: float) -> float:
    """How sure the check must be of an edit."""
    return float(np.interp(strength, list(_LEAST_CONFIDENCE_AT), list(_LEAST_CONFIDENCE_AT.values())))


def as_read(text: str, proposal: Proposal) -> tuple[str, str]:
    """The proposal's sentence without and with it, with plain quotes and no markup."""
    start, end = proposal.sentence
    before = model_view(text[start:end])
    after = model_view(apply_changes(before, (change.shifted(-start) for change in proposal.changes)))
    return _HIDDEN_RUN.sub("X", before), _HIDDEN_RUN.sub("X", after)


def plain_words(text: str) -> list[str]:
    plain = model_view(text).lower()
    return [plain[start:end] for start, end in word_spans(plain)]


def swaps_between(before: str, after: str) -> set[Swap]:
    """Each difference of words, whatever its place, spacing and letter case."""
    old, new = (" ".join(plain_words(text)) for text in (before, after))
    return {(old[start:end].strip(), words.strip()) for start, end, words in changes_between(old, new)}


class Features:
    """What is known of each proposal: the network's reading, the editor's own figures, and its size."""

    def __init__(self, network: Deberta, tokenizer: Tokenizer, threads: int) -> None:
        self._network, self._tokenizer, self._threads = network, tokenizer, threads

    def __call__(self, proposals: Sequence[tuple[str, Proposal]]) -> np.ndarray:
        """(proposals, features)."""
        pairs = [as_read(text, proposal) for text, proposal in proposals]
        return np.array(
            [
                [*(logits - logits.mean()), *plain_features(*pair, proposal)]
                for pair, logits, (_, proposal) in zip(pairs, self._logits(pairs), proposals, strict=True)
            ]
        )

    def risks(self, proposals: Sequence[tuple[str, Proposal]]) -> list[float]:
        """The chance that each is harmful, by the network alone. They may be anyone's proposals."""
        pairs = [as_read(text, proposal) for text, proposal in proposals]
        return [float(softmax(logits)[Grade.HARMFUL]) for logits in self._logits(pairs)]

    def _logits(self, pairs: Sequence[tuple[str, str]]) -> list[np.ndarray]:
        edits = {pair: marked(self._tokenizer, *pair) for pair in dict.fromkeys(pairs)}
        sizes = [len(edit.subwords) for edit in edits.values()]
        classified = in_batches(self._network.classify, list(edits.values()), sizes, self._threads)
        logits = dict(zip(edits, classified, strict=True))
        return [logits[pair] for pair in pairs]


def plain_features(before: str, after: str, proposal: Proposal) -> list[float]:
    """Those that need no second network."""
    old, new = (Counter(re.findall(r"\w+", text.lower())) for text in (before, after))
    gone, come = list((old - new).elements()), list((new - old).elements())
    lost, added = (sum(len(word) >= _LONG_WORD for word in words) for words in (gone, come))
    counts = np.log1p([len(gone), len(come), lost, added, len(proposal.changes), len(old)])
    figures = np.clip([proposal.evidence[name] for name in _EVIDENCE], -6, 6)
    return [*figures, *counts, not gone and not come, bool(gone) and not come, 1]


def confidences(features: np.ndarray, calibration: np.ndarray) -> np.ndarray:
    """The expected worth of each edit, from 0 to 1. At 0.5, its likely gain just pays for its risk."""
    return np.maximum(1 + softmax(features @ calibration.T) @ _WORTH, 0) / 2


class LearnedCheck:
    def __init__(
        self, features: Features, calibration: np.ndarray, strength: float, taught: Collection[Swap] = ()
    ) -> None:
        """`calibration` is (grades, features). For `taught` swaps, the editor's confidence will do."""
        self._taught = frozenset(taught)
        self._features, self._calibration, self._least = features, calibration, least_confidence(strength)

    def judge(self, proposals: Sequence[tuple[str, Proposal]]) -> list[Verdict]:
        found = confidences(self._features(proposals), self._calibration).tolist() if proposals else []
        for index, (text, proposal) in enumerate(proposals if self._taught else ()):
            if (swaps := swaps_between(*proposal.before_and_after(text))) and swaps <= self._taught:
                found[index] = max(found[index], proposal.confidence or 0)
        doubt = "is not surely sound and better"
        return [Verdict(round(value, 3), None if value > self._least else doubt) for value in found]
