import json
import sys
from pathlib import Path
from typing import Annotated, Literal

import typer

from untranslate.commands.options import Device
from untranslate.errors import UserError


def bleu(
    hypotheses: Annotated[
        list[Path], typer.Argument(metavar="HYPOTHESIS...", help="System outputs. The first is the baseline.")
    ],
    source: Annotated[Path, typer.Option(help="Plain text, WMT SGML or WMT XML, as are the other files.")],
    reference: Annotated[list[Path], typer.Option(help="A human translation; may be repeated.")],
    name: Annotated[list[str] | None, typer.Option(help="A name for each HYPOTHESIS.")] = None,
    source_lang: Annotated[
        str | None, typer.Option(metavar="CODE", help="[default: from the source file or its name]")
    ] = None,
    origins: Annotated[
        Path | None, typer.Option(help="For each segment, the code of the language it was first written in.")
    ] = None,
    judge: Annotated[
        Path | None, typer.Option(help="A judge of the source language, to predict unknown origins.")
    ] = None,
    tokenize: Annotated[
        Literal["13a", "intl", "zh", "ja-mecab", "ko-mecab", "char", "none"] | None,
        typer.Option(help="sacreBLEU's tokeniser.  [default: its choice for the target language]"),
    ] = None,
    as_json: Annotated[bool, typer.Option("--json", help="Print a list with one object a system.")] = False,
    device: Device = "auto",
) -> None:
    """Score translations on the whole test set, its original sources and its translated sources."""
    from untranslate.bleu.origins import label_origins, optional_judge
    from untranslate.bleu.scores import score_systems
    from untranslate.bleu.table import notes, terminal_tables
    from untranslate.corpora.test_sets import read_test_set

    if name and not len(name) == len(set(name)) == len(hypotheses):
        raise UserError("each HYPOTHESIS needs a --name of its own")
    test_set = read_test_set(source, reference, origins, source_lang)
    outputs: dict[str, list[str]] = {}
    for index, path in enumerate(hypotheses):
        for title, lines in test_set.read_hypotheses(path, name[index] if name else None).items():
            outputs[f"{title} ({index + 1})" if title in outputs else title] = lines
    labels = label_origins(
        test_set.sources, test_set.origins, test_set.source_language, optional_judge(judge, device)
    )
    results = score_systems(outputs, test_set.references, labels, tokenize, test_set.target_language)
    if not as_json:
        sys.stdout.write(terminal_tables(results))
        return
    print(json.dumps(results, ensure_ascii=False))
    for note in notes(results):
        print(note, file=sys.stderr)
