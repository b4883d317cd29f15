"""Finds the swaps that a teacher insists on. A borrowed check would refuse many of them."""

from collections import Counter
from collections.abc import Sequence

from untranslate.recipes.editor.examples import Example
from untranslate.rewriting.proposers.editor.check import Swap, plain_words, swaps_between
from untranslate.text.passages import apply_changes


def taught_swaps(examples: Sequence[Example]) -> set[Swap]:
    """Those made in most sentences that have their old words. A lost comma is seldom one."""
    made = Counter(
        swap for text, changes, _ in examples for swap in swaps_between(text, apply_changes(text, changes))
    )
    wanted = {old for old, _ in made if old}
    lengths = {old.count(" ") + 1 for old in wanted}
    seen: Counter[str] = Counter()
    for example in examples:
        words = plain_words(example.text)
        seen.update(wanted & {" ".join(words[at : at + n]) for n in lengths for at in range(len(words))})
    return {swap for swap, count in made.items() if swap[0] and 2 * count > seen[swap[0]]}
