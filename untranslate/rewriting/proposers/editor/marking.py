"""An edit as the check reads it: the new words in their context, and then the old ones."""

from tokenizers import Tokenizer

from untranslate.networks.deberta import CONTEXT, NEW, OLD, Marked
from untranslate.text.passages import Span, changes_between

# Subwords on either side. The old words need little: the new ones bring the same context.
_REACH = {NEW: 15, OLD: 4}


def marked(tokenizer: Tokenizer, before: str, after: str) -> Marked:
    """As for entailment, the edited sentence is the premise: a dropped word then does not follow from it."""
    old: list[Span] = []
    new: list[Span] = []
    shift = 0
    for start, end, words in changes_between(before, after):
        old.append((start, end))
        new.append((start + shift, start + shift + len(words)))
        shift += len(words) - (end - start)
    opening, closing = (tokenizer.token_to_id(symbol) for symbol in ("[CLS]", "[SEP]"))
    assert opening is not None and closing is not None
    subwords, roles = [opening], [CONTEXT]
    for text, spans, role in ((after, new, NEW), (before, old, OLD)):
        encoded = tokenizer.encode(text, add_special_tokens=False)
        ids = [*encoded.ids, closing]
        changed = {index for span in spans for index in _subwords_at(encoded.offsets, span)} or {0}
        near = range(max(min(changed) - _REACH[role], 0), min(max(changed) + _REACH[role] + 1, len(ids) - 1))
        for index in (*near, len(ids) - 1):
            subwords.append(ids[index])
            roles.append(role if index in changed else CONTEXT)
    return Marked(subwords, roles)


def _subwords_at(offsets: list[Span], span: Span) -> list[int]:
    """Where a side has no words of its own, the two on either side of the gap stand for them."""
    start, end = span
    inside = [index for index, (a, b) in enumerate(offsets) if a < end and start < b and start < end]
    following = sum(b <= start for _, b in offsets)
    return inside or [max(following - 1, 0), following]
