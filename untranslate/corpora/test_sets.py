"""A test set for translation: sources, references and the language in which each was first written."""

import re
from collections.abc import Iterator
from dataclasses import dataclass
from pathlib import Path

from untranslate.corpora.wmt import Key, Segments, read_segments
from untranslate.errors import UserError
from untranslate.text.lines import read_lines

_LANGUAGE = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*")
_NO_LANGUAGE = ("", "xx", "und", "any", "unknown")
_NAMED_LANGUAGE = re.compile(r"\.([a-z]{2})(?:\.(?:sgml?|txt))?(?:\.gz)?$")


@dataclass(frozen=True)
class TestSet:
    """Only segments that have a reference: WMT's XML also holds test suites, which have none."""

    __test__ = False

    source: Segments
    keys: list[Key]
    sources: list[str]
    references: list[list[str | None]]  # [translator][segment]
    origins: list[str | None]
    source_language: str | None

    def read_hypotheses(self, path: Path) -> dict[str, list[str]]:
        """The outputs in a file, by system, in the order of `sources`."""
        hypotheses = read_segments(path, "hyp")
        outputs = {}
        for system, texts in hypotheses.versions.items():
            aligned = _align(texts, hypotheses, self.source, self.keys)
            if missing := [key for key in self.keys if key not in aligned]:
                raise UserError(
                    f"{path} has {len(texts)} segments, but {self.source.path} has {len(self.keys)}: "
                    f"it lacks segment {missing[0][1]} of document {missing[0][0]}"
                )
            name = f"{path}:{system}" if len(hypotheses.versions) > 1 else str(path)
            outputs[name] = [aligned[key] for key in self.keys]
        return outputs


def read_test_set(
    source_path: Path, reference_path: Path, origins_path: Path | None = None, language: str | None = None
) -> TestSet:
    source, reference = read_segments(source_path, "src"), read_segments(reference_path, "ref")
    texts = _first(source)
    references = [_align(version, reference, source, []) for version in reference.versions.values()]
    keys = [key for key in texts if any(key in version for version in references)]
    if len(keys) < len(texts) and not source.language:
        raise UserError(f"{source_path} has {len(texts)} segments, but {reference_path} has {len(keys)}")

    if origins_path:
        listed = {("", str(number)): code or "" for number, code in enumerate(read_origins(origins_path))}
        origins = _align(listed, Segments(origins_path, marked_up=False), source, keys)
    elif source.origins or not reference.origins:
        origins = source.origins
    else:
        marked = {key: reference.origins.get(key, "") for key in _first(reference)}
        origins = _align(marked, reference, source, keys)
    named = _NAMED_LANGUAGE.search(source_path.name.lower())
    return TestSet(
        source,
        keys,
        [texts[key] for key in keys],
        [[version.get(key) for key in keys] for version in references],
        [language_code(origins.get(key, ""), f"{source_path}, document {key[0]}") for key in keys],
        language_code(language or source.language or (named[1] if named else ""), "the source language"),
    )


def read_origins(path: Path) -> Iterator[str | None]:
    for number, line in enumerate(read_lines(path), 1):
        yield language_code(line, f"{path}, line {number}")


def language_code(text: str, where: str) -> str | None:
    """`en` for `EN` or `en-GB`, and None for what stands for an unknown language."""
    code = text.strip().lower()
    if code in _NO_LANGUAGE:
        return None
    if not (match := _LANGUAGE.fullmatch(code)):
        raise UserError(f"{where}: {text[:40]!r} is not a language code, such as en")
    return match[1]


def _first(segments: Segments) -> dict[Key, str]:
    return next(iter(segments.versions.values()))


def _align(texts: dict[Key, str], file: Segments, source: Segments, scored: list[Key]) -> dict[Key, str]:
    """`texts` under the source's keys: by name if both files name their segments, else by position."""
    every = _first(source)
    if file.marked_up and source.marked_up:
        if stray := [key for key in texts if key not in every]:
            document, segment = stray[0]
            raise UserError(
                f"{file.path} has segment {segment} of document {document}; {source.path} has not"
            )
        return texts
    for keys in (list(every), scored):
        if len(keys) == len(texts):
            return dict(zip(keys, texts.values(), strict=True))
    raise UserError(f"{file.path} has {len(texts)} segments, but {source.path} has {len(every)}")
