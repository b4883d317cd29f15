"""Runs verified pairs backwards over real originals, to make sentence pairs that differ in style alone."""

from collections.abc import Iterator, Sequence

import numpy as np

from untranslate.recipes.phrases.piles import Corpus
from untranslate.text.edits import Edit, edited_words, find_edits
from untranslate.text.phrase_pairs import START, PhrasePair, PhraseTable

Example = tuple[list[str], list[str]]  # source and target

_PILES = "original", "mono"  # Unlabelled text only makes up what the originals lack.
_LONGEST = 40  # words; a short sentence teaches an edit as well as a long one, for less
_FEWEST, _MOST = 40, 400  # examples of a pair, which otherwise follow its places in the translations
_NEAR_MISSES = 0.25  # for each example of a pair: sentences that hold its phrase where it does not fit


def synthesise(corpus: Corpus, pairs: Sequence[PhrasePair], copies: int, seed: int) -> list[Example]:
    """Training examples, made by running each pair backwards over originals."""
    rng, table = np.random.default_rng(seed), PhraseTable(pairs)
    swaps: dict[tuple[int, int], list[Edit]] = {}  # by the bounds of the sentence
    for pair in pairs:
        translated, original = pair.phrases
        wanted = int(np.clip(len(corpus.places(translated, original, "translated")), _FEWEST, _MOST))
        places = np.concatenate(
            [rng.permutation(corpus.places(original, translated, pile)) for pile in _PILES]
        )
        missing = wanted
        for position, bounds in _short_sentences(corpus, places):
            start = position - bounds[0]
            swap, earlier = Edit(start, start + len(original), translated), swaps.setdefault(bounds, [])
            if all(swap.end < other.start or other.end < swap.start for other in earlier):
                earlier.append(swap)
                missing -= 1
            if not missing:
                break
        misses = np.setdiff1d(
            corpus.find(translated, "original"), corpus.places(translated, original, "original")
        )
        for _, bounds in _short_sentences(corpus, rng.permutation(misses)[: round(wanted * _NEAR_MISSES)]):
            swaps.setdefault(bounds, [])
    for position in rng.permutation(corpus.find((START,), "original")[1::2])[:copies]:
        swaps.setdefault(corpus.sentence_around(position), [])

    examples = []
    for (start, end), edits in swaps.items():
        words = list(corpus.phrase_at(start, end - start))
        source, target = edited_words(words, edits)[1:], words[1:]
        examples.append((source, _consistent(source, target, table)))
    return [examples[index] for index in rng.permutation(len(examples))]


def _short_sentences(corpus: Corpus, positions: np.ndarray) -> Iterator[tuple[int, tuple[int, int]]]:
    for position in positions:
        start, end = corpus.sentence_around(position)
        if end - start <= _LONGEST:
            yield int(position), (start, end)


def _consistent(source: list[str], target: list[str], table: PhraseTable) -> list[str]:
    """Originals use translated phrases too. Left in the targets, these would teach the model to copy."""
    edits = find_edits(source, target)
    for match in table.matches(source):
        if all(new.end < old.start or old.end < new.start for new in match for old in edits):
            edits += match
    return edited_words(source, edits)
