"""The texts under evaluation, and the rows of the table that they make."""

import unicodedata
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from itertools import pairwise
from pathlib import Path
from typing import Literal, TypeVar

import numpy as np

from untranslate.errors import UserError
from untranslate.evaluation.statistics import Figure
from untranslate.meaning.facts import BEFORE_A_CAPITAL
from untranslate.text.lines import read_aligned, read_lines
from untranslate.text.tokens import UNKNOWN, model_view, tokenise

Key = TypeVar("Key")


@dataclass
class Row:
    name: str
    kind: Literal["originals", "translations", "system"]
    lines: list[str]
    figures: dict[str, Figure] = field(default_factory=dict)


@dataclass
class Texts:
    rows: list[Row]
    line_numbers: list[int]
    language: str

    @classmethod
    def read(cls, source: Path, outputs: dict[str, Path], original: Path | None, language: str) -> "Texts":
        """Lines that are blank in the source and in every output are left out."""
        aligned = [read_aligned(source, path) for path in outputs.values()]
        columns = [list(map(_clean, lines)) for lines in (aligned[0][0], *(pair[1] for pair in aligned))]
        if not any(columns[0]):
            raise UserError(f"{source} holds no text")
        length = max(map(len, columns))
        columns = [column + [""] * (length - len(column)) for column in columns]
        kept = [index for index, lines in enumerate(zip(*columns, strict=True)) if any(lines)]
        columns = [[column[index] for index in kept] for column in columns]
        rows = [Row("translations", "translations", columns[0])]
        rows += [Row(name, "system", lines) for name, lines in zip(outputs, columns[1:], strict=True)]
        if original:
            rows.insert(
                0, Row("originals", "originals", list(filter(None, map(_clean, read_lines(original)))))
            )
            if not rows[0].lines:
                raise UserError(f"{original} holds no text")
        return cls(rows, [index + 1 for index in kept], language)

    @property
    def originals(self) -> Row | None:
        return self.rows[0] if self.rows[0].kind == "originals" else None

    @property
    def aligned(self) -> list[Row]:
        """The untouched translations, then the systems."""
        return [row for row in self.rows if row.kind != "originals"]

    @property
    def sources(self) -> list[str]:
        return self.aligned[0].lines

    @cached_property
    def tokens(self) -> dict[str, list[str]]:
        distinct = dict.fromkeys(line for row in self.rows for line in row.lines)
        return {line: _tokens(line, self.language) for line in distinct}

    @cached_property
    def words(self) -> dict[str, list[str]]:
        """Tokens, with a sentence's first in lower case unless the source file knows it as a name."""
        inside = Counter(
            word
            for line in self.sources
            for previous, word in pairwise(self.tokens[line])
            if previous not in BEFORE_A_CAPITAL
        )
        return {
            line: [
                word.lower()
                if previous in BEFORE_A_CAPITAL
                and word[1:] == word[1:].lower()
                and inside[word] <= inside[word.lower()]
                else word
                for previous, word in pairwise([".", *tokens])
            ]
            for line, tokens in self.tokens.items()
        }

    def per_line(self, compute: Callable[[list[str]], np.ndarray]) -> list[tuple[Row, np.ndarray]]:
        """`compute` gets each distinct line once; its results come back in the order of each row."""
        return list(zip(self.rows, _once_each([row.lines for row in self.rows], compute), strict=True))

    def per_pair(self, compute: Callable[[list[str], list[str]], np.ndarray]) -> list[tuple[Row, np.ndarray]]:
        """The same for (source, output) pairs. Those of one source come together, which helps caches."""
        pairs = [list(zip(self.sources, row.lines, strict=True)) for row in self.aligned]
        results = _once_each(pairs, lambda distinct: compute(*map(list, zip(*distinct, strict=True))))
        return list(zip(self.aligned, results, strict=True))


def _clean(line: str) -> str:
    """An accent is the same whether it is stored with its letter or after it."""
    return unicodedata.normalize("NFC", line.strip())


def _tokens(line: str, language: str) -> list[str]:
    tokens = tokenise(model_view(line), language)
    return [line[token.start : token.end] if token.text == UNKNOWN else token.text for token in tokens]


def _once_each(groups: Sequence[list[Key]], compute: Callable[[list[Key]], np.ndarray]) -> list[np.ndarray]:
    distinct: list[Key] = sorted({key for group in groups for key in group})  # type: ignore[type-var]
    results, position = np.asarray(compute(distinct)), {key: index for index, key in enumerate(distinct)}
    return [results[[position[key] for key in group]] for group in groups]
