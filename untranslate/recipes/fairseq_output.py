"""Reads the hypotheses that fairseq prints."""

from pathlib import Path

from untranslate.text.lines import read_lines


def read_hypotheses(fairseq_output: Path) -> list[list[str]]:
    """The subwords of fairseq's `H-` lines, in input order."""
    rows = (line.split("\t") for line in read_lines(fairseq_output) if line.startswith("H-"))
    by_index = {int(row[0].removeprefix("H-")): row[2].split() for row in rows}
    return [by_index[index] for index in sorted(by_index)]
