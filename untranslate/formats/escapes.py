"""Changes to a string that the file spells with escapes. What does not change keeps its spelling."""

from collections.abc import Callable, Iterator, Sequence

from untranslate.text.passages import Change, Span, changes_between


def narrowed(value: str, changes: Sequence[Change]) -> Iterator[Change]:
    """The same changes, less the words that they would write again."""
    for start, end, new in sorted(changes):
        yield from (part.shifted(start) for part in changes_between(value[start:end], new))


def respelt(
    value: str, spans: Sequence[Span], changes: Sequence[Change], escape: Callable[[str], str]
) -> list[Change]:
    """`spans` says where the file spells each character of `value`. What lies between them stays."""
    splices = []
    for start, end, new in narrowed(value, changes):
        if start == end:
            place = spans[start - 1][1] if start else spans[0][0]
            splices.append(Change(place, place, escape(new)))
        splices += [Change(*spans[at], escape(new) if at == start else "") for at in range(start, end)]
    return splices
