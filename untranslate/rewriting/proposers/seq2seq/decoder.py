"""Beam search on CTranslate2, set up to give what `fairseq-generate` gives."""

import math
import os
from functools import partial
from pathlib import Path
from typing import Any

from untranslate.errors import UserError
from untranslate.rewriting.workers import usable_cores

_BATCH_TOKENS = {"cpu": 2304, "cuda": 49_152}
# Beam search all but never overturns a greedy output of this probability, and costs four times as much.
_SURE = 0.4
# A fork, as in `datasets.map`, copies a translator without its threads. To use or to free it would hang.
_INHERITED: list[Any] = []


class Decoder:
    def __init__(
        self, weights: Path, *, beam: int, max_length: int, device: str, threads: int | None
    ) -> None:
        import ctranslate2

        # CTranslate2's own "auto" takes any GPU, and only then finds that its CUDA 12 libraries are missing.
        device = "cuda" if device == "cuda" else "cpu"
        workers = 1 if device == "cuda" else threads or usable_cores()
        # Small models gain more from batches side by side than from threads within one.
        # int8 is not offered: it changed 18 of 400 outputs.
        options = {"compute_type": "float32", "inter_threads": workers, "intra_threads": 1}
        self._load = partial(ctranslate2.Translator, str(weights), device, **options)
        try:
            self._translator, self._process = self._load(), os.getpid()
        except (RuntimeError, ValueError, MemoryError) as error:
            raise UserError(f"cannot load {weights} on the device '{device}': {error}") from None
        self._beam, self._max_length, self._device = beam, max_length, device

    def decode(self, sentences: list[list[str]]) -> list[list[str]]:
        """Subwords in, subwords out, in the same order. CTranslate2 batches them by length."""
        if self._process != os.getpid():
            _INHERITED.append(self._translator)
            if self._device == "cuda":
                raise UserError("CUDA does not survive a fork: make the Rewriter in the process that uses it")
            self._translator, self._process = self._load(), os.getpid()
        distinct = dict.fromkeys(map(tuple, sentences))
        outputs = dict(zip(distinct, self._decode(list(map(list, distinct))), strict=True))
        return [outputs[tuple(sentence)] for sentence in sentences]

    def _decode(self, sentences: list[list[str]]) -> list[list[str]]:
        greedy = self._search(sentences, beam=1, return_scores=True, length_penalty=0)
        outputs = [result.hypotheses[0] for result in greedy]
        if self._beam > 1:
            unsure = [index for index, result in enumerate(greedy) if math.exp(result.scores[0]) < _SURE]
            searched = self._search([sentences[index] for index in unsure], self._beam)
            for index, result in zip(unsure, searched, strict=True):
                outputs[index] = result.hypotheses[0]
        return outputs

    def _search(self, sentences: list[list[str]], beam: int, **options: Any) -> list[Any]:
        try:
            results = self._translator.translate_batch(
                sentences,
                beam_size=beam,
                batch_type="tokens",
                max_batch_size=_BATCH_TOKENS[self._device] // min(beam, 3),
                max_input_length=0,
                max_decoding_length=self._max_length - 1,
                **options,
            )
        except RuntimeError as error:
            if self._device == "cpu":
                raise
            raise UserError(f"CTranslate2 cannot use the GPU ({error}); use the device cpu") from None
        return list(results)
