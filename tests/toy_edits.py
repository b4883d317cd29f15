"""Edits of a toy language, for the editor's tests."""

import json
import random

from untranslate.text.passages import changes_between

SUBJECTS, VERBS = ["We", "They", "You"], ["read", "wrote", "sent", "kept", "found"]
THINGS = ["the report", "the plan", "a letter", "the list", "a new text", "our book"]


def toy_pairs(count, seed):
    """Three kinds of sentence: with a wordy phrase, with a link to move, and with nothing to mend."""
    chance = random.Random(seed)
    for _ in range(count):
        who, did, what, aim = (chance.choice(words) for words in (SUBJECTS, VERBS, THINGS, ["help", "win"]))
        yield chance.choice(
            [
                (f"{who} {did} {what} in order to {aim}.", f"{who} {did} {what} to {aim}."),
                (f"{who} {did} {what} therefore.", f"So {who.lower()} {did} {what}."),
                (f"{who} {did} {what} to {aim}.",) * 2,
            ]
        )


def write_rows(path, rows):
    path.write_text("".join(json.dumps(row) + "\n" for row in rows), encoding="utf-8")
    return path


def row_of(before, after, **more):
    return {"text": before, "edits": [change._asdict() for change in changes_between(before, after)], **more}
