"""Carries out `untranslate teach`."""

import sys
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from untranslate.errors import UserError
from untranslate.formats.folders import find_files
from untranslate.formats.glossary import read_glossary
from untranslate.formats.opening import open_document
from untranslate.formats.units import Unit
from untranslate.outputs import output_file
from untranslate.rewriting.chunks import characters, decide
from untranslate.rewriting.engine import Engine
from untranslate.rewriting.files import progress_bar
from untranslate.rewriting.outside import outside_engine, spending
from untranslate.rewriting.outside_settings import Outside
from untranslate.teaching.lessons import Lesson, lessons_of
from untranslate.teaching.markers import find_markers
from untranslate.text.sentences import SentenceSplitter


def write_edits(
    inputs: Sequence[Path],
    output: Path,
    outside: Outside,
    *,
    format: str | None = None,
    fields: Sequence[str] = (),
    original: Path | None = None,
    keep: Path | None = None,
    **guard_options: Any,
) -> None:
    """The summary goes to standard error. All input is read before the first request is paid for."""
    if not outside.is_chosen:
        raise UserError("name the teacher: --llm URL with --llm-model NAME, or --proposals FILE")
    if original and outside.proposals:
        raise UserError("--original adds to an LLM's prompt, so it works only with --llm")
    sources = find_files(inputs, format=format, records=bool(fields))
    if outside.proposals and len(sources) > 1:
        raise UserError("--proposals goes with one input file")
    read = [path for path in (*sources, original, keep, *outside.inputs) if path]
    with output_file(output, inputs=read) as stream:
        units = _read(sources, format, fields)
        markers = _markers(units, original) if original else None
        terms = read_glossary(keep) if keep else []
        engine = outside_engine(outside, sources[0], keep=terms, markers=markers, **guard_options)
        lessons = list({lesson.as_json(): lesson for lesson in _lessons(engine, units)}.items())
        _say(_summary([lesson for _, lesson in lessons]))
        if spent := spending(engine):
            _say("LLM: " + ", ".join(f"{name}: {count:,}" for name, count in spent.items()))
        if not any(lesson.edits for _, lesson in lessons):
            raise UserError("no edit was kept, so there is nothing to learn; rewrite --explain shows why")
        stream.writelines(f"{row}\n".encode() for row, lesson in lessons if not lesson.left_out)


def _read(sources: Sequence[Path], format: str | None, fields: Sequence[str]) -> list[Unit]:
    units: list[Unit] = []
    for source in sources:
        document = open_document(source, format=format, fields=fields)
        units += (unit for unit in document.units if unit.passages)
        for hint in document.hints:
            _say(f"note: {hint}")
    if not units:
        raise UserError(f"there is no text in {', '.join(map(str, sources[:3]))}")
    return units


def _texts(units: Sequence[Unit]) -> Iterator[str]:
    return (passage.text for unit in units for passage in unit.passages)


def _markers(translations: Sequence[Unit], original: Path) -> dict[str, list[str]] | None:
    markers = find_markers(_texts(translations), _texts(_read(find_files([original]), None, ())))
    if not any(markers.values()):
        _say(f"note: no phrase sets the input apart from {original}; that takes some thousand sentences each")
        return None
    for side, phrases in markers.items():
        _say(f"More common in {side} text: {' | '.join(phrases) or 'nothing'}")
    return markers


def _lessons(engine: Engine, units: Sequence[Unit]) -> Iterator[Lesson]:
    splitter = SentenceSplitter.for_language(engine.language)
    with progress_bar(sum(characters(unit.passages) for unit in units)) as progress:
        for unit, outcomes in decide(engine, units, progress.update):
            for passage, outcome in zip(unit.passages, outcomes, strict=True):
                yield from lessons_of(passage.text, outcome, splitter)


def _summary(lessons: Sequence[Lesson]) -> str:
    left_out = Counter(lesson.left_out for lesson in lessons if lesson.left_out)
    edited, edits = sum(bool(lesson.edits) for lesson in lessons), sum(len(each.edits) for each in lessons)
    reasons = ", ".join(f"{reason}: {count:,}" for reason, count in left_out.most_common())
    return (
        f"{len(lessons):,} sentences: {edited:,} with {edits:,} edits, "
        f"{len(lessons) - edited - left_out.total():,} to leave alone, {left_out.total():,} left out"
        + (f" ({reasons})" if reasons else "")
    )


def _say(line: str) -> None:
    print(line, file=sys.stderr)
