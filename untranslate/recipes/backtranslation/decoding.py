"""The steps before and after `fairseq-interactive`, which translates every scored set in one call."""

from collections.abc import Iterator
from itertools import islice
from pathlib import Path

from untranslate.errors import UserError
from untranslate.recipes.backtranslation.synthetic import tagged
from untranslate.recipes.fairseq_output import read_hypotheses
from untranslate.runner.step import run_step
from untranslate.text.codec import join_subwords
from untranslate.text.lines import read_lines, write_lines
from untranslate.text.tokens import UNKNOWN, capitalise, detokenise, first_word

FORCED = "+tag"


def output_name(scored_set: str, forced: bool) -> str:
    """The file of a system's translations of a set; `forced` is with the tag on."""
    return f"{scored_set}{FORCED if forced else ''}.txt"


def gather(prepared: Path, out: Path, *, force_tag: bool = False) -> None:
    """Write the sources of every set. With --force-tag, each set is there twice: bare, then tagged."""
    write_lines(out, (source for _, sources in _inputs(prepared, force_tag) for source in sources))


def restore(
    prepared: Path, fairseq_output: Path, out: Path, language: str, *, force_tag: bool = False
) -> None:
    """Write OUT/SET.txt and, with --force-tag, OUT/SET+tag.txt: cased and detokenised."""
    hypotheses = iter(read_hypotheses(fairseq_output))
    for name, sources in _inputs(prepared, force_tag):
        sentences = (as_sentence(subwords, language) for subwords in islice(hypotheses, len(sources)))
        if write_lines(out / name, sentences) < len(sources):
            raise UserError(f"{fairseq_output} has fewer hypotheses than there are sources")


def as_sentence(subwords: list[str], language: str) -> str:
    """A model's output as plain text."""
    words = [word for word in join_subwords(subwords) if word != UNKNOWN]
    if (first := first_word(words)) is not None:
        words[first] = capitalise(words[first])
    return detokenise(words, language)


def _inputs(prepared: Path, force_tag: bool) -> Iterator[tuple[str, list[str]]]:
    for path in sorted((prepared / "sets").glob("*.subwords")):
        sources = list(read_lines(path))
        yield output_name(path.stem, forced=False), sources
        if force_tag:
            yield output_name(path.stem, forced=True), list(map(tagged, sources))


if __name__ == "__main__":
    run_step(gather, restore)
