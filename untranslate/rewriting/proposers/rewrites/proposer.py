"""Proposals from a file that rewrites the input line for line."""

from collections import defaultdict, deque
from collections.abc import Sequence
from itertools import zip_longest
from pathlib import Path

from untranslate.errors import UserError
from untranslate.meaning.claims.word_lists import WordLists
from untranslate.rewriting.proposals import Proposal, Skipped
from untranslate.rewriting.proposers.rewrites.alignment import proposals_between
from untranslate.text.lines import read_lines
from untranslate.text.passages import Passage
from untranslate.text.sentences import SentenceSplitter
from untranslate.text.tokens import model_view

LONGEST_LINE = 10_000  # Characters. Aligning takes quadratic time.


class RewritesProposer:
    """Its passages must be lines of `source`. A line that occurs twice gets its rewrites in turn."""

    def __init__(self, source: Path, rewrites: Path, language: str, lists: WordLists) -> None:
        self.language, self._source, self._lists = language, source, lists
        self._splitter = SentenceSplitter.for_language(language)
        self._rewrites: defaultdict[str, deque[str]] = defaultdict(deque)
        for line, rewrite in _paired_lines(source, rewrites):
            self._rewrites[line].append(rewrite)

    def propose(self, passages: Sequence[Passage]) -> list[list[Proposal | Skipped]]:
        return [list(self._found(passage.text)) for passage in passages]

    def _found(self, text: str) -> Sequence[Proposal | Skipped]:
        if not (line := _single_spaced(text)):
            return []
        if not (waiting := self._rewrites.get(line)):
            raise UserError(f"--proposals works on plain lines, and {self._source} was not read as such")
        rewrite = waiting.popleft() if len(waiting) > 1 else waiting[0]
        if not rewrite:
            return [Skipped((0, len(text)), "the rewrite is empty")]
        if max(len(line), len(rewrite)) > LONGEST_LINE:
            return [Skipped((0, len(text)), "too long")]
        return proposals_between(text, self._splitter.spans(model_view(text)), rewrite, self._lists)


def _single_spaced(line: str) -> str:
    return " ".join(line.split())


def _paired_lines(source: Path, rewrites: Path) -> list[tuple[str, str]]:
    """Empty lines at the end do not count, nor any at all if only one of the files has them."""
    old, new = (list(map(_single_spaced, read_lines(path))) for path in (source, rewrites))
    filled = [list(filter(None, lines)) for lines in (old, new)]
    has_gaps = [not all(lines[: len(own)]) for lines, own in zip((old, new), filled, strict=True)]
    if len(filled[0]) == len(filled[1]) and not all(has_gaps):
        return list(zip(*filled, strict=True))
    if any(old[len(new) :]) or any(new[len(old) :]):
        raise UserError(
            f"{source} has {len(old):,} lines, but {rewrites} has {len(new):,}; they must match line for line"
        )
    return list(zip_longest(old, new, fillvalue=""))
