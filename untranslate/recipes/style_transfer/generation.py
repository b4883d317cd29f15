"""The steps before and after `fairseq-interactive` in a generation stage."""

from pathlib import Path
from typing import Any

from untranslate.errors import UserError
from untranslate.recipes.fairseq_output import read_hypotheses
from untranslate.runner.step import run_step
from untranslate.text.byte_pairs import BytePairs, open_codec, spelt_words
from untranslate.text.codec import Codec, join_subwords
from untranslate.text.edits import apply_edits, raw_edits
from untranslate.text.lines import read_raw_lines
from untranslate.text.passages import Change, apply_changes


def encode(text_folder: Path, source: Path, out: Path) -> None:
    """Write the subwords of each sentence that the model has room for, one sentence a line."""
    codec = open_codec(text_folder)
    with out.open("w", encoding="utf-8") as stream:
        for line in read_raw_lines(source):
            for sentence in (s for s in codec.encode(line) if codec.fits(s.subwords)):
                stream.write(" ".join(sentence.subwords) + "\n")


def restore(text_folder: Path, source: Path, fairseq_output: Path, out: Path) -> None:
    """Write the source again, with the changes that the hypotheses make."""
    codec = open_codec(text_folder)
    hypotheses = iter(read_hypotheses(fairseq_output))
    lines = changed = too_long = 0
    with out.open("w", encoding="utf-8", newline="") as stream:
        for line in read_raw_lines(source):
            edited = []
            for sentence in codec.encode(line):
                if not codec.fits(sentence.subwords):
                    too_long += 1
                    continue
                hypothesis = next(hypotheses, None)
                if hypothesis is None:
                    raise UserError(f"{fairseq_output} has fewer hypotheses than {source} has sentences")
                edited.append((sentence, hypothesis))
            rewritten = _rewritten(line, edited, codec)
            stream.write(rewritten)
            lines += 1
            changed += rewritten != line
    print(f"report: {changed:,} of {lines:,} lines changed; {too_long:,} over-long sentences passed through")


def _rewritten(line: str, outputs: list[tuple[Any, list[str]]], codec: Codec | BytePairs) -> str:
    """`outputs` holds each sentence of the line with its hypothesis."""
    if isinstance(codec, Codec):
        return apply_edits(line, [(old, raw_edits(old, join_subwords(new))) for old, new in outputs])
    return apply_changes(
        line, [Change(old.start, old.end, " ".join(spelt_words(new))) for old, new in outputs]
    )


if __name__ == "__main__":
    run_step(encode, restore)
