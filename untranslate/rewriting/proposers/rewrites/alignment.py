"""Splits the difference between a text and its rewrite into proposals that can each stand alone."""

from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from difflib import SequenceMatcher
from itertools import combinations, pairwise

from untranslate.meaning.claims.rules import doubts
from untranslate.meaning.claims.word_lists import WordLists
from untranslate.rewriting.proposals import Proposal
from untranslate.text.passages import Change, Span, word_spans
from untranslate.text.tokens import HIDDEN, model_view, plain_typography

DOUBTS = "doubts"  # A proposal's evidence: how many there are about the rewrite of its whole sentence.

_FREE_BELOW = 0.5  # The share of a sentence's words that stay in place.
_NEAR = 1  # Changes with no more words between them are one.
_LONGEST_TITLE = 4  # The dot of "Mrs." is a matter of spelling.
_SENTENCE_MARKS = frozenset(".;:?!")


@dataclass(frozen=True)
class _Hunk:
    """One stretch that differs. `first` and `last` bound its tokens in the old text."""

    change: Change
    first: int
    last: int
    gone: list[str]
    come: list[str]
    is_trifle: bool  # markup or spelling, on which no other change depends
    changes_structure: bool
    joins_sentences: bool


def proposals_between(text: str, sentences: Sequence[Span], rewrite: str, lists: WordLists) -> list[Proposal]:
    """`rewrite` stands for the neighbouring `sentences` of `text`. Spaces and styles of quotes do not count.

    Changes that may need each other, such as the two ends of a move, make one proposal, and so does all of a
    sentence that was rewritten freely.
    """
    if not sentences:
        return []
    start, end = sentences[0][0], sentences[-1][1]
    tokens = [(a + start, b + start) for a, b in word_spans(text[start:end])]
    hunks = list(_hunks(text, tokens, rewrite, lists))
    proposals = []
    for sentence, own in _by_sentence(hunks, sentences):
        size = sum(sentence[0] <= a < sentence[1] for a, _ in tokens)
        groups = _groups(own, size, lists)
        whole = Proposal(sentence, tuple(hunk.change for hunk in own)).before_and_after(text)
        evidence = {DOUBTS: doubts(*whole, lists)} if len(groups) > 1 else {}
        for group in groups:
            proposals.append(Proposal(sentence, tuple(hunk.change for hunk in group), evidence=evidence))
    return sorted(proposals, key=lambda proposal: proposal.span)


def _hunks(text: str, tokens: list[Span], rewrite: str, lists: WordLists) -> Iterator[_Hunk]:
    rewrite = _in_the_style_of(text, " ".join(rewrite.split()))
    others = word_spans(rewrite)
    old, new = (
        [plain_typography(t[a:b]) for a, b in spans] for t, spans in ((text, tokens), (rewrite, others))
    )
    for kind, a, b, c, d in SequenceMatcher(None, old, new, autojunk=False).get_opcodes():
        if kind != "equal":
            (start, end), (new_start, new_end) = _with_spaces(tokens, a, b), _with_spaces(others, c, d)
            change = _trimmed(text, Change(start, end, rewrite[new_start:new_end]))
            gone, come = text[change.start : change.end], change.new
            words = Counter(lists.words(gone)), Counter(lists.words(come))
            marks = [
                sorted(token for token in side if token in _SENTENCE_MARKS) for side in (old[a:b], new[c:d])
            ]
            yield _Hunk(
                change,
                a,
                b,
                gone=list(words[0] - words[1]),
                come=list(words[1] - words[0]),
                is_trifle=_is_markup(gone + come) or _only_respells(text, change, lists),
                changes_structure=marks[0] != marks[1],
                joins_sentences=marks[0].count(".") > marks[1].count(".") and b < len(old),
            )


def _is_markup(text: str) -> bool:
    return not model_view(text).strip(f" '\"*_{HIDDEN}")


def _only_respells(text: str, change: Change, lists: WordLists) -> bool:
    lead = text[max(0, change.start - _LONGEST_TITLE) : change.start]
    return lists.is_respelling(lead + text[change.start : change.end], lead + change.new)


def _in_the_style_of(text: str, rewrite: str) -> str:
    return rewrite.replace("'", "’") if "’" in text and "'" not in text else rewrite.replace("’", "'")


def _with_spaces(tokens: list[Span], first: int, last: int) -> Span:
    """From the token before `tokens[first:last]` to the token after."""
    if not tokens:
        return 0, 0
    start = tokens[first - 1][1] if first else tokens[0][0]
    return start, tokens[last][0] if last < len(tokens) else tokens[-1][1]


def _trimmed(text: str, change: Change) -> Change:
    """The text keeps its own spaces at either end, such as a no-break space."""
    start, end, new = change
    if new[:1] == " " and start < end and text[start].isspace():
        start, new = end - len(text[start:end].lstrip()), new[1:]
    if new[-1:] == " " and start < end and text[end - 1].isspace():
        end, new = start + len(text[start:end].rstrip()), new[:-1]
    return Change(start, end, new)


def _by_sentence(hunks: list[_Hunk], sentences: Sequence[Span]) -> Iterator[tuple[Span, list[_Hunk]]]:
    """Sentences that one change reaches across count as one."""
    merged = [sentences[0]]
    for start, end in sentences[1:]:
        if any(h.change.start < start and h.change.end >= merged[-1][1] for h in hunks):
            start = merged.pop()[0]
        merged.append((start, end))
    for start, end in merged:
        if own := [hunk for hunk in hunks if start <= hunk.change.start <= end]:
            yield (start, end), own


def _groups(hunks: list[_Hunk], size: int, lists: WordLists) -> list[list[_Hunk]]:
    prose = [hunk for hunk in hunks if not hunk.is_trifle]
    group_of = {id(hunk): number for number, hunk in enumerate(hunks)}
    is_free = size - sum(hunk.last - hunk.first for hunk in prose) < _FREE_BELOW * size
    for one, other in pairwise(prose) if is_free else _dependent(prose, lists):
        kept, ended = group_of[id(one)], group_of[id(other)]
        group_of = {key: kept if group == ended else group for key, group in group_of.items()}
    return [[h for h in hunks if group_of[id(h)] == group] for group in dict.fromkeys(group_of.values())]


def _dependent(hunks: list[_Hunk], lists: WordLists) -> Iterable[tuple[_Hunk, _Hunk]]:
    for one, other in combinations(hunks, 2):
        if _distance(one, other) <= _NEAR or _moves(one, other, lists) or _moves(other, one, lists):
            yield one, other
    for hunk in hunks:
        if len(hunks) > 1 and (hunk.changes_structure or _is_only_grammar(hunk, lists)):
            yield hunk, min((h for h in hunks if h is not hunk), key=lambda h: _distance(hunk, h))
    if any(hunk.joins_sentences for hunk in hunks):
        yield from pairwise(hunks)


def _distance(one: _Hunk, other: _Hunk) -> int:
    return max(other.first - one.last, one.first - other.last)


def _moves(source: _Hunk, target: _Hunk, lists: WordLists) -> bool:
    """Whether a word or a link that leaves `source` turns up in `target`."""
    if lists.kinds_in(source.gone).keys() & lists.kinds_in(target.come).keys():
        return True
    return any(not lists.is_grammar(a) and lists.are_akin(a, b) for a in source.gone for b in target.come)


def _is_only_grammar(hunk: _Hunk, lists: WordLists) -> bool:
    """Such a change, a lost "to" or a new ending, is most often the echo of another."""
    return all(
        lists.is_grammar(word) or any(lists.are_akin(word, other) for other in others)
        for words, others in ((hunk.gone, hunk.come), (hunk.come, hunk.gone))
        for word in words
    )
