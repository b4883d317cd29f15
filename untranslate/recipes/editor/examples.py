"""Reads the files that the editor and its check learn from: edits, and labelled proposals.

A row names its sentence by `text`, or by `hash` where the sentence may not be passed on.
"""

import hashlib
from collections.abc import Iterator, Sequence
from itertools import pairwise
from pathlib import Path
from typing import NamedTuple

from pydantic import BaseModel, NonNegativeInt, ValidationError

from untranslate.errors import UserError
from untranslate.rewriting.proposers.editor.check import Grade
from untranslate.text.lines import read_lines
from untranslate.text.passages import Change


class Example(NamedTuple):
    text: str
    changes: list[Change]
    grade: Grade | None = None


class _Edit(BaseModel):
    start: NonNegativeInt
    end: NonNegativeInt
    new: str
    old: str | None = None


class _Row(BaseModel):
    text: str | None = None
    hash: str | None = None
    edits: list[_Edit]
    grade: Grade | None = None


def sentence_hash(text: str) -> str:
    return hashlib.sha256(text.encode()).hexdigest()[:16]


def read_examples(path: Path, corpora: Sequence[Path] = ()) -> list[Example]:
    """Sentences that are named by hash are looked up in `corpora`. Those in none of them are left out."""
    rows = list(_rows(path))
    wanted = {row.hash for _, row in rows if row.text is None}
    lines = (line.strip() for corpus in corpora if wanted for line in read_lines(corpus))
    texts = {digest: line for line in lines if (digest := sentence_hash(line)) in wanted}
    examples = []
    for where, row in rows:
        if (text := row.text if row.text is not None else texts.get(str(row.hash))) is not None:
            examples.append(Example(text, _changes(text, row.edits, where), row.grade))
    if 2 * len(examples) < len(rows):
        raise UserError(
            f"{path} names its sentences by hash, and only {len(examples):,} of {len(rows):,} are in "
            "data.sentences; list the corpus files there"
        )
    if not any(example.changes for example in examples):
        raise UserError(f"{path} holds no edit")
    return examples


def read_labels(path: Path, corpora: Sequence[Path] = ()) -> list[Example]:
    """As `read_examples`, where each row is one proposal with its grade."""
    labels = read_examples(path, corpora)
    if any(label.grade is None or not label.changes for label in labels):
        raise UserError(f"{path}: every row needs an edit, and a grade from 0 to 3")
    return labels


def _rows(path: Path) -> Iterator[tuple[str, _Row]]:
    for number, line in enumerate(read_lines(path), 1):
        if not line.strip():
            continue
        where = f"{path}, line {number}"
        try:
            row = _Row.model_validate_json(line)
        except ValidationError as error:
            first = error.errors()[0]
            raise UserError(": ".join([where, *map(str, first["loc"][-1:]), first["msg"]])) from None
        if row.text is None and row.hash is None:
            raise UserError(f"{where}: a row needs a text or a hash")
        yield where, row


def _changes(text: str, edits: list[_Edit], where: str) -> list[Change]:
    for edit in edits:
        if not edit.start <= edit.end <= len(text) or edit.old not in (None, text[edit.start : edit.end]):
            raise UserError(
                f"{where}: the edit at {edit.start} does not fit the text; places count characters"
            )
    changes = sorted(Change(edit.start, edit.end, edit.new) for edit in edits)
    if any(left.end > right.start for left, right in pairwise(changes)):
        raise UserError(f"{where}: two edits overlap")
    return changes
