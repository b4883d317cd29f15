"""Sentence splitting with NLTK's Punkt, trained on the user's own corpus so that nothing is downloaded."""

import re
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from untranslate.text.tokens import moses_tokeniser

_POSSIBLE_BREAK = re.compile(r"[.!?]\S{0,8}\s+\S")
_GERMAN_ORDINAL = re.compile(r"(?<![\d.,])\d{1,2}\.$")
_DOTTED = frozenset(("e.g", "i.e", "u.s", "u.k", "u.n", "a.m", "p.m", "z.b", "d.h"))
_CLIPPED = frozenset(("etc", "inc", "ltd", "approx", "p", "pp", "al", "cf", "fig"))
_BLOCK = 20_000


def _known_abbreviations(language: str) -> set[str]:
    prefixes = moses_tokeniser(language).NONBREAKING_PREFIXES
    return {prefix.lower() for prefix in prefixes if len(prefix) > 1 and prefix.isalpha()} - {"no"}


@dataclass(frozen=True)
class SentenceSplitter:
    language: str
    abbreviations: list[str]
    collocations: list[list[str]]
    starters: list[str]

    @classmethod
    def learn(cls, views: Iterable[str], language: str) -> "SentenceSplitter":
        from nltk.tokenize.punkt import PunktTrainer

        learnt = PunktTrainer("\n".join(views)).get_params()
        return cls(
            language,
            abbreviations=sorted(learnt.abbrev_types | _known_abbreviations(language)),
            collocations=sorted(map(list, learnt.collocations)),
            starters=sorted(learnt.sent_starters),
        )

    @classmethod
    def for_language(cls, language: str) -> "SentenceSplitter":
        """For when there is no corpus to learn from."""
        return cls(language, sorted(_known_abbreviations(language) | _DOTTED | _CLIPPED), [], [])

    @cached_property
    def _punkt(self) -> Any:
        from nltk.tokenize.punkt import PunktParameters, PunktSentenceTokenizer

        parameters = PunktParameters()
        parameters.abbrev_types = set(self.abbreviations)
        parameters.collocations = set(map(tuple, self.collocations))
        parameters.sent_starters = set(self.starters)
        return PunktSentenceTokenizer(parameters)

    def spans(self, view: str) -> list[tuple[int, int]]:
        """Start and end of each sentence. A line break always ends one."""
        spans: list[tuple[int, int]] = []
        for line in re.finditer(r"\S(?:[^\r\n]*\S)?", view):
            if not _POSSIBLE_BREAK.search(line[0]):
                spans.append(line.span())
                continue
            found = list(self._punkt_spans(view, *line.span()))
            spans.append(found[0])
            for start, end in found[1:]:
                if self._continues(view, spans[-1][1], start):
                    start = spans.pop()[0]
                spans.append((start, end))
        return spans

    def _punkt_spans(self, view: str, start: int, end: int) -> Iterator[tuple[int, int]]:
        """A block at a time, since Punkt gives up on a long line. A block's last sentence is read again."""
        while True:
            stop = min(start + _BLOCK, end)
            found = [(start + a, start + b) for a, b in self._punkt.span_tokenize(view[start:stop])]
            if stop == end:
                yield from found
                return
            start = found.pop()[0] if len(found) > 1 else stop
            yield from found

    def _continues(self, view: str, previous_end: int, start: int) -> bool:
        if view[start].islower():
            return True
        return self.language == "de" and bool(_GERMAN_ORDINAL.search(view, previous_end - 3, previous_end))
