"""Parquet, a batch of rows at a time. Other columns stay as Arrow data, so no value is ever converted."""

import shutil
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass
from functools import cache, partial
from itertools import chain, groupby, islice
from pathlib import Path
from typing import Any, BinaryIO, NamedTuple, cast

import pyarrow as pa
import pyarrow.parquet as pq

from untranslate.errors import UserError
from untranslate.formats.fields import enter_list, enter_object, joined
from untranslate.formats.strings import read_string
from untranslate.formats.units import Document, Text, Unit

_BATCH_ROWS = 1024
# A row group is written at once, so one that takes more memory than this is split.
_LARGEST_GROUP_BYTES = 256 << 20
_STRINGS = (pa.string(), pa.large_string(), pa.string_view(), pa.null())


class _Place(NamedTuple):
    row: int
    path: str
    at: int  # in the innermost array


@dataclass
class _Batch:
    group: int
    rows: pa.RecordBatch


@dataclass(slots=True)
class _Row(Unit):
    batch: _Batch | None = None


def parquet_document(path: Path, fields: Sequence[str]) -> Document:
    """The output has the input's schema, metadata, compression and row groups."""
    with _read_errors(path):
        schema = pq.read_schema(path)
        for field in fields:
            kind = _descend(_as_struct(pa.RecordBatch.from_pylist([], schema)), field, [])[0].type
            if _is_list(kind):
                enter_list("", field)
            if (kind.value_type if pa.types.is_dictionary(kind) else kind) not in _STRINGS:
                raise UserError(f"the field '{field}' holds {kind}, not a string")
    return Document(str(path), "parquet", _units(path, fields), partial(_write, path))


@contextmanager
def _read_errors(path: Path) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, UnicodeDecodeError) as error:
        raise UserError(f"cannot read {path} as Parquet: {str(error).partition(chr(10))[0]}") from None
    except UserError as error:
        raise UserError(f"{path}: {error}") from None


def _batches(path: Path) -> Iterator[_Batch]:
    with _read_errors(path), pq.ParquetFile(path, buffer_size=1 << 20, pre_buffer=False) as source:
        for group in range(source.num_row_groups):
            for rows in source.iter_batches(_BATCH_ROWS, row_groups=[group], use_threads=False):
                yield _Batch(group, rows)


def _units(path: Path, fields: Sequence[str]) -> Iterator[Unit]:
    number = 0
    for batch in _batches(path):
        lookup = cache(partial(_by_row, batch.rows))
        for row in range(len(batch.rows)):
            number += 1
            texts: dict[str, Text] = {}
            try:
                for field in fields:
                    for where, value in lookup(field)[row]:
                        text = texts.setdefault(where, read_string(value))
                        text.field, text.path = text.field or field, where
            except (UserError, UnicodeDecodeError) as error:
                raise UserError(f"{path}, row {number}: {error}") from None
            yield _Row(number, list(texts.values()), values=partial(_values, lookup, row), batch=batch)


def _values(lookup: Callable[[str], list[list[tuple[str, Any]]]], row: int, field: str) -> list[str]:
    values = (value for _, value in lookup(field)[row])
    return [str(value).lower() if isinstance(value, bool) else str(value) for value in values]


def _by_row(rows: pa.RecordBatch, field: str) -> list[list[tuple[str, Any]]]:
    leaves, places, _ = _find(rows, field)
    values = leaves.to_pylist()
    found: list[list[tuple[str, Any]]] = [[] for _ in range(len(rows))]
    for row, where, index in places:
        if values[index] is not None:
            found[row].append((where, values[index]))
    return found


def _as_struct(rows: pa.RecordBatch) -> pa.StructArray:
    return pa.StructArray.from_arrays(rows.columns, fields=list(rows.schema))


def _is_list(kind: pa.DataType) -> bool:
    return bool(pa.types.is_list(kind) or pa.types.is_large_list(kind) or pa.types.is_fixed_size_list(kind))


def _find(rows: pa.RecordBatch, field: str) -> tuple[pa.Array, list[_Place], Callable[[pa.Array], pa.Array]]:
    return _descend(_as_struct(rows), field, [_Place(row, "", row) for row in range(len(rows))])


def _descend(
    array: pa.Array, path: str, places: list[_Place], where: str = ""
) -> tuple[pa.Array, list[_Place], Callable[[pa.Array], pa.Array]]:
    """The innermost array, the places in it that `path` means, and how to rebuild `array` round another."""
    if not path:
        return array, places, lambda leaves: leaves
    if array.offset:
        array = pa.concat_arrays([array])
    kind, mask = array.type, array.is_null() if array.null_count else None
    if mask is not None:
        is_null = mask.to_pylist()
        places = [place for place in places if not is_null[place.at]]
    if pa.types.is_struct(kind):
        key, rest = enter_object([member.name for member in kind], path)
        places = [_Place(row, joined(parent, key), index) for row, parent, index in places]
        leaves, places, inner = _descend(array.field(key), rest, places, joined(where, key))

        def rebuild(new: pa.Array) -> pa.Array:
            members = [inner(new) if m.name == key else array.field(i) for i, m in enumerate(kind)]
            return pa.StructArray.from_arrays(members, fields=list(kind), mask=mask)

        return leaves, places, rebuild
    if not _is_list(kind):
        raise UserError(f"no field '{path}' in '{where}', which holds {kind}")
    wanted, rest = enter_list(path, where)
    is_fixed = pa.types.is_fixed_size_list(kind)
    offsets = [i * kind.list_size for i in range(len(array) + 1)] if is_fixed else array.offsets.to_pylist()
    places = [
        _Place(row, joined(parent, item), offsets[index] + item)
        for row, parent, index in places
        for item in range(offsets[index + 1] - offsets[index])
        if wanted in (None, item)
    ]
    leaves, places, inner = _descend(array.values, rest, places, where + "[]")
    shape = () if is_fixed else (array.offsets,)
    return leaves, places, lambda new: type(array).from_arrays(*shape, inner(new), type=kind, mask=mask)


def _batch_of(unit: Unit) -> _Batch:
    return cast(_Batch, cast(_Row, unit).batch)


def _edited(units: list[Unit]) -> _Batch:
    rows = _batch_of(units[0]).rows
    changed = [(row, text) for row, unit in enumerate(units) for text in unit.texts if text.changes]
    new = {(row, text.path): text.edited for row, text in changed}
    for field in {text.field or "" for _, text in changed}:
        leaves, places, rebuild = _find(rows, field)
        values = leaves.to_pylist()
        for row, where, index in places:
            values[index] = new.get((row, where), values[index])
        whole = rebuild(pa.array(values, leaves.type))
        rows = pa.RecordBatch.from_arrays(whole.flatten(), schema=rows.schema)
    if any(unit.dropped for unit in units):
        kept = [rows.slice(row, 1) for row, unit in enumerate(units) if not unit.dropped]
        rows = pa.concat_batches(kept) if kept else rows.slice(0, 0)
    return _Batch(_batch_of(units[0]).group, rows)


def _writer_options(source: pq.ParquetFile) -> dict[str, Any]:
    columns = [source.schema.column(index) for index in range(source.metadata.num_columns)]
    options: dict[str, Any] = {
        "use_deprecated_int96_timestamps": any(column.physical_type == "INT96" for column in columns),
        "use_compliant_nested_type": not any(".list.item" in column.path for column in columns),
    }
    if source.num_row_groups:
        chunks = [source.metadata.row_group(0).column(index) for index in range(len(columns))]
        codecs = {chunk.path_in_schema: chunk.compression.replace("UNCOMPRESSED", "NONE") for chunk in chunks}
        options["compression"] = codecs if len(set(codecs.values())) > 1 else next(iter(codecs.values()))
    return options


def _write(path: Path, stream: BinaryIO, units: Iterable[Unit]) -> None:
    """Nothing is encoded until the first change. Without one, the file is copied."""
    batches = (list(together) for _, together in groupby(units, key=lambda unit: id(_batch_of(unit))))
    for unchanged, own in enumerate(batches):
        if any(unit.dropped or any(text.changes for text in unit.texts) for unit in own):
            edited = map(_edited, chain([own], batches))
            _encode(path, stream, chain(islice(_batches(path), unchanged), edited))
            return
    with path.open("rb") as source:
        shutil.copyfileobj(source, stream)


def _encode(path: Path, stream: BinaryIO, batches: Iterable[_Batch]) -> None:
    with pq.ParquetFile(path) as source:
        schema, options, metadata = source.schema_arrow, _writer_options(source), source.metadata.metadata
    with pq.ParquetWriter(stream, schema, store_schema=False, **options) as writer:
        for _, group in groupby(batches, key=lambda batch: batch.group):
            while held := _what_fits(group):
                if table := pa.Table.from_batches(held, schema):
                    writer.write_table(table, row_group_size=len(table))
                del held, table
        if metadata:  # It includes Arrow's own account of the schema, if the source had one.
            writer.add_key_value_metadata(metadata)


def _what_fits(batches: Iterator[_Batch]) -> list[pa.RecordBatch]:
    held, size = [], 0
    while size < _LARGEST_GROUP_BYTES and (batch := next(batches, None)):
        held.append(batch.rows)
        size += batch.rows.nbytes
    return held
