"""Rules that tell from word lists that an edit changes what a sentence claims."""

import re
from collections import Counter
from collections.abc import Iterator, Sequence
from difflib import SequenceMatcher
from itertools import combinations, permutations

from untranslate.meaning.claims.word_lists import WordLists, count_matches, matches

Words = list[str]

_MOST_WORDS_CONDENSED = 1  # So many more words of content may go than come, or come than go.
_LEAST_SHARE_KEPT = 0.3
_SHORTEST_TO_JUDGE_SHARE = 5
_FINAL_MARK = re.compile(r"[.!?:;,…]?(?=\W*$)")


def changed_claim(before: str, after: str, lists: WordLists) -> str | None:
    """Why `after` may not stand for `before`, if a rule says so."""
    old, new = lists.words(before), lists.words(after)
    return next(_faults(before, after, old, new, lists), None)


def _faults(before: str, after: str, old: Words, new: Words, lists: WordLists) -> Iterator[str]:
    if any(count_matches(phrase, new) > count_matches(phrase, old) for phrase in lists.chatter):
        yield "adds chatter"
    if before.rstrip().endswith(tuple(".!?")) and after.rstrip()[-1:].isalnum():
        yield "drops the end of the sentence"
    yield from _changed_kinds(old, new, lists)
    yield from _opposites(old, new, lists)
    yield from _other_forms(old, new, lists)
    if _swaps_roles(old, new, lists):
        yield "changes who does what"
    yield from _unmatched_content(old, new, lists)


def _changed_kinds(old: Words, new: Words, lists: WordLists) -> Iterator[str]:
    before, after = lists.kinds_in(old), lists.kinds_in(new)
    for move, lost, had, has in (("go", before - after, old, new), ("come", after - before, new, old)):
        fresh = _only_in(has, had)
        for category, index in lost:
            kind = lists.kinds[category][index]
            if move not in (kind.may or "") and not any(count_matches(kind.stand_ins, run) for run in fresh):
                yield category


def _only_in(words: Words, others: Words) -> list[Words]:
    return [run for _, run in _differences(others, words) if run]


def _differences(old: Words, new: Words) -> list[tuple[Words, Words]]:
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    return [(old[a:b], new[c:d]) for kind, a, b, c, d in steps if kind != "equal"]


def _opposites(old: Words, new: Words, lists: WordLists) -> Iterator[str]:
    for category, groups in lists.opposites.items():
        for group in groups:
            shifts = [count_matches(side, new) - count_matches(side, old) for side in group]
            if min(shifts) < 0 < max(shifts):
                yield category


def _other_forms(old: Words, new: Words, lists: WordLists) -> Iterator[str]:
    for gone, come in _differences(old, new):
        if len(gone) == len(come) == 1:
            for one, other in permutations(gone + come):
                for category, forms in lists.forms.items():
                    if any(re.sub(pattern, made, one) == other for pattern, made in forms):
                        yield category


def _swaps_roles(old: Words, new: Words, lists: WordLists) -> bool:
    """Whether two stretches have changed places around words that stay: "A asked B", "B asked A"."""
    old, new = ([word for word in words if not matches(lists.articles, word)] for words in (old, new))
    places = [{word: n for n, word in enumerate(words) if words.count(word) == 1} for words in (old, new)]
    shared = [word for word in places[0] if word in places[1] and not lists.is_grammar(word)]
    for first, second in combinations(shared, 2):
        between = old[places[0][first] + 1 : places[0][second]]
        swapped = places[1][second] < places[1][first]
        stays = between == new[places[1][second] + 1 : places[1][first]]
        if swapped and stays and not all(matches(lists.coordinators, word) for word in between):
            return True
    return False


def _unmatched_content(old: Words, new: Words, lists: WordLists) -> Iterator[str]:
    """Where words of content go, others must come, and the other way round."""
    before, after = _content(old, lists), _content(new, lists)
    gone, come = _without_kin(before, after, lists), _without_kin(after, before, lists)
    if len(before) >= _SHORTEST_TO_JUDGE_SHARE and len(gone) > (1 - _LEAST_SHARE_KEPT) * len(before):
        yield "rewrites too much to be checked"
    for one, other in _differences(old, new):
        for fault, lost, side, facing in (
            ("drops words that matter", gone, one, other),
            ("adds words of its own", come, other, one),
        ):
            weight = sum(word in lost for word in side)
            answer = sum(not lists.is_grammar(word) and word not in side for word in facing)
            if weight and (not answer or weight - answer > _MOST_WORDS_CONDENSED):
                yield fault


def _content(words: Words, lists: WordLists) -> Words:
    return [w for w in lists.without_kinds(words) if not (lists.is_grammar(w) or matches(lists.light, w))]


def _without_kin(words: Sequence[str], others: Sequence[str], lists: WordLists) -> Words:
    lost = Counter(words) - Counter(others)
    return [word for word in lost if not any(lists.are_akin(word, other) for other in others)]
