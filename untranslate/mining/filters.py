"""Which matches become training pairs."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from untranslate.mining.margins import best_matches
from untranslate.mining.settings import MiningSettings
from untranslate.mining.vectors import SentenceVectors

# The paper's [1], its [2], and the form that its code uses.
FILTERS: dict[str, Callable[[np.ndarray, np.ndarray], np.ndarray]] = {
    "mutual": lambda top_ranked, over_threshold: top_ranked,
    "mutual_or_threshold": np.logical_or,
    "mutual_and_threshold": np.logical_and,
}


class Pairs(NamedTuple):
    """Accepted pairs, the highest margin first. All are [pairs]."""

    translated: np.ndarray
    original: np.ndarray
    margin: np.ndarray  # under the encoder's representation
    top_ranked: np.ndarray  # each is the other's best under both representations


def mine_pairs(
    translated: SentenceVectors, original: SentenceVectors, settings: MiningSettings, *, gpu: bool = False
) -> Pairs:
    """The pairs that the filter accepts. With `gpu`, FAISS searches there if it can."""
    by_embeddings = best_matches(translated.embeddings, original.embeddings, settings.neighbours, gpu=gpu)
    by_states = best_matches(translated.states, original.states, settings.neighbours, gpu=gpu)
    top_ranked = by_embeddings.mutual & by_states.mutual & (by_embeddings.partner == by_states.partner)
    accepted = np.flatnonzero(FILTERS[settings.filter](top_ranked, by_states.margin > settings.threshold))
    accepted = accepted[np.argsort(-by_states.margin[accepted], kind="stable")][: settings.max_pairs or None]
    return Pairs(accepted, by_states.partner[accepted], by_states.margin[accepted], top_ranked[accepted])
