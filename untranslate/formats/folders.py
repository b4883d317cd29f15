"""The files that a command is to read, when it is given several or a folder."""

import os
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path

from untranslate.errors import UserError
from untranslate.files import real_path
from untranslate.formats.names import RECORDS, ending, format_by_name, named_format

# Text that nobody means to have edited when naming a project's folder.
_NO_DOCUMENT = re.compile(
    r"(?i)(?:licen[cs]e|copying|requirements|cmakelists|robots)(?:[-.]\w+)?\.(?:txt|md)"
)
_UNREAD_DOCUMENTS = ("rst", "tex", "adoc", "asciidoc", "org", "typ", "doc", "docm", "odt", "rtf", "sdlxliff")


def find_files(
    inputs: Sequence[Path], *, format: str | None = None, records: bool = False, outside: Path | None = None
) -> list[Path]:
    """Named files as they are. From folders, the files of `format`, or else all records or all documents.

    Hidden files, links, licences, `node_modules` and the folder `outside` are passed over.
    """
    wanted = named_format(format).replace("wrapped", "lines") if format else None
    files: dict[Path, Path] = {}
    for path in inputs:
        found = [path]
        if path.is_dir():
            kinds = ((file, format_by_name(file)) for file in _walk(path, outside and real_path(outside)))
            found = [
                f
                for f, kind in kinds
                if kind and (kind == wanted if wanted else (kind in RECORDS) == records)
            ]
        if not found:
            advice = "" if records or wanted else "; for records, name the field with --field"
            raise UserError(
                f"{path} holds no {wanted or ('record' if records else 'document')} files{advice}"
            )
        for file in found:
            files.setdefault(real_path(file), file)
    return list(files.values())


def unread_documents(inputs: Sequence[Path]) -> Counter[str]:
    """How many documents in these folders have a format that we do not read, by ending."""
    endings = (ending(file) for path in inputs if path.is_dir() for file in _walk(path, None))
    return Counter(name for name in endings if name in _UNREAD_DOCUMENTS)


def _walk(folder: Path, outside: Path | None) -> Iterator[Path]:
    for entry in sorted(os.scandir(folder), key=lambda entry: entry.name):
        path = folder / entry.name
        # Word leaves a file whose name begins with `~$` beside an open document.
        if entry.name.startswith((".", "~$")) or entry.name == "node_modules":
            continue
        if entry.is_dir(follow_symlinks=False) and real_path(path) != outside:
            yield from _walk(path, outside)
        elif entry.is_file(follow_symlinks=False) and not _NO_DOCUMENT.fullmatch(entry.name):
            yield path
