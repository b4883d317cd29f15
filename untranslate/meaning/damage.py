"""Signs, needing no model, that a rewrite has broken a sentence."""

from collections.abc import Sequence

_LONGEST_LOOP = 8
_SHORTEST_RATIO, _LONGEST_RATIO = 0.7, 1.5
_LENGTH_SLACK = 3  # Words. In a short sentence one phrase is a large share.


def count_repeats(words: Sequence[str]) -> int:
    """How often a word or a phrase directly follows itself."""
    repeats = 0
    for size in range(1, min(_LONGEST_LOOP, len(words) // 2) + 1):
        run = 0
        for earlier, later in zip(words, words[size:], strict=False):
            run = run + 1 if earlier == later else 0
            repeats += run >= size
    return repeats


def has_new_loop(source: Sequence[str], output: Sequence[str]) -> bool:
    return count_repeats(output) > count_repeats(source)


def length_is_off(source: Sequence[str], output: Sequence[str]) -> bool:
    if not output:
        return bool(source)
    within_ratio = _SHORTEST_RATIO * len(source) <= len(output) <= _LONGEST_RATIO * len(source)
    return not within_ratio and abs(len(output) - len(source)) > _LENGTH_SLACK
