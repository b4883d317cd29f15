"""A test set for translation: sources, references and the language in which each was first written."""

import re
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from pathlib import Path

from untranslate.corpora.wmt import Key, Segments, read_segments
from untranslate.errors import UserError
from untranslate.text.languages import is_registered, language_code
from untranslate.text.lines import read_lines

_NAMED_LANGUAGE = re.compile(r"\.([a-z]{2})(?:\.(?:sgml?|txt))?$")


@dataclass(frozen=True)
class TestSet:
    """Only the segments that are scored: those with a reference, outside WMT's test suites."""

    __test__ = False

    source: Segments
    keys: list[Key]
    sources: list[str]
    references: list[list[str | None]]  # [translator][segment]
    origins: list[str | None]
    source_language: str | None
    target_language: str | None

    def read_hypotheses(self, path: Path, name: str | None = None) -> dict[str, list[str]]:
        """The outputs in a file, by system, in the order of `sources`."""
        hypotheses, name = read_segments(path, "hyp"), name or str(path)
        outputs = {}
        for system, texts in hypotheses.versions.items():
            aligned = _align(texts, hypotheses, self.source, self.keys)
            if missing := [key for key in self.keys if key not in aligned]:
                raise UserError(
                    f"{path} has {len(texts)} segments, but {self.source.path} has {len(self.keys)}: "
                    f"it lacks segment {missing[0][1]} of document {missing[0][0]}"
                )
            title = f"{name}:{system}" if len(hypotheses.versions) > 1 else name
            outputs[title] = [aligned[key] for key in self.keys]
        return outputs


def read_test_set(
    source_path: Path,
    reference_paths: Path | Sequence[Path],
    origins_path: Path | None = None,
    language: str | None = None,
) -> TestSet:
    """`language` is that of the source, for when neither the file nor its name tells."""
    source = read_segments(source_path, "src")
    paths = [reference_paths] if isinstance(reference_paths, Path) else reference_paths
    files = [read_segments(path, "ref") for path in paths]
    references = [version for file in files for version in _references(file, source)]
    texts = _first(source)
    keys = [key for key in _outside_suites(source) if any(key in version for version in references)]
    while (
        source.layout == "plain"
        and keys
        and not any(version.get(keys[-1]) for version in (texts, *references))
    ):
        keys.pop()
    if not keys:
        raise UserError(f"no segment of {source_path} has both text and a reference")

    if origins_path:
        listed = {("", str(number)): code or "" for number, code in enumerate(read_origins(origins_path))}
        origins = _align(listed, Segments(origins_path, "plain"), source, keys)
    elif marked := next((file for file in files if file.origins and not source.origins), None):
        origins = _align({key: marked.origins.get(key, "") for key in _first(marked)}, marked, source, keys)
    else:
        origins = source.origins
    return TestSet(
        source,
        keys,
        [texts[key] for key in keys],
        [[version.get(key) for key in keys] for version in references],
        [language_code(origins.get(key, ""), f"{source_path}, document {key[0]}") for key in keys],
        language_code(language, "the source language") if language else _language_of(source),
        _language_of(files[0]),
    )


def read_origins(path: Path) -> Iterator[str | None]:
    """One language a line, or None where it is unknown."""
    for number, line in enumerate(read_lines(path), 1):
        yield language_code(line, f"{path}, line {number}")


def _language_of(file: Segments) -> str | None:
    if file.language:
        return language_code(file.language, str(file.path))
    named = _NAMED_LANGUAGE.search(file.path.name.lower().removesuffix(".gz"))
    code = language_code(named[1], str(file.path)) if named else None
    return code if code and is_registered(code) else None


def _references(file: Segments, source: Segments) -> list[dict[Key, str]]:
    """Each translator's texts. Only XML may leave segments untranslated, by omission or as empty ones."""
    versions = [_align(texts, file, source, []) for texts in file.versions.values()]
    if file.layout == "xml":
        return [{key: text for key, text in version.items() if text} for version in versions]
    expected, covered = _outside_suites(source), {key for version in versions for key in version}
    if not covered.issuperset(expected):
        raise UserError(f"{source.path} has {len(expected)} segments, but {file.path} has {len(covered)}")
    return versions


def _first(segments: Segments) -> dict[Key, str]:
    return next(iter(segments.versions.values()))


def _outside_suites(source: Segments) -> list[Key]:
    return [key for key in _first(source) if key not in source.in_suites]


def _align(texts: dict[Key, str], file: Segments, source: Segments, scored: list[Key]) -> dict[Key, str]:
    """`texts` under the source's keys: by name if both files name their segments, else by position."""
    every = _first(source)
    if "plain" not in (file.layout, source.layout):
        if stray := [key for key in texts if key not in every]:
            document, segment = stray[0]
            raise UserError(
                f"{file.path} has segment {segment} of document {document}; {source.path} has not"
            )
        return texts
    lines, usual = list(texts.values()), _outside_suites(source)
    # The closest length first. Past the end of the shorter side, only blank lines may follow.
    for keys in sorted(filter(None, (list(every), usual, scored)), key=lambda k: abs(len(k) - len(lines))):
        if not any(lines[len(keys) :]) and not any(every[key] for key in keys[len(lines) :]):
            return dict.fromkeys(keys, "") | dict(zip(keys, lines, strict=False))
    suites = f", or {len(every)} with its test suites" if source.in_suites else ""
    raise UserError(f"{file.path} has {len(texts)} segments, but {source.path} has {len(usual)}{suites}")
