"""BERTScore F1 (Zhang et al. 2020), unrescaled and without IDF.

It gives the figures of the bert-score package, which the tests check, but encodes no unchanged
sentence, holds a bounded cache and accepts empty lines.
"""

from collections import OrderedDict
from collections.abc import Sequence
from pathlib import Path

import numpy as np
import torch
import torch.nn.functional as F
from torch import Tensor

from untranslate.pretrained import load_pretrained, padded_batches

# The layers that bert-score tuned. Any other model is read at its last.
_LAYERS = {
    "roberta-base": 10,
    "roberta-large": 17,
    "distilroberta-base": 5,
    "xlm-roberta-base": 9,
    "xlm-roberta-large": 17,
    "bert-base-uncased": 9,
    "bert-large-uncased": 18,
    "bert-base-multilingual-cased": 9,
    "bert-base-chinese": 8,
    "bert-base-turkish-cased": 10,
    "distilbert-base-uncased": 5,
    "distilbert-base-multilingual-cased": 5,
    "roberta-large-mnli": 19,
    "scibert_scivocab_uncased": 8,
}
_CACHED_TOKENS = 150_000
_PAIRS_AT_ONCE = 512
_FLOOR_SENTENCES = 200


class BertScorer:
    def __init__(self, name: str, device: str = "auto") -> None:
        layer = _LAYERS.get(Path(name).name)
        depth = {"num_hidden_layers": layer} if layer else {}
        self._tokenizer, self._model = load_pretrained(name, "AutoModel", device, prefix_space=True, **depth)
        self.signature = f"{Path(name).name}_L{self._model.config.num_hidden_layers}"
        self.is_tuned = layer is not None
        self._cache: OrderedDict[str, Tensor] = OrderedDict()
        self._cached_tokens = 0

    def to(self, device: torch.device) -> None:
        self._model.to(device)

    def f1(self, sources: Sequence[str], outputs: Sequence[str]) -> np.ndarray:
        """One score for each pair. A copy scores 1, and a pair with one empty side 0."""
        pairs = [(source.strip(), output.strip()) for source, output in zip(sources, outputs, strict=True)]
        scores = np.array([float(source == output) for source, output in pairs])
        open_rows = [
            row for row, (source, output) in enumerate(pairs) if source and output and source != output
        ]
        for start in range(0, len(open_rows), _PAIRS_AT_ONCE):
            rows = open_rows[start : start + _PAIRS_AT_ONCE]
            vectors = self._vectors([text for row in rows for text in pairs[row]])
            scores[rows] = [_f1(vectors[pairs[row][0]], vectors[pairs[row][1]]) for row in rows]
        return scores

    def floor(self, sentences: Sequence[str]) -> float:
        """The mean score of unrelated sentences: each against a distant one. NaN if there are too few."""
        distinct = list(dict.fromkeys(filter(None, map(str.strip, sentences))))
        if len(distinct) < 2:
            return float("nan")
        sample = distinct[:: max(1, len(distinct) // _FLOOR_SENTENCES)]
        half = len(sample) // 2
        return float(self.f1(sample, sample[half:] + sample[:half]).mean())

    @torch.no_grad()
    def _vectors(self, texts: list[str]) -> dict[str, Tensor]:
        """Unit vectors [tokens, width] for each text, its start and end symbols included."""
        new = [text for text in dict.fromkeys(texts) if text not in self._cache]
        for rows, batch in padded_batches(self._tokenizer, self._model, new):
            states = F.normalize(self._model(**batch).last_hidden_state.float(), dim=-1).cpu()
            for row, vectors, mask in zip(rows, states, batch["attention_mask"].bool().cpu(), strict=True):
                self._cache[new[row]] = vectors[mask]
                self._cached_tokens += int(mask.sum())
        found = {text: self._cache[text] for text in texts}
        for text in found:
            self._cache.move_to_end(text)
        while self._cached_tokens > _CACHED_TOKENS:
            self._cached_tokens -= len(self._cache.popitem(last=False)[1])
        return found


def _f1(source: Tensor, output: Tensor) -> float:
    if min(len(source), len(output)) <= 2:
        return 0.0
    cosines = source @ output.T  # [source tokens, output tokens]
    # The start and end symbols may be matched, but are not themselves scored.
    recall, precision = cosines[1:-1].amax(1).mean(), cosines[:, 1:-1].amax(0).mean()
    return float(2 * precision * recall / (precision + recall))
