"""Beam search on CTranslate2, set up to give what `fairseq-generate` gives."""

import os
from pathlib import Path

from untranslate.errors import UserError

_BATCH_TOKENS = {"cpu": 768, "cuda": 16_384}


class Decoder:
    def __init__(
        self, weights: Path, *, beam: int, max_length: int, device: str, threads: int | None
    ) -> None:
        import ctranslate2

        try:
            # Small models gain more from batches side by side than from threads within one.
            # int8 is not offered: it changes outputs (see docs/results.md).
            self._translator = ctranslate2.Translator(
                str(weights),
                device,
                compute_type="float32",
                inter_threads=_workers(device, threads),
                intra_threads=1,
            )
        except (RuntimeError, ValueError, MemoryError) as error:
            raise UserError(f"cannot load {weights} on the device '{device}': {error}") from None
        self._beam, self._max_length = beam, max_length

    def decode(self, sentences: list[list[str]]) -> list[list[str]]:
        """Subwords in, subwords out, in the same order. CTranslate2 batches them by length."""
        if not sentences:
            return []
        results = self._translator.translate_batch(
            sentences,
            beam_size=self._beam,
            batch_type="tokens",
            max_batch_size=_BATCH_TOKENS[self._translator.device],
            max_input_length=0,
            max_decoding_length=self._max_length - 1,
        )
        return [result.hypotheses[0] for result in results]


def _workers(device: str, threads: int | None) -> int:
    import ctranslate2

    if device == "cuda" or (device == "auto" and ctranslate2.get_cuda_device_count()):
        return 1
    # Under SLURM or taskset, only some of the machine's cores are ours.
    return threads or (
        len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1
    )
