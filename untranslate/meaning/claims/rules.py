"""Rules that tell from word lists that an edit changes what a sentence claims."""

import re
from collections import Counter
from collections.abc import Iterator
from difflib import SequenceMatcher
from itertools import combinations, permutations

from untranslate.meaning.claims.word_lists import WordLists, count_matches, matches
from untranslate.text.tokens import plain_typography

Words = list[str]
Differences = list[tuple[Words, Words]]

_OPENING_QUOTE = re.compile(r"(?<!\S)'(?=\w)")
_MOST_WORDS_CONDENSED = 1  # So many more words of content may go than come, or come than go.
_PARAPHRASE = 3  # New words of content in one sentence.
_MOST_CHARACTERS_GAINED = 4
_LONGEST_REWORDING = 12  # Words of any sort that may go when new words of content come.
_MOST_WORDS_EXCHANGED = 3  # Each is a chance for a shift of meaning too fine for the entailment model.
_DROPS, _ADDS, _LONGER = "drops words that matter", "adds words of its own", "swaps words for longer ones"


def changed_claim(before: str, after: str, lists: WordLists) -> str | None:
    """Why `after` may not stand for `before`, if a rule says so."""
    return next(_faults(before, after, lists), None)


def is_at_most_suspect(before: str, after: str, lists: WordLists) -> bool:
    """Whether no rule objects, or only one that counts words: those also catch many a phrase rightly cut."""
    return list(_faults(before, after, lists)) in ([], [_DROPS], [_ADDS], [_LONGER])


def doubts(before: str, after: str, lists: WordLists) -> int:
    """How many faults a rewrite has. Many new words count as one more, for it is then a paraphrase."""
    new_words = _content_only_in(lists.words(after), lists.words(before), lists)
    return len(list(_faults(before, after, lists))) + (len(new_words) >= _PARAPHRASE)


def changes_content(before: str, after: str, lists: WordLists) -> bool:
    """Whether either has a word of content of which the other has no form."""
    old, new = lists.words(before), lists.words(after)
    return bool(_content_only_in(old, new, lists) or _content_only_in(new, old, lists))


def _faults(before: str, after: str, lists: WordLists) -> Iterator[str]:
    old, new = lists.words(before), lists.words(after)
    steps = SequenceMatcher(None, old, new, autojunk=False).get_opcodes()
    differences = [(old[a:b], new[c:d]) for kind, a, b, c, d in steps if kind != "equal"]
    if any(count_matches(phrase, new) > count_matches(phrase, old) for phrase in lists.chatter):
        yield "adds chatter"
    if before.rstrip().endswith(tuple(".!?")) and after.rstrip()[-1:].isalnum():
        yield "drops the end of the sentence"
    if _unpairs_a_mark(plain_typography(before), plain_typography(after)):
        yield "leaves a dash or a quotation mark without its pair"
    if lists.is_respelling(before, after):
        yield "changes only the spelling"
    yield from _changed_kinds(old, new, differences, lists)
    yield from _opposites(old, new, lists)
    yield from _other_forms(differences, lists)
    if any(
        _other_tense(old[:a], old[a:b], new[c:d], lists) for kind, a, b, c, d in steps if kind == "replace"
    ):
        yield "changes the tense"
    if _swaps_roles(old, new, lists) or _turns_only_the_verb(old, new, differences, lists):
        yield "changes who does what"
    yield from _unmatched_content(old, new, differences, lists)


def _unpairs_a_mark(before: str, after: str) -> bool:
    opens_more = len(_OPENING_QUOTE.findall(after)) > len(_OPENING_QUOTE.findall(before))
    return opens_more or (before.count(" - "), after.count(" - ")) == (2, 1)


def _changed_kinds(old: Words, new: Words, differences: Differences, lists: WordLists) -> Iterator[str]:
    before, after = lists.kinds_in(old), lists.kinds_in(new)
    for move, unmatched, other_side in (("go", before - after, 1), ("come", after - before, 0)):
        for category, index in unmatched:
            kind = lists.kinds[category][index]
            is_replaced = any(count_matches(kind.stand_ins, sides[other_side]) for sides in differences)
            is_repeat = kind.once and (category, index) in before & after
            if not (move in (kind.may or "") or is_replaced or is_repeat):
                yield category


def _opposites(old: Words, new: Words, lists: WordLists) -> Iterator[str]:
    for category, groups in lists.opposites.items():
        for group in groups:
            shifts = [count_matches(side, new) - count_matches(side, old) for side in group]
            if min(shifts) < 0 < max(shifts):
                yield category


def _other_forms(differences: Differences, lists: WordLists) -> Iterator[str]:
    for gone, come in differences:
        if len(gone) == len(come) == 1:
            for one, other in permutations(gone + come):
                for category, forms in lists.forms.items():
                    if any(re.sub(pattern, made, one) == other for pattern, made in forms):
                        yield category


def _other_tense(lead: Words, gone: Words, come: Words, lists: WordLists) -> bool:
    tenses = {lists.tenses.of(gone[0]), lists.tenses.of(come[0])} - {None}
    return len(tenses) > 1 and bool(lead) and not matches(lists.tenses.not_after, lead[-1])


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


def _turns_only_the_verb(old: Words, new: Words, differences: Differences, lists: WordLists) -> bool:
    """Whether a passive comes or goes while all else stays in place: "A asked B", "A was asked by B"."""
    if not (passive := lists.passive) or count_matches(passive.words, old) == count_matches(
        passive.words, new
    ):
        return False
    gone, come = ({word for sides in differences for word in sides[side]} for side in (0, 1))
    is_moved = any(not lists.is_grammar(word) for word in gone & come)
    return not is_moved and not any(matches(passive.stand_ins, word) for word in gone ^ come)


def _unmatched_content(old: Words, new: Words, differences: Differences, lists: WordLists) -> Iterator[str]:
    """Where words of content go, others must come, and the other way round."""
    gone, come = _content_only_in(old, new, lists), _content_only_in(new, old, lists)
    if _lacks_answers(gone, old, differences, lists):
        yield _DROPS
    if _lacks_answers(come, new, [(b, a) for a, b in differences], lists):
        yield _ADDS
    reworded = (Counter(old) - Counter(new)).total()
    if len(come) > _MOST_WORDS_EXCHANGED or (come and reworded > _LONGEST_REWORDING):
        yield "rewrites too much to be checked"
    if gone and come and len(" ".join(new)) > len(" ".join(old)) + _MOST_CHARACTERS_GAINED:
        yield _LONGER


def _content_only_in(words: Words, others: Words, lists: WordLists) -> Words:
    """The words that claim something, and of which `others` has no form."""
    unshared = Counter(lists.without_kinds(words)) - Counter(others)
    content = (word for word in unshared if not (lists.is_grammar(word) or matches(lists.light, word)))
    return [word for word in content if not any(lists.are_akin(word, other) for other in others)]


def _lacks_answers(lost: Words, words: Words, differences: Differences, lists: WordLists) -> bool:
    """A word is answered by a new one in its place, or by one that is spare elsewhere."""
    spare = unanswered = shortfall = 0
    for own, facing in differences:
        weight = sum(word in lost for word in own)
        fresh = (word for word in facing if not lists.is_grammar(word) and word not in words)
        answers = sum(not any(lists.are_akin(word, other) for other in own) for word in fresh)
        spare += max(0, answers - weight)
        unanswered += 0 if answers else weight
        shortfall += weight - answers
    return unanswered > spare or shortfall > _MOST_WORDS_CONDENSED
