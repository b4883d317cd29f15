"""The pretrained models that check a phrase pair. They are slow, so each verdict is asked for only once."""

import sqlite3
from abc import ABC, abstractmethod
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch

from untranslate.pretrained import entailment_label, has_bfloat16, load_pretrained, padded_batches

TextPair = tuple[str, str]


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
        label, scores = entailment_label(self._name, self._model), np.empty(len(pairs))
        for rows, batch in padded_batches(self._tokenizer, self._model, *zip(*pairs, strict=True)):
            scores[rows] = self._model(**batch).logits.float().softmax(-1)[:, label].cpu().numpy()
        return scores


class Preference(Checker):
    """Scores a pair by how many nats more likely a causal language model finds its first text."""

    auto_class = "AutoModelForCausalLM"

    def _compute(self, pairs: list[TextPair]) -> np.ndarray:
        self._tokenizer.pad_token, self._tokenizer.padding_side = self._tokenizer.eos_token, "right"
        texts = [self._tokenizer.eos_token + text for pair in pairs for text in pair]
        totals = np.empty(len(texts))
        for rows, batch in padded_batches(self._tokenizer, self._model, texts):
            totals[rows] = self._log_probabilities(batch).cpu().numpy()
        return totals[::2] - totals[1::2]

    def _log_probabilities(self, batch: Any) -> torch.Tensor:
        logits = self._model(**batch).logits[:, :-1].float()  # [texts, tokens, vocabulary]
        chosen = logits.gather(-1, batch["input_ids"][:, 1:, None]).squeeze(-1) - logits.logsumexp(-1)
        return (chosen * batch["attention_mask"][:, 1:]).sum(-1)
