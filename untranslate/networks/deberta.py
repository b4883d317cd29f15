"""DeBERTa-v3 as a classifier of edits."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from untranslate.networks.layers import Norm, by_head, mixed, runs
from untranslate.networks.linear import Linear
from untranslate.networks.weights import Weights, restore

# What a subword is: context, part of the new words, or part of the old ones.
CONTEXT, NEW, OLD = ROLES = range(3)
_EPSILON = 1e-7


class Marked(NamedTuple):
    subwords: list[int]
    roles: list[int]


class _Layer:
    def __init__(self, weights: Weights, name: str, distances: np.ndarray, heads: int) -> None:
        parts = (f"{name}.attention.self.{part}_proj" for part in ("query", "key", "value"))
        self._project, self._heads = Linear.load(weights, *parts), heads
        self._combine = Linear.load(weights, f"{name}.attention.output.dense")
        self._norm = Norm(weights, f"{name}.attention.output.LayerNorm", _EPSILON)
        self._widen = Linear.load(weights, f"{name}.intermediate.dense", gelu=True)
        self._narrow = Linear.load(weights, f"{name}.output.dense")
        self._last_norm = Norm(weights, f"{name}.output.LayerNorm", _EPSILON)
        # (2, heads, width / heads, distances): each distance as a query and as a key
        self._distances = by_head(self._project(distances), 3, heads)[:2].transpose(0, 1, 3, 2).copy()

    def __call__(self, rows: np.ndarray, places: list[slice], offsets: np.ndarray) -> np.ndarray:
        projected, attended = by_head(self._project(rows), 3, self._heads), []
        for place in places:
            queries, keys, values = projected[:, :, place]
            token = np.arange(queries.shape[1])
            distance = offsets[: len(token), : len(token)]  # (queries, keys)
            scores = queries @ keys.transpose(0, 2, 1)
            scores += (queries @ self._distances[1])[:, token[:, None], distance]
            scores += (keys @ self._distances[0])[:, token[None, :], distance]
            attended.append(mixed(scores * (3 * queries.shape[2]) ** -0.5, values))
        rows = self._norm(rows + self._combine(np.concatenate(attended)))
        return self._last_norm(rows + self._narrow(self._widen(rows)))


class Deberta:
    def __init__(self, weights: Weights, heads: int) -> None:
        distances = restore(weights, "encoder.rel_embeddings.weight")
        distances = Norm(weights, "encoder.LayerNorm", _EPSILON)(distances)
        depth = sum(name.endswith(".intermediate.dense.bias") for name in weights)
        self._layers = [_Layer(weights, f"encoder.layer.{n}", distances, heads) for n in range(depth)]
        self._tables = {name: value for name, value in weights.items() if ".layer." not in name}
        self._reach = len(distances) // 2

    def classify(self, edits: Sequence[Marked]) -> list[np.ndarray]:
        """The logits of each edit's grades."""
        tables, places = self._tables, runs(len(edit.subwords) for edit in edits)
        subwords, roles = (np.concatenate(column) for column in zip(*edits, strict=True))
        rows = restore(tables, "embeddings.word_embeddings.weight", subwords) + tables["roles"][roles]
        rows = Norm(tables, "embeddings.LayerNorm", _EPSILON)(rows)
        token = np.arange(max(len(edit.subwords) for edit in edits))
        offsets = np.clip(token[:, None] - token + self._reach, 0, 2 * self._reach - 1)
        for layer in self._layers:
            rows = layer(rows, places, offsets)
        pooled = (
            np.concatenate([rows[p][0], *(rows[p][roles[p] == role].mean(axis=0) for role in (NEW, OLD))])
            for p in places
        )
        return [tables["head.weight"] @ summary + tables["head.bias"] for summary in pooled]
