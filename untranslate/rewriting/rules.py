"""The guard's rules for one sentence: what no proposer may change, at any strength."""

from collections import Counter
from collections.abc import Sequence

from untranslate.meaning import facts, senses, spelling
from untranslate.meaning.damage import has_new_loop
from untranslate.meaning.links import same_firm_links
from untranslate.meaning.nouns import is_common_noun
from untranslate.meaning.vocabulary import ordinary_words
from untranslate.text.passages import Change, Span, apply_changes
from untranslate.text.tokens import first_word, plain_typography, words_of

_PAIRED_MARKS = '"()[]?!'
_PROSE_MARKS = frozenset(" ,.;:'-" + _PAIRED_MARKS)
_SAME_NEGATION = {"'t": "not", "cannot": "not", "no": "not", "neither": "nor"}


def broken_rule(sentence: str, changes: Sequence[Change], language: str) -> str | None:
    """Why the changes may not be made, if a rule forbids them."""
    edited = apply_changes(sentence, changes)
    before, after = words_of(sentence, language), words_of(edited, language)
    if _numbers(before, language) != _numbers(after, language):
        return "changes a number"
    if _negations(before, language) != _negations(after, language):
        return "changes a negation"
    if not (_keeps_names(before, after, language) and _keeps_names(after, before, language)):
        return "changes a name"
    if has_new_loop([word.lower() for word in before], [word.lower() for word in after]):
        return "repeats itself"
    if not same_firm_links(before, after, language):
        return "changes a link or a hedge"
    if edited != sentence and edited.lower() == sentence.lower():
        return "changes only letter case"
    return _changed_marks(sentence, changes) or (
        _changed_sense(sentence, changes) if language == "en" else None
    )


def touches(change: Change, span: Span) -> bool:
    """An insertion touches a span only from inside."""
    return change.start < span[1] and span[0] < change.end


def _numbers(words: list[str], language: str) -> list[str]:
    return [word.lower() for word in words if facts.is_number(word, language)]


def _negations(words: list[str], language: str) -> list[str]:
    return [
        _SAME_NEGATION.get(word.lower(), word.lower()) for word in words if facts.is_negation(word, language)
    ]


def _keeps_names(one: list[str], other: list[str], language: str) -> bool:
    """A capital that starts a sentence marks a name only on a word that is not ordinary."""
    first, ordinary = first_word(one), ordinary_words(language)
    names: Counter[str] = Counter()
    for index, word in enumerate(one):
        if is_common_noun(word, other, language) or one[index + 1 : index + 2] == ["'t"]:  # Don 't
            continue
        opens = index == first or one[index - 1] in facts.BEFORE_A_CAPITAL
        plain = word.istitle() and (not ordinary or word.lower() in ordinary)
        names[word] += facts.is_name(word) and not (opens and (plain or word.lower() in other))
    return not names - Counter(other)


def _changed_marks(sentence: str, changes: Sequence[Change]) -> str | None:
    gone = Counter("".join(sentence[change.start : change.end] for change in changes).replace("’", "'"))
    come = Counter("".join(change.new for change in changes).replace("’", "'"))
    if any(mark.isspace() and mark != " " for mark in gone + come):
        return "touches a tab or a line break"
    changed = (gone - come) + (come - gone)
    if any(mark in _PAIRED_MARKS or not (mark.isalnum() or mark in _PROSE_MARKS) for mark in changed):
        return "changes a bracket, a quotation mark or a symbol"
    return None


def _changed_sense(sentence: str, changes: Sequence[Change]) -> str | None:
    view = plain_typography(sentence)
    edited = apply_changes(view, changes).lower()
    for spans, refusal in (
        (senses.terms_of_art(view), "changes a term of art"),
        (senses.other_senses(view), "changes a word that has another sense here"),
    ):
        for start, end in spans:
            words = view[start:end].lower()
            lost = edited.count(words) < view.lower().count(words)
            if lost and any(touches(change, (start, end)) for change in changes):
                return refusal
    if any(senses.may_break_agreement(view[:start], view[start:end], new) for start, end, new in changes):
        return "may break agreement"
    if spelling.changes_variety(view, edited) or any(spelling.guesses_a_sound(view, c) for c in changes):
        return "changes a spelling that may be right"
    return None
