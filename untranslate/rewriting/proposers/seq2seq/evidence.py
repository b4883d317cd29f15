"""What a fairseq model's training says of each of its edits: verified, seen often, or a likely slip."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

from untranslate.meaning import facts
from untranslate.meaning.damage import has_new_loop, length_is_off
from untranslate.meaning.links import same_links
from untranslate.rewriting.proposers.seq2seq.lexicon import Lexicon
from untranslate.text.codec import Sentence
from untranslate.text.edits import Edit, edited_words, touches_hidden_text
from untranslate.text.phrase_pairs import PhraseTable
from untranslate.text.tokens import first_word

HIDDEN_TEXT = "touches text that the model cannot read"
_LONGEST_EDIT, _MOST_WORDS_LOST = 8, 4
# At strength 0; both fall in a straight line to nothing at strength 1.
_MIN_GAIN, _MIN_LEANING, _MIN_TIMES_SEEN = 2.0, 0.6, 6
_STRENGTH_TO_ADD_OR_DROP = 0.75
_MAX_DIVERGENCE = 1.6  # of a phrase pair, at strength 0.5; it follows the odds of the strength


class Group(NamedTuple):
    """Edits that stand or fall together."""

    edits: list[Edit]
    refusal: str | None
    gain: float | None = None  # the fall in the style score


class Evidence:
    def __init__(self, lexicon: Lexicon, language: str, strength: float) -> None:
        self._lexicon, self._language, self._strength = lexicon, language, strength
        self._phrases = PhraseTable(
            pair for pair in lexicon.phrases if pair.divergence * (1 - strength) <= _MAX_DIVERGENCE * strength
        )

    def reads_as_original(self, words: Sequence[str]) -> bool:
        """True of the share 1 - strength of real originals."""
        if self._strength in (0, 1):
            return self._strength == 0
        return (
            self._lexicon.style_score(words)
            <= self._lexicon.original_scores[round(100 * (1 - self._strength))]
        )

    def review(self, sentence: Sentence, edits: list[Edit]) -> list[Group]:
        """Each edit is tried on the sentence as those kept so far leave it, so their sum is checked too."""
        groups: list[Group] = []
        kept: list[Edit] = []
        for group, verified in self._groups(sentence.words, edits):
            before, after = edited_words(sentence.words, kept), edited_words(sentence.words, kept + group)
            gain = self._lexicon.style_score(before) - self._lexicon.style_score(after)
            refusal = (
                (HIDDEN_TEXT if any(touches_hidden_text(sentence, edit) for edit in group) else None)
                or self._changed_fact(sentence.words, group, after)
                or _damage(sentence.words, group, after)
                or self._changed_wording(sentence.words, group, after, verified)
                or ("gains too little style" if gain <= _MIN_GAIN * (1 - self._strength) else None)
                or (None if verified else self._untaught(sentence.words, group))
            )
            kept += [] if refusal else group
            groups.append(Group(sorted(group, key=lambda edit: edit.start), refusal, round(gain, 2)))
        return sorted(groups, key=lambda group: group.edits[0].start)

    def _groups(self, source: list[str], edits: list[Edit]) -> list[tuple[list[Edit], bool]]:
        """Edits that stand or fall together, and whether they spell a verified pair that fits there."""
        verified, rest = [], set(edits)
        for match in sorted(self._phrases.matches(source) if edits else [], key=len, reverse=True):
            near = [
                edit
                for edit in edits
                if edit in rest and edit.start <= match[-1].end and match[0].start <= edit.end
            ]
            if near and edited_words(source, near) == edited_words(source, match):
                verified.append((near, True))
                rest -= set(near)
        others = _group_moves(source, [edit for edit in edits if edit in rest])
        return verified + [(group, False) for group in others]

    def _changed_wording(
        self, source: list[str], group: list[Edit], output: list[str], verified: bool
    ) -> str | None:
        if not self._lexicon.phrases:
            return self._changed_content(source, group)
        if not verified:
            return "is not a verified phrase pair for this place and strength"
        # The pair alone keeps these, but it may be part of a longer one, as in "a number of".
        return None if same_links(source, output, self._language) else "changes a link or a hedge"

    def _untaught(self, source: list[str], group: list[Edit]) -> str | None:
        """An edit that training hardly showed is more likely a slip of the decoder than something learnt."""
        seen = min(self._lexicon.times_seen(source, edit) for edit in group)
        return "is too rare in the training pairs" if seen < _MIN_TIMES_SEEN * (1 - self._strength) else None

    def _changed_fact(self, source: list[str], group: list[Edit], output: list[str]) -> str | None:
        removed, added = _removed_and_added(source, group)
        # A negation that only moves may still change what it denies.
        if any(facts.is_negation(word, self._language) for word in removed + added):
            return "changes a negation"
        if any(facts.is_number(word, self._language) for word in removed + added):
            return "changes a number"
        return "changes a name" if self._names(source) != self._names(output) else None

    def _names(self, words: list[str]) -> list[str]:
        first = first_word(words)
        return [
            word.lower()
            for index, word in enumerate(words)
            if (self._lexicon.may_be_name(word) if index == first else facts.is_name(word))
        ]

    def _changed_content(self, source: list[str], group: list[Edit]) -> str | None:
        """A word that both piles use alike is there for what it says, not for its style."""
        removed, added = (
            Counter(w.lower() for w in words if w != ",") for words in _removed_and_added(source, group)
        )
        if not removed and not added and self._strength < _STRENGTH_TO_ADD_OR_DROP:
            return "changes only commas"  # Mostly one comma of a pair.
        removed, added = removed - added, added - removed
        leanings, least = self._lexicon.leanings, _MIN_LEANING * (1 - self._strength)
        if any(word not in leanings for word in added):
            return "adds a word that the training text lacks"
        for words, sign, refusal in (
            (removed, 1, "drops a content word"),
            (added, -1, "adds a content word"),
        ):
            if any(
                not self._lexicon.is_function_word(w) and sign * leanings.get(w, 0) <= least for w in words
            ):
                return refusal
        if bool(removed) != bool(added) and self._strength < _STRENGTH_TO_ADD_OR_DROP:
            return (
                "drops words and puts none in their place" if removed else "adds words in the place of none"
            )
        return None


def _removed_and_added(source: list[str], group: list[Edit]) -> tuple[list[str], list[str]]:
    return [w for edit in group for w in source[edit.start : edit.end]], [
        w for edit in group for w in edit.words
    ]


def _damage(source: list[str], group: list[Edit], output: list[str]) -> str | None:
    removed, added = _removed_and_added(source, group)
    if has_new_loop(source, output):
        return "repeats itself"
    drops_the_end = any(
        not any(map(str.isalpha, [*edit.words, *source[edit.end :]]))
        and any(map(str.isalpha, source[edit.start :]))
        for edit in group
    )
    if drops_the_end or len(removed) - len(added) > _MOST_WORDS_LOST:
        return "cuts the sentence short"
    if max(len(removed), len(added)) > _LONGEST_EDIT or length_is_off(source, output):
        return "changes too much at once"
    if any(word != "," and not any(map(str.isalnum, word)) for word in removed + added):
        return "changes punctuation other than a comma"
    return None


def _group_moves(source: list[str], edits: list[Edit]) -> list[list[Edit]]:
    """A diff shows a move as two edits. Keeping only one would lose the words or say them twice."""

    def spelt(words: Sequence[str]) -> str:
        return "".join(f" {word.lower()} " for word in words if word != ",")

    def moves(origin: Edit, destination: Edit) -> bool:
        gone, come = spelt(source[origin.start : origin.end]), spelt(destination.words)
        return bool(gone and come) and (gone in come or come in gone)

    groups: list[list[Edit]] = []
    for edit in edits:
        linked = [
            group for group in groups if any(moves(edit, other) or moves(other, edit) for other in group)
        ]
        groups = [group for group in groups if group not in linked]
        groups.append([*(other for group in linked for other in group), edit])
    return groups
