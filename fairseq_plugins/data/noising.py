"""BART's noise for one sentence."""

from dataclasses import dataclass

import numpy as np
from fairseq.data import Dictionary

from untranslate.errors import UserError
from untranslate.text.codec import CONTINUES, MASK, is_control

# Rewriting shows the model UNKNOWN for whatever it must leave alone, so it has to learn to copy that.
_HIDDEN_WORD_RATE = 0.05


@dataclass(frozen=True)
class Noiser:
    mask: int
    unknown: int
    text_symbols: np.ndarray  # ids that a random token is drawn from
    ends_word: np.ndarray  # [vocabulary] of bool
    mask_rates: tuple[float, ...]
    random_rate: float
    span_length: float

    @classmethod
    def build(
        cls, dictionary: Dictionary, mask_rates: tuple[float, ...], random_rate: float, span_length: float
    ) -> "Noiser":
        if MASK not in dictionary.indices:
            raise UserError(f"denoising needs {MASK} in the dictionary")
        text_symbols = np.flatnonzero([not is_control(symbol) for symbol in dictionary.symbols])
        ends_word = np.array([not symbol.endswith(CONTINUES) for symbol in dictionary.symbols])
        mask, unknown = dictionary.index(MASK), dictionary.unk()
        return cls(mask, unknown, text_symbols, ends_word, mask_rates, random_rate, span_length)

    def pair(self, sentence: np.ndarray, rng: np.random.Generator) -> tuple[np.ndarray, np.ndarray]:
        """A noisy input and its target, from ids that end in EOS. Neither is empty, nor any longer."""
        target = self._hide_word(sentence, rng) if rng.random() < _HIDDEN_WORD_RATE else sentence
        length = len(target) - 1
        rate = self.mask_rates[rng.integers(len(self.mask_rates))]
        to_mask = int(length * rate + rng.random())
        source, keep = target.copy(), np.ones(len(target), dtype=bool)
        free = np.ones(length, dtype=bool)
        while to_mask > 0 and free.any():
            start = rng.choice(np.flatnonzero(free))
            end = min(length, start + min(to_mask, max(1, rng.poisson(self.span_length))))
            to_mask -= int(free[start:end].sum())
            free[start:end], keep[start + 1 : end] = False, False
            source[start] = rng.choice(self.text_symbols) if rng.random() < self.random_rate else self.mask
        return source[keep], target

    def _hide_word(self, sentence: np.ndarray, rng: np.random.Generator) -> np.ndarray:
        bounds = np.concatenate([[0], np.flatnonzero(self.ends_word[sentence[:-1]]) + 1])
        if len(bounds) < 2:
            return sentence
        word = rng.integers(len(bounds) - 1)
        return np.concatenate([sentence[: bounds[word]], [self.unknown], sentence[bounds[word + 1] :]])
