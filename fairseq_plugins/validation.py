"""Validation without parallel data: (1 - BERTScore F1) + LM entropy per token, lowest wins.

Entropy alone varies far more than F1, and is lowest for loops and stock phrases. So a damaged output
is charged the entropy of random text, and no fluency can make up for it.
"""

import math
from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
import torch
from fairseq.data import Dictionary
from torch import Tensor, nn

from fairseq_plugins.data.spelling import words_in
from fairseq_plugins.decoding import greedy_decode
from fairseq_plugins.losses import token_losses
from untranslate.meaning.damage import has_new_loop, length_is_off
from untranslate.text.tokens import detokenise


class UnsupervisedValidator:
    def __init__(
        self,
        sources: Sequence[Tensor],
        dictionary: Dictionary,
        *,
        bertscore_model: str,
        language: str,
        min_similarity: float,
    ) -> None:
        # Imported here because generation, which loads this module too, has no use for transformers.
        from untranslate.evaluation.bertscore import BertScorer

        self._scorer = BertScorer(bertscore_model, device="cpu")
        self._sources, self._dictionary = sources, dictionary
        self._language, self._min_similarity = language, min_similarity

    @cached_property
    def _min_f1(self) -> float:
        """`min_similarity` is on a scale from unrelated sentences (0) to copies (1), whatever the encoder."""
        floor = self._scorer.floor([detokenise(self._words(row), self._language) for row in self._sources])
        return floor + self._min_similarity * (1 - floor)

    @torch.no_grad()
    def score_model(self, model: Any, lm: nn.Module, source: Tensor) -> dict[str, float]:
        lengths = source.ne(self._dictionary.pad()).sum(1)
        return self.score(lm, source, greedy_decode(model, model.encoder(source, lengths), source))

    @torch.no_grad()
    def score(self, lm: nn.Module, source: Tensor, output: Tensor) -> dict[str, float]:
        """Sums over the batch. source and output: [batch, time], each row ending in EOS."""
        pad, eos = self._dictionary.pad(), self._dictionary.eos()
        entropy = (token_losses(lm, output, pad=pad, eos=eos).sum(1) / output.ne(pad).sum(1)).cpu().numpy()
        before, after = ([self._words(row) for row in tokens] for tokens in (source, output))
        self._scorer.to(source.device)
        f1 = self._scorer.f1(
            *([detokenise(words, self._language) for words in side] for side in (before, after))
        )
        pairs = list(zip(before, after, strict=True))
        damaged = (f1 < self._min_f1) | np.array(
            [has_new_loop(*pair) or length_is_off(*pair) for pair in pairs]
        )
        charged = np.where(damaged, np.maximum(entropy, math.log(len(self._dictionary))), entropy)
        return {
            "loss": float((1 - f1 + charged).sum()),
            "entropy": float(entropy.sum()),
            "bertscore": float(f1.sum()),
            "damaged": float(damaged.sum()),
            "unchanged": float(sum(old == new for old, new in pairs)),
        }

    def _words(self, row: Tensor) -> list[str]:
        return words_in(row, self._dictionary)
