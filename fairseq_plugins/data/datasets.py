"""The datasets of both tasks. Everything is padded on the right."""

import logging
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import numpy as np
import torch
from fairseq.data import Dictionary, FairseqDataset, data_utils, language_pair_dataset
from torch import Tensor
from torch.utils.data import ConcatDataset

from fairseq_plugins.data.noising import Noiser
from untranslate.errors import UserError

logger = logging.getLogger("fairseq_plugins")


def load_sentences(prefix: Path, dictionary: Dictionary) -> Any:
    """What `fairseq-preprocess --only-source` wrote: tensors of ids by index, and their `sizes`."""
    sentences = data_utils.load_indexed_dataset(str(prefix), dictionary)
    if sentences is None:
        raise UserError(f"{prefix}.bin does not exist; run the preparation stage first")
    return sentences


def fitting(sentences: Any, max_length: int) -> np.ndarray:
    """The indices of the sentences that a model has room for."""
    indices = np.flatnonzero(sentences.sizes <= max_length)
    if len(indices) < len(sentences):
        logger.warning(
            "dropped %d sentences of more than %d tokens", len(sentences) - len(indices), max_length
        )
    return indices


def pad_batch(sentences: Sequence[Tensor], dictionary: Dictionary) -> Tensor:
    """[batch, time], padded on the right."""
    return data_utils.collate_tokens(list(sentences), dictionary.pad(), left_pad=False)


class Joined(ConcatDataset):
    """One set of sentences after another. fairseq's own class gathers `sizes` anew at each use."""

    def __init__(self, *parts: Any) -> None:
        super().__init__(parts)
        self.sizes = np.concatenate([part.sizes for part in parts])


class PairDataset(FairseqDataset):
    """Rows of (source, target) indices. A source of NOISED stands for a noisy copy of the target.

    With `unpaired` (indices into `sources`), each row also carries a sentence for the unsupervised losses.
    """

    NOISED = -1

    def __init__(
        self,
        sources: Any,
        targets: Any,
        rows: np.ndarray,
        dictionary: Dictionary,
        *,
        noiser: Noiser | None = None,
        unpaired: np.ndarray | None = None,
        seed: int = 1,
        fixed_noise: bool = False,
    ) -> None:
        self._sources, self._targets, self.rows, self._dictionary = sources, targets, rows, dictionary
        self._noiser, self._seed, self._fixed_noise, self._epoch = noiser, seed, fixed_noise, 0
        source_sizes = np.where(rows[:, 0] == self.NOISED, 0, sources.sizes[rows[:, 0]])
        self._order_by = np.maximum(source_sizes, targets.sizes[rows[:, 1]]).astype(np.int64)
        self.sizes, self.unpaired = self._order_by, None
        if unpaired is not None:
            # Short goes with short, so that neither half of a batch is mostly padding.
            self.unpaired = np.empty_like(unpaired)
            by_length = unpaired[np.argsort(sources.sizes[unpaired], kind="stable")]
            self.unpaired[self.ordered_indices()] = by_length
            self.sizes = np.maximum(self.sizes, sources.sizes[self.unpaired])

    def __len__(self) -> int:
        return len(self.rows)

    def __getitem__(self, index: int) -> dict[str, Any]:
        source_index, target_index = map(int, self.rows[index])
        target = self._targets[target_index]
        if source_index == self.NOISED:
            assert self._noiser is not None
            rng = np.random.default_rng([self._seed, self._epoch, index])
            source, target = map(torch.from_numpy, self._noiser.pair(target.numpy(), rng))
        else:
            source = self._sources[source_index]
        item = {"id": index, "source": source, "target": target}
        if self.unpaired is not None:
            item["unpaired"] = self._sources[int(self.unpaired[index])]
        return item

    def collater(self, samples: list[dict[str, Any]]) -> dict[str, Any]:
        pad, eos = self._dictionary.pad(), self._dictionary.eos()
        batch: dict[str, Any] = language_pair_dataset.collate(samples, pad, eos, left_pad_source=False)
        if samples and self.unpaired is not None:
            batch["unpaired"] = pad_batch([sample["unpaired"] for sample in samples], self._dictionary)
        return batch

    def set_epoch(self, epoch: int) -> None:
        self._epoch = 0 if self._fixed_noise else epoch

    def ordered_indices(self) -> np.ndarray:
        shuffled = np.random.default_rng(self._seed).permutation(len(self))
        return shuffled[np.argsort(self._order_by[shuffled], kind="stable")]

    def num_tokens(self, index: int) -> int:
        return int(self.sizes[index])

    def num_tokens_vec(self, indices: np.ndarray) -> np.ndarray:
        return self.sizes[indices]

    def size(self, index: int) -> tuple[int, int]:
        return self.num_tokens(index), self.num_tokens(index)

    def filter_indices_by_size(self, indices: np.ndarray, max_sizes: Any) -> tuple[np.ndarray, list[int]]:
        too_long = self.sizes[indices] > np.min(max_sizes)
        return indices[~too_long], indices[too_long].tolist()


def noised_rows(targets: np.ndarray) -> np.ndarray:
    """Rows of a `PairDataset` whose source is a noised copy of the target."""
    return np.stack([np.full_like(targets, PairDataset.NOISED), targets], axis=1)


def cycled(items: np.ndarray, size: int, rng: np.random.Generator) -> np.ndarray:
    """`size` of `items` in random order; none comes again before all have come."""
    return items[np.resize(rng.permutation(len(items)), size)]
