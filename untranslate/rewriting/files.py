"""A file in, the same file out."""

import json
from collections import Counter
from collections.abc import Iterator
from dataclasses import asdict
from itertools import chain, tee
from pathlib import Path
from typing import BinaryIO

from tqdm import tqdm

from untranslate.errors import UserError
from untranslate.formats.json_records import json_records
from untranslate.formats.records import Record, content_start, plain_records
from untranslate.formats.table_records import table_records
from untranslate.rewriting.rewriter import Rewriter
from untranslate.text.lines import name_of, read_raw_lines

_JSON, _TABLES = (".jsonl", ".ndjson", ".json"), {".csv": ",", ".tsv": "\t", ".tab": "\t"}


def read_records(path: Path | None, field: str | None) -> Iterator[Record]:
    """Plain text without `field`. With it, the file's name or else its first character tells the kind."""
    lines, name = enumerate(read_raw_lines(path), 1), name_of(path)
    suffix = Path(name.lower().removesuffix(".gz")).suffix
    if field is None:
        if suffix in (*_JSON, *_TABLES):
            raise UserError(f"{name} holds records: name the field to rewrite with --field")
        return plain_records(lines)
    head, first = [], ""
    for number, raw in lines:
        head.append((number, raw))
        if first := raw[content_start(raw) :].strip():
            break
    if suffix in _JSON or (suffix not in _TABLES and first.startswith("{")):
        return json_records(chain(head, lines), field, name)
    return table_records(chain(head, lines), field, name, _TABLES.get(suffix, "\t"))


def rewrite_file(
    rewriter: Rewriter, records: Iterator[Record], out: BinaryIO, notes: BinaryIO | None
) -> Counter[str]:
    """Returns counts for a summary."""
    counts: Counter[str] = Counter()
    to_write, to_rewrite = tee(records)
    results = rewriter.stream(record.text for record in to_rewrite)
    with tqdm(results, unit=" lines", disable=None, leave=False) as progress:
        for result, record in zip(progress, to_write, strict=True):
            out.write(record.with_text(result.text).encode())
            counts["texts"] += bool(record.text.strip())
            counts["changed"] += result.text != record.text
            for note in result.notes:
                counts["kept" if note.kept else note.reason if note.after is None else "refused"] += 1
                if notes:
                    entry = json.dumps({"line": record.line, **asdict(note)}, ensure_ascii=False)
                    notes.write(entry.encode(errors="backslashreplace") + b"\n")
    return counts
