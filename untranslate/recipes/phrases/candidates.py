"""Finds two phrases that fill the same contexts, one leaning to translations and the other to originals."""

from typing import NamedTuple

import numpy as np
from scipy import sparse

from untranslate.meaning import facts
from untranslate.meaning.links import same_links
from untranslate.recipes.phrases.piles import Corpus, hash_rows, look_up, split_anchors
from untranslate.text.phrase_pairs import START, Phrase

_LONGEST = 5
# A context that takes almost anything, such as "of the _ of the", says little about its fillers.
_MOST_FILLERS = 40
_MIN_SHARED_CONTEXTS = 3
_NEAREST, _RIVALS = 12, 3


class Candidate(NamedTuple):
    translated: Phrase
    original: Phrase
    frequency: int  # of `translated` in the translations
    lean: float  # by how much its log odds of translated over original exceed those of `original`
    similarity: float


class _Phrases(NamedTuple):
    """The phrases of one length that are frequent enough to learn from."""

    hashes: np.ndarray  # [phrases], sorted
    words: list[Phrase]
    counts: np.ndarray  # [phrases, 2]: in the originals and in the translations


def mine_candidates(corpus: Corpus, language: str, *, min_count: int, min_lean: float) -> list[Candidate]:
    """Pairs of phrases that fill the same gaps, of which one leans further to the translations."""
    tables = {n: _frequent_phrases(corpus, n, language, min_count) for n in range(1, _LONGEST + 1)}
    phrases = [phrase for table in tables.values() for phrase in table.words]
    counts = np.concatenate([table.counts for table in tables.values()])  # [phrases, 2]
    sizes = np.array(
        [corpus.piles[pile].stop - corpus.piles[pile].start for pile in ("original", "translated")]
    )
    rates = np.log((counts + 2) / sizes)
    leanings = rates[:, 1] - rates[:, 0]  # [phrases]

    fillers = _fillers(corpus, tables)  # [contexts, phrases]
    weighted = sparse.diags(1 / (np.diff(fillers.indptr) - 1)) @ fillers
    totals = np.asarray(fillers.sum(0)).ravel()
    sources = np.flatnonzero((leanings > 0) & (counts[:, 1] >= min_count))
    by_phrase = fillers.T.tocsr()[sources]
    shared, weights = by_phrase @ fillers, by_phrase @ weighted  # [sources, phrases]
    shared.sort_indices()  # Both have the same entries, and so then in the same order.
    weights.sort_indices()

    candidates = []
    for row, source in enumerate(sources):
        entries = slice(*shared.indptr[row : row + 2])
        targets = shared.indices[entries]
        similarity = weights.data[entries] / np.sqrt(totals[source] * totals[targets])
        lean = leanings[source] - leanings[targets]
        usable = np.flatnonzero(
            (shared.data[entries] >= _MIN_SHARED_CONTEXTS)
            & (lean >= min_lean)
            & (counts[targets, 0] >= min_count / 2)
        )
        ranked = usable[np.argsort(-similarity[usable], kind="stable")[:_NEAREST]]
        swaps = [index for index in ranked if _is_swap(phrases[source], phrases[targets[index]])]
        candidates += [
            Candidate(
                phrases[source],
                phrases[targets[i]],
                int(counts[source, 1]),
                float(lean[i]),
                float(similarity[i]),
            )
            for i in swaps[:_RIVALS]
        ]
    return [candidate for candidate in candidates if same_links(*candidate[:2], language)]


def _is_swap(translated: Phrase, original: Phrase) -> bool:
    """Entailment models hardly notice a word too many, so other ways of differing are ruled out here."""
    if (translated[0] == START) != (original[0] == START):
        return False
    _, old, new, _ = split_anchors(translated, original)
    if old == (",", *new, ","):
        return bool(new) and "," not in new
    if "," in old + new:
        return False
    if len(old) == len(new) == 1 and (old[0].startswith(new[0]) or new[0].startswith(old[0])):
        return False  # Mostly another number, tense or degree.
    moves = sorted(old) == sorted(new)
    shortens = not new and len(old) <= 2
    return moves or shortens or not (set(old) <= set(new) or set(new) <= set(old))


def _frequent_phrases(corpus: Corpus, length: int, language: str, min_count: int) -> _Phrases:
    piles = [corpus.hashes(length, corpus.piles[name]) for name in ("original", "translated")]
    hashes, first, inverse, total = np.unique(
        np.concatenate(piles), return_index=True, return_inverse=True, return_counts=True
    )
    in_originals = np.bincount(inverse[: len(piles[0])], minlength=len(hashes))
    start = corpus.piles["original"].start  # The translations follow the originals.
    frequent = {
        int(i): corpus.phrase_at(start + first[i], length) for i in np.flatnonzero(total >= min_count)
    }
    kept = [index for index, phrase in frequent.items() if _may_change(phrase, language)]
    counts = np.stack([in_originals, total - in_originals], axis=1)
    return _Phrases(hashes[kept], [frequent[index] for index in kept], counts[kept])


def _may_change(phrase: Phrase, language: str) -> bool:
    words = phrase[1:] if phrase[0] == START else phrase
    return bool(words) and all(
        (word == "," or word.replace("-", "").isalpha())
        and not (facts.is_name(word) or facts.is_number(word, language) or facts.is_negation(word, language))
        for word in words
    )


def _fillers(corpus: Corpus, tables: dict[int, _Phrases]) -> sparse.csr_matrix:
    """[contexts, phrases]: 1 where a phrase stands between two words on its left and two on its right."""
    contexts, columns, offset = [], [], 0
    for length, table in tables.items():
        indices = look_up(table.hashes, corpus.hashes(length))  # [positions]
        positions = np.flatnonzero(indices >= 0)
        around = np.stack([corpus.ids[positions + step] for step in (-2, -1, length, length + 1)])
        around[:2, corpus.ids[positions] == 0] = 0  # A sentence's start has no left context.
        contexts.append(hash_rows(around.T))
        columns.append((indices[positions] + offset).astype(np.int32))
        offset += len(table.words)
    rows = np.unique(np.concatenate(contexts), return_inverse=True)[1]
    matrix = sparse.csr_matrix(
        (np.ones(len(rows), dtype=bool), (rows, np.concatenate(columns))),
        shape=(rows.max(initial=0) + 1, offset),
    )
    sizes = np.diff(matrix.indptr)
    return matrix[(sizes > 1) & (sizes <= _MOST_FILLERS)].astype(np.float32)
