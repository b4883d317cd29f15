"""The export step: adds to converted weights all else that makes a model folder."""

import json
import shutil
from collections.abc import Iterator
from importlib.resources import files
from pathlib import Path

from jinja2 import Template

from untranslate import __version__
from untranslate.mining.pair_files import read_pairs
from untranslate.rewriting.models import CARD, write_manifest
from untranslate.rewriting.proposers.seq2seq import folder
from untranslate.rewriting.proposers.seq2seq.lexicon import Lexicon
from untranslate.runner.step import run_step
from untranslate.runner.training_log import best_validation
from untranslate.text import codec
from untranslate.text.lines import read_lines
from untranslate.text.phrase_pairs import load_phrase_pairs

_DEV_FIGURES = {
    "valid_num_updates": "Updates",
    "valid_bertscore": "Dev BERTScore F1",
    "valid_damaged": "Dev share damaged",
}


def export(
    prepared: Path,
    system: Path,
    out: Path,
    *,
    beam: int = 5,
    phrases: Path | None = None,
    original: str = "",
    translated: str = "",
) -> None:
    """ORIGINAL and TRANSLATED name the training files in the model card."""

    def sentences(name: str) -> Iterator[list[str]]:
        return (codec.join_subwords(line.split()) for line in read_lines(prepared / "subwords" / name))

    for name in codec.FILES:
        shutil.copyfile(prepared / "text" / name, out / name)
    mined = (pair for path in system.glob("pairs/*.tsv") for pair in read_pairs(path))
    pairs = sorted({(pair.translated, pair.original) for pair in mined})
    lexicon = Lexicon.learn(
        sentences("train.original"),
        sentences("train.translated"),
        sentences("valid.original"),
        pairs=((source.split(), target.split()) for source, target in pairs),
        phrases=load_phrase_pairs(phrases) if phrases else (),
    )
    lexicon.save(out / folder.LEXICON)
    text, best = codec.Codec(out), best_validation(system)
    card = Template(
        files("untranslate.rewriting").joinpath("card.md.jinja").read_text(encoding="utf-8")
    ).render(
        language=text.language,
        version=__version__,
        system=system.name,
        original=original,
        translated=translated,
        counts=json.loads((prepared / "report.json").read_text(encoding="utf-8")),
        longest=text.max_length - 1,
        beam=beam,
        phrases=len(lexicon.phrases),
        dev={title: best[key] for key, title in _DEV_FIGURES.items() if key in best},
    )
    (out / CARD).write_text(card + "\n", encoding="utf-8")
    write_manifest(out, beam=beam)


if __name__ == "__main__":
    run_step(export)
