"""The pretrained models that check a phrase pair. They are slow, so each verdict is asked for only once."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

import numpy as np
import torch
from torch.nn.functional import cross_entropy
from torch.nn.utils.rnn import pad_sequence

from untranslate.pretrained import entailment_probabilities, has_bfloat16, load_pretrained
from untranslate.recipes.phrases.piles import shared_start

TextPair = tuple[str, str]

_FORKS_IN_A_BATCH = 32


class Checker(ABC):
    auto_class: str

    def __init__(self, name: str, device: str, cache: Path) -> None:
        self._name = name
        self._tokenizer, self._model = load_pretrained(name, self.auto_class, device)
        if has_bfloat16(self._model.device):
            self._model.to(torch.bfloat16)
        cache.parent.mkdir(parents=True, exist_ok=True)
        self._cache = sqlite3.connect(cache, timeout=60)
        self._cache.execute(
            "CREATE TABLE IF NOT EXISTS verdicts"
            " (model, first, second, score, PRIMARY KEY (model, first, second))"
        )

    def scores(self, pairs: Sequence[TextPair]) -> np.ndarray:
        """[pairs]"""
        query = "SELECT score FROM verdicts WHERE model = ? AND first = ? AND second = ?"
        known = {pair: self._cache.execute(query, (self._name, *pair)).fetchone() for pair in pairs}
        if missing := [pair for pair, row in known.items() if row is None]:
            with torch.inference_mode():
                fresh = {
                    pair: (float(score),) for pair, score in zip(missing, self._compute(missing), strict=True)
                }
            with self._cache:
                rows = [(self._name, *pair, *row) for pair, row in fresh.items()]
                self._cache.executemany("INSERT OR REPLACE INTO verdicts VALUES (?, ?, ?, ?)", rows)
            known |= fresh
        return np.array([known[pair][0] for pair in pairs])

    @abstractmethod
    def _compute(self, pairs: list[TextPair]) -> np.ndarray: ...


class Entailment(Checker):
    """Scores a pair by the probability that its first text entails the second."""

    auto_class = "AutoModelForSequenceClassification"

    def _compute(self, pairs: list[TextPair]) -> np.ndarray:
        return entailment_probabilities(self._tokenizer, self._model, pairs)[:, 0]


class Preference(Checker):
    """Scores a pair by how many nats more likely a causal language model finds its first text."""

    auto_class = "AutoModelForCausalLM"

    def _compute(self, pairs: list[TextPair]) -> np.ndarray:
        start = self._tokenizer.eos_token
        forks = [_Fork.of(*self._tokenizer([start + text for text in pair])["input_ids"]) for pair in pairs]
        order = np.argsort([len(fork.tokens) for fork in forks])
        scores = np.empty(len(pairs))
        for offset in range(0, len(order), _FORKS_IN_A_BATCH):
            rows = order[offset : offset + _FORKS_IN_A_BATCH]
            scores[rows] = self._preferences([forks[row] for row in rows]).cpu().numpy()
        return scores

    def _preferences(self, forks: list["_Fork"]) -> torch.Tensor:
        """[forks]"""
        device, dtype = self._model.device, self._model.dtype
        tokens, positions, branches = (  # each [forks, time]
            pad_sequence([torch.tensor(row) for row in rows], batch_first=True).to(device)
            for rows in zip(*(fork[:3] for fork in forks), strict=True)
        )
        key_branches = branches[:, None]
        visible = ((key_branches == 0) | (key_branches == branches[..., None])).tril()  # [forks, time, time]
        mask = (~visible[:, None]).to(dtype) * torch.finfo(dtype).min
        states = self._model.base_model(
            tokens, position_ids=positions, attention_mask=mask, use_cache=False
        ).last_hidden_state  # [forks, time, width]
        asked = [(row, *question) for row, fork in enumerate(forks) for question in fork.questions]
        rows, times, targets, signs = torch.tensor(asked, device=device).T  # each [questions]
        logits = self._model.get_output_embeddings()(states[rows, times]).float()  # [questions, vocabulary]
        surprise = cross_entropy(logits, targets, reduction="none")
        return surprise.new_zeros(len(forks)).index_add(0, rows, -signs * surprise)


class _Fork(NamedTuple):
    """Two texts as one sequence, in which their common start is read once and scored never."""

    tokens: list[int]
    positions: list[int]
    branches: list[int]  # 0 in the common start, then 1 in the first text and -1 in the second
    questions: list[tuple[int, int, int]]  # the index of a state, the token that follows it, its branch

    @classmethod
    def of(cls, first: list[int], second: list[int]) -> "_Fork":
        common = shared_start(first[:-1], second[:-1])
        fork = cls(first[:common], list(range(common)), [0] * common, [])
        for branch, text in ((1, first), (-1, second)):
            fork.questions.append((common - 1, text[common], branch))
            for position in range(common, len(text) - 1):
                fork.questions.append((len(fork.tokens), text[position + 1], branch))
                fork.tokens.append(text[position])
                fork.positions.append(position)
                fork.branches.append(branch)
        return fork
