import json
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from untranslate.commands.options import AsJson, Device
from untranslate.errors import UserError
from untranslate.evaluation.defaults import METRICS


def evaluate(
    source: Annotated[Path, typer.Option(help="The translations, one sentence a line.")],
    output: Annotated[list[Path], typer.Option(help="A system's rewrites of them; may be repeated.")],
    name: Annotated[list[str] | None, typer.Option(help="A name for each --output.")] = None,
    original: Annotated[Path | None, typer.Option(help="Real originals to compare with.")] = None,
    judge: Annotated[list[Path] | None, typer.Option(help="From `detect train`; may be repeated.")] = None,
    lm: Annotated[
        Path | None, typer.Option(help="A run's lm-finetune folder, or a checkpoint in it.")
    ] = None,
    lang: Annotated[str, typer.Option(help="The language code of the texts.")] = "en",
    metrics: Annotated[str | None, typer.Option(help=f"Some of: {', '.join(METRICS)}.")] = None,
    bertscore_model: Annotated[str | None, typer.Option(help="A Hugging Face name or a folder.")] = None,
    spacy_model: Annotated[str | None, typer.Option(help="A spaCy pipeline's name or folder.")] = None,
    entailment_model: Annotated[str | None, typer.Option(help="A Hugging Face name or a folder.")] = None,
    as_json: AsJson = False,
    html: Annotated[Path | None, typer.Option(help="Also write a report to this file.")] = None,
    device: Device = "auto",
) -> None:
    """Measure whether rewrites lost their translationese, and whether they kept their meaning."""
    from untranslate.evaluation import evaluate as evaluation
    from untranslate.evaluation.report import render_report
    from untranslate.evaluation.request import Request
    from untranslate.evaluation.table import terminal_table
    from untranslate.outputs import output_file
    from untranslate.text.languages import known_language

    request = Request(
        source=source,
        outputs=_named(output, name),
        original=original,
        judges=judge or [],
        lm=lm,
        language=known_language(lang, "--lang"),
        metrics=None if metrics is None else metrics.lower().replace(",", " ").split(),
        bertscore_model=bertscore_model,
        spacy_model=spacy_model,
        entailment_model=entailment_model,
        device=device,
    )
    models = [Path(model) for model in (bertscore_model, spacy_model, entailment_model) if model]
    inputs = [source, *output, original, *request.judges, lm, *models]
    # Opened first, so that a bad path fails before the work.
    with output_file(html, inputs=inputs) if html else nullcontext() as report:
        result = evaluation.evaluate(request)
        if report:
            report.write(render_report(result).encode())
    print(json.dumps(result, ensure_ascii=False) if as_json else terminal_table(result).rstrip())


def _named(outputs: list[Path], names: list[str] | None) -> dict[str, Path]:
    if not names:
        distinct = len({path.name for path in outputs}) == len(outputs)
        names = [path.name if distinct else str(path) for path in outputs]
        names = [f"./{name}" if name in ("translations", "originals") else name for name in names]
    if len({*names, "translations", "originals"}) != len(outputs) + 2 or len(names) != len(outputs):
        raise UserError("each --output needs a --name of its own, other than 'translations' and 'originals'")
    return dict(zip(names, outputs, strict=True))
