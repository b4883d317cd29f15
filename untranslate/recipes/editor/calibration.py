"""Weighs the check's reading against the editor's own figures, on labels that the check never saw."""

from collections import defaultdict
from collections.abc import Sequence

import numpy as np

from untranslate.errors import UserError
from untranslate.recipes.editor.examples import Example, sentence_hash
from untranslate.rewriting.proposals import Proposal, Proposer
from untranslate.rewriting.proposers.editor.check import Grade
from untranslate.text.passages import Passage, apply_changes

_ONE_IN = 8


def is_held_out(sentence: str) -> bool:
    """By the sentence alone, so that it stays held out when labels are added."""
    return int(sentence_hash(sentence), 16) % _ONE_IN == 0


def labelled_proposals(
    proposer: Proposer, labels: Sequence[Example]
) -> list[tuple[str, Proposal, Grade | None]]:
    """The held-out labels that this editor, too, proposes. A proposal comes once for each of its readers."""
    grades: defaultdict[tuple[str, str], list[Grade | None]] = defaultdict(list)
    for text, changes, grade in labels:
        if is_held_out(text):
            grades[text, apply_changes(text, changes)].append(grade)
    texts = list(dict.fromkeys(text for text, _ in grades))
    return [
        (text, item, grade)
        for text, items in zip(texts, proposer.propose([Passage(text) for text in texts]), strict=True)
        for item in items
        if isinstance(item, Proposal)
        for grade in grades.get((text, apply_changes(text, item.changes)), [])
    ]


def calibrate(features: np.ndarray, grades: Sequence[Grade | None]) -> np.ndarray:
    """From (proposals, features) to the weights (grades, features) of a logistic regression."""
    from sklearn.linear_model import LogisticRegression

    if set(grades) != set(Grade):
        raise UserError(
            f"the editor proposes {len(grades)} of the held-out labelled edits, and not of every grade; "
            "label more of this editor's own proposals"
        )
    return LogisticRegression(C=0.3, fit_intercept=False, max_iter=1000).fit(features, grades).coef_
