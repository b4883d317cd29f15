"""Graded edits that cost no labelling. The check practises on them before it sees real proposals."""

import random
from collections.abc import Iterable, Iterator

from untranslate.recipes.editor.examples import Example
from untranslate.rewriting.proposers.editor.check import Grade
from untranslate.text.passages import apply_changes, word_spans

_SHORTEST_CONTENT_WORD, _MOST_DROPPED = 5, 4


def practice_edits(edited: Iterable[Example], chance: random.Random) -> Iterator[tuple[str, str, Grade]]:
    """For each sentence: an edit of it (better), that edit undone (worse), or a word lost (harmful)."""
    for text, changes, _ in edited:
        if not changes:
            continue
        change, kind = chance.choice(changes), chance.random()
        after = apply_changes(text, [change])
        if kind < 0.4:
            yield text, after, Grade.BETTER
        elif kind < 0.75:
            yield after, text, Grade.WORSE
        elif damaged := _with_words_lost(after, change.start + len(change.new), chance):
            yield chance.choice([text, after]), damaged, Grade.HARMFUL


def _with_words_lost(text: str, place: int, chance: random.Random) -> str | None:
    lost = [(place + a, place + b) for a, b in word_spans(text[place:])[: chance.randint(1, _MOST_DROPPED)]]
    if not any(end - start >= _SHORTEST_CONTENT_WORD for start, end in lost):
        return None
    return text[:place] + text[lost[-1][1] :]
