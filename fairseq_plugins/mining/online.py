"""Mines with the model in training, and keeps each epoch's pairs in a file that people and resuming read."""

import logging
from pathlib import Path
from typing import Any

import numpy as np
from fairseq.data import Dictionary

from fairseq_plugins.mining.filters import MiningSettings, mine_pairs
from fairseq_plugins.mining.vectors import SentenceVectors, sentence_vectors
from untranslate.errors import UserError
from untranslate.files import write_text
from untranslate.pipeline.pair_files import MinedPair, format_pairs, pairs_path, read_pairs
from untranslate.text.codec import join_subwords

logger = logging.getLogger("fairseq_plugins")


class PairMiner:
    def __init__(
        self, settings: MiningSettings, dictionary: Dictionary, save_dir: Path, max_length: int
    ) -> None:
        self._settings, self._dictionary, self._save_dir = settings, dictionary, save_dir
        self._max_length = max_length
        self._resuming = (save_dir / "checkpoint_last.pt").exists()

    def pairs_for(self, epoch: int, model: Any, translated: Any, original: Any) -> np.ndarray:
        """Indices [pairs, 2] of a translation and an original."""
        path = pairs_path(self._save_dir, epoch)
        # In mid-epoch the weights have moved on, so mining again would give other pairs.
        if self._resuming and path.exists():
            pairs = read_pairs(path)
        else:
            pairs = self._mine(model.encoder, translated, original)
            path.parent.mkdir(parents=True, exist_ok=True)
            # What an abandoned run left for the next epoch must not pass for ours after a kill.
            pairs_path(self._save_dir, epoch + 1).unlink(missing_ok=True)
            write_text(path, format_pairs(pairs))
        self._resuming = False
        if not pairs:
            raise UserError(
                f"mining accepted no pair in epoch {epoch}: lower the margin threshold, "
                "choose another filter, or pretrain for longer"
            )
        logger.info("report: epoch %d: %d pairs", epoch, len(pairs))
        return np.array([(pair.translated_line - 1, pair.original_line - 1) for pair in pairs])

    def _mine(self, encoder: Any, translated: Any, original: Any) -> list[MinedPair]:
        translated_ids, translated_vectors = self._usable_vectors(encoder, translated, "translated")
        original_ids, original_vectors = self._usable_vectors(encoder, original, "original")
        found = mine_pairs(translated_vectors, original_vectors, self._settings)
        rows = zip(
            translated_ids[found.translated].tolist(),
            original_ids[found.original].tolist(),
            found.margin.tolist(),
            found.top_ranked.tolist(),
            strict=True,
        )
        return [
            MinedPair(
                margin, top, left + 1, right + 1, self._text(translated[left]), self._text(original[right])
            )
            for left, right, margin, top in rows
        ]

    def _usable_vectors(self, encoder: Any, sentences: Any, side: str) -> tuple[np.ndarray, SentenceVectors]:
        indices = np.flatnonzero(sentences.sizes <= self._max_length)
        if len(indices) == 0:
            raise UserError(f"no {side} sentence is short enough to mine (at most {self._max_length} tokens)")
        vectors = sentence_vectors(encoder, sentences, indices)
        finite = np.isfinite(vectors.embeddings).all(1) & np.isfinite(vectors.states).all(1)
        if not finite.any():
            raise UserError(f"no {side} sentence has a finite vector: the model has diverged")
        if not finite.all():
            lines = ", ".join(map(str, indices[~finite][:20] + 1))
            logger.warning("left out %d %s lines whose vectors hold NaN: %s", (~finite).sum(), side, lines)
        return indices[finite], SentenceVectors(vectors.embeddings[finite], vectors.states[finite])

    def _text(self, sentence: Any) -> str:
        return " ".join(join_subwords(self._dictionary[index] for index in sentence[:-1].tolist()))
