"""Mines with the model in training, and keeps each epoch's pairs in a file that people and resuming read."""

import logging
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from fairseq.data import Dictionary

from fairseq_plugins.data.spelling import words_in
from fairseq_plugins.mining import workers
from fairseq_plugins.mining.vectors import sentence_vectors
from untranslate.errors import UserError
from untranslate.files import write_text
from untranslate.mining.filters import mine_pairs
from untranslate.mining.pair_files import MinedPair, format_pairs, pairs_path, read_pairs
from untranslate.mining.settings import MiningSettings
from untranslate.mining.vectors import SentenceVectors, finite_rows

logger = logging.getLogger("fairseq_plugins")


class _Side(NamedTuple):
    sentences: Any
    indices: np.ndarray  # of the sentences that have vectors
    vectors: SentenceVectors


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
        if workers.from_first_worker(lambda: self._resuming and path.exists()):
            pairs = workers.from_first_worker(lambda: read_pairs(path))
        else:
            gpu = next(model.parameters()).is_cuda
            left = self._side(model.encoder, translated, "translated")
            right = self._side(model.encoder, original, "original")
            pairs = workers.from_first_worker(lambda: self._save(epoch, self._mine(left, right, gpu)))
        self._resuming = False
        if not pairs:
            raise UserError(
                f"mining accepted no pair in epoch {epoch}: lower the margin threshold, "
                "choose another filter, or pretrain for longer"
            )
        logger.info("report: epoch %d: %d pairs", epoch, len(pairs))
        return np.array([(pair.translated_line - 1, pair.original_line - 1) for pair in pairs])

    def _save(self, epoch: int, pairs: list[MinedPair]) -> list[MinedPair]:
        path = pairs_path(self._save_dir, epoch)
        path.parent.mkdir(parents=True, exist_ok=True)
        # What an abandoned run left for the next epoch must not pass for ours after a kill.
        pairs_path(self._save_dir, epoch + 1).unlink(missing_ok=True)
        write_text(path, format_pairs(pairs))
        return pairs

    def _mine(self, left: _Side, right: _Side, gpu: bool) -> list[MinedPair]:
        found = mine_pairs(left.vectors, right.vectors, self._settings, gpu=gpu)
        columns = (
            left.indices[found.translated],
            right.indices[found.original],
            found.margin,
            found.top_ranked,
        )
        return [
            MinedPair(
                margin, top, i + 1, j + 1, self._text(left.sentences[i]), self._text(right.sentences[j])
            )
            for i, j, margin, top in zip(*(column.tolist() for column in columns), strict=True)
        ]

    def _side(self, encoder: Any, sentences: Any, name: str) -> _Side:
        indices = np.flatnonzero(sentences.sizes <= self._max_length)
        if len(indices) == 0:
            raise UserError(f"no {name} sentence is short enough to mine (at most {self._max_length} tokens)")
        finite, vectors = finite_rows(sentence_vectors(encoder, sentences, indices), indices + 1, name)
        return _Side(sentences, indices[finite], vectors)

    def _text(self, sentence: Any) -> str:
        return " ".join(words_in(sentence, self._dictionary))
