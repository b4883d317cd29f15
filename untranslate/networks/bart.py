"""BART, with a decoder that can go on from any prefix by any number of subwords at once."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, replace
from functools import partial
from typing import Any

import numpy as np

from untranslate.networks.layers import Norm, by_head, mixed, runs
from untranslate.networks.linear import Linear
from untranslate.networks.weights import Weights, quantise, restore

_FIRST_POSITION, _EPSILON = 2, 1e-5


@dataclass(frozen=True)
class State:
    """One sentence, read by the encoder and partly written by the decoder."""

    choices: np.ndarray  # (choices,): the subwords that may be written, in the order of their scores
    copyable: np.ndarray  # (choices - writable, width): the embeddings of the sentence's own
    source: list[np.ndarray]  # keys and values for each layer: (2, heads, source, width / heads)
    written: list[np.ndarray]  # likewise: (2, heads, written, width / heads)

    def cut(self, length: int) -> "State":
        return replace(self, written=[layer[:, :, :length] for layer in self.written])


class _Layer:
    def __init__(self, weights: Weights, name: str) -> None:
        self.project = Linear.load(weights, *(f"{name}.self_attn.{part}_proj" for part in "qkv"))
        self.combine = Linear.load(weights, f"{name}.self_attn.out_proj")
        self.norm = Norm(weights, f"{name}.self_attn_layer_norm", _EPSILON)
        self._widen = Linear.load(weights, f"{name}.fc1", gelu=True)
        self._narrow = Linear.load(weights, f"{name}.fc2")
        self._last_norm = Norm(weights, f"{name}.final_layer_norm", _EPSILON)
        if name.startswith("decoder"):
            self.ask_source = Linear.load(weights, f"{name}.encoder_attn.q_proj")
            self.project_source = Linear.load(weights, *(f"{name}.encoder_attn.{p}_proj" for p in "kv"))
            self.combine_source = Linear.load(weights, f"{name}.encoder_attn.out_proj")
            self.source_norm = Norm(weights, f"{name}.encoder_attn_layer_norm", _EPSILON)

    def feed_forward(self, rows: np.ndarray) -> np.ndarray:
        return self._last_norm(rows + self._narrow(self._widen(rows)))


class Bart:
    def __init__(self, weights: Weights, heads: int, each: Callable[..., Iterable[Any]] = map) -> None:
        """`each` stands for `map`, so that the caller's threads can build the layers."""
        names = {name.removesuffix(".fc1.bias") for name in weights if name.endswith(".fc1.bias")}
        ordered = sorted(names, key=lambda name: int(name.rpartition(".")[2]))
        layers = dict(zip(ordered, each(partial(_Layer, weights), ordered), strict=True))
        self._encoder = [layers[name] for name in ordered if name.startswith("encoder")]
        self._decoder = [layers[name] for name in ordered if name.startswith("decoder")]
        self._heads, self._writable = heads, weights["writable"]
        self._tables = {name: value for name, value in weights.items() if ".layers." not in name}
        self._output = Linear(*quantise("all", restore(weights, "shared.weight", self._writable)).values())

    def read(self, sentences: Sequence[Sequence[int]]) -> list[State]:
        rows, places = self._embed("encoder", sentences, [0] * len(sentences)), runs(map(len, sentences))
        for layer in self._encoder:
            projected = by_head(layer.project(rows), 3, self._heads)
            attended = [_attend(projected[0, :, place], projected[1:, :, place]) for place in places]
            rows = layer.feed_forward(layer.norm(rows + layer.combine(np.concatenate(attended))))
        keyed = [by_head(layer.project_source(rows), 2, self._heads) for layer in self._decoder]
        states = []
        for sentence, place in zip(sentences, places, strict=True):
            own, source = np.setdiff1d(sentence, self._writable), [layer[:, :, place] for layer in keyed]
            copyable = restore(self._tables, "shared.weight", own)
            states.append(State(np.concatenate([self._writable, own]), copyable, source, source).cut(0))
        return states

    def write(self, requests: Sequence[tuple[State, Sequence[int]]]) -> list[tuple[State, np.ndarray]]:
        """Each state after its subwords, and the log probabilities (subwords, choices) of the next."""
        states, subwords = [state for state, _ in requests], [fed for _, fed in requests]
        rows = self._embed("decoder", subwords, [state.written[0].shape[2] for state in states])
        places = runs(map(len, subwords))
        written: list[list[np.ndarray]] = [[] for _ in requests]
        for depth, layer in enumerate(self._decoder):
            projected, attended = by_head(layer.project(rows), 3, self._heads), []
            for state, place, grown in zip(states, places, written, strict=True):
                grown.append(np.concatenate([state.written[depth], projected[1:, :, place]], axis=2))
                attended.append(_attend(projected[0, :, place], grown[-1], causal=True))
            rows = layer.norm(rows + layer.combine(np.concatenate(attended)))
            (queries,) = by_head(layer.ask_source(rows), 1, self._heads)
            attended = [_attend(queries[:, p], s.source[depth]) for s, p in zip(states, places, strict=True)]
            rows = layer.feed_forward(
                layer.source_norm(rows + layer.combine_source(np.concatenate(attended)))
            )
        writing, results = self._output(rows), []
        for state, place, grown in zip(states, places, written, strict=True):
            scores = np.concatenate([writing[place], rows[place] @ state.copyable.T], axis=1)
            scores -= scores.max(axis=1, keepdims=True)
            scores -= np.log(np.exp(scores).sum(axis=1, keepdims=True))
            results.append((replace(state, written=grown), scores))
        return results

    def _embed(self, side: str, sequences: Sequence[Sequence[int]], starts: Sequence[int]) -> np.ndarray:
        positions = np.concatenate([np.arange(len(s)) + n for s, n in zip(sequences, starts, strict=True)])
        rows = restore(self._tables, "shared.weight", np.concatenate(sequences))
        rows += restore(self._tables, f"{side}.embed_positions.weight", positions + _FIRST_POSITION)
        return Norm(self._tables, f"{side}.layernorm_embedding", _EPSILON)(rows)


def _attend(queries: np.ndarray, keys_and_values: np.ndarray, *, causal: bool = False) -> np.ndarray:
    keys, values = keys_and_values
    scores = queries @ keys.transpose(0, 2, 1) * queries.shape[2] ** -0.5  # (heads, queries, keys)
    _, new, seen = scores.shape
    if causal and new > 1:
        scores += np.triu(np.full((new, seen), -np.inf, np.float32), seen - new + 1)
    return mixed(scores, values)
