"""Feeds a stream of units to the engine, a few hundred passages at a time."""

from collections.abc import Callable, Iterable, Iterator
from itertools import islice
from typing import TypeVar

from untranslate.formats.units import Unit
from untranslate.rewriting.engine import Engine
from untranslate.rewriting.proposals import Outcome
from untranslate.text.passages import Passage

# Enough for batches of like length, and few enough for a slow model to show progress.
_CHUNK_ITEMS, _CHUNK_CHARACTERS = 400, 60_000
_Item = TypeVar("_Item")


def decide(
    engine: Engine, units: Iterable[Unit], progress: Callable[[int], object] = int
) -> Iterator[tuple[Unit, list[Outcome]]]:
    """Each unit with an outcome for each of its passages. `progress` is told how many characters are done."""
    for chunk in chunks(units, lambda unit: characters(unit.passages)):
        outcomes: list[Outcome] = []
        every = (passage for unit in chunk for passage in unit.passages)
        for passages in chunks(every, lambda passage: len(passage.text)):
            outcomes += engine.edit(passages)
            progress(characters(passages))
        remaining = iter(outcomes)
        for unit in chunk:
            yield unit, list(islice(remaining, len(unit.passages)))


def characters(passages: Iterable[Passage]) -> int:
    """The measure of progress."""
    return sum(len(passage.text) for passage in passages)


def chunks(items: Iterable[_Item], size_of: Callable[[_Item], int]) -> Iterator[list[_Item]]:
    """Lists of at most a few hundred items, and fewer of long ones."""
    chunk, size = [], 0
    for item in items:
        chunk.append(item)
        size += size_of(item)
        if len(chunk) == _CHUNK_ITEMS or size >= _CHUNK_CHARACTERS:
            yield chunk
            chunk, size = [], 0
    if chunk:
        yield chunk
