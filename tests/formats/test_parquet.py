import io
import random

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from editing import NEW, OLD, Scripted, Wild, edit_file, words_in

from untranslate import UserError
from untranslate.formats import parquet_rows
from untranslate.formats.opening import open_document

MESSAGE = pa.struct([("role", pa.string()), ("content", pa.string()), ("at", pa.timestamp("ns"))])
FIELDS = ["text", "messages[].content", "tags.1", "pair[]", "label"]


def table(sentence):
    messages = [{"role": OLD, "content": sentence, "at": 1_000_000_001}, None, {"content": None}]
    columns = {
        "text": pa.array([None, None, sentence, "", sentence], pa.large_string()),
        "big": pa.array([2**60 + 1, None, 1, 2, 3]),
        "messages": pa.array([None, None, messages, [], messages], pa.list_(MESSAGE)),
        "tags": pa.array([None, [], [OLD], [OLD, sentence, OLD], None], pa.large_list(pa.string())),
        "pair": pa.array([[sentence, "a"]] * 5, pa.list_(pa.string(), 2)),
        "label": pa.array([None, None, sentence, "a", sentence]).dictionary_encode(),
    }
    return pa.table(columns, metadata={"huggingface": '{"info": {}}'})


def layout(source):
    file = pq.ParquetFile(source)
    groups = [file.metadata.row_group(index) for index in range(file.num_row_groups)]
    chunks = [
        (group.num_rows, group.column(i).compression) for group in groups for i in range(group.num_columns)
    ]
    return file.schema, file.schema_arrow, file.metadata.metadata, chunks


def plain(source):
    read = pq.read_table(source)
    return read.set_column(5, "label", read["label"].cast(pa.string()))


@pytest.mark.parametrize(
    "options",
    [{"compression": "zstd"}, {"compression": "none", "use_compliant_nested_type": False}],
    ids=["zstd", "old"],
)
def test_schema_metadata_codec_and_row_groups_stay(tmp_path, options):
    for name, sentence in [("old.parquet", OLD), ("new.parquet", NEW)]:
        pq.write_table(table(sentence), tmp_path / name, row_group_size=2, **options)
    result = edit_file(tmp_path / "old.parquet", fields=FIELDS).content
    assert plain(io.BytesIO(result)) == plain(tmp_path / "new.parquet")
    assert layout(io.BytesIO(result)) == layout(tmp_path / "old.parquet")
    unedited = edit_file(tmp_path / "old.parquet", Scripted({}), fields=FIELDS).content
    assert unedited == (tmp_path / "old.parquet").read_bytes()


def test_random_edits_reach_their_own_rows(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet_rows, "_BATCH_ROWS", 7)
    chance, path = random.Random(1), tmp_path / "a.parquet"
    texts = [[{"c": f"zza {row} *zzb zzc*\nzzd zze."}] * chance.randrange(3) for row in range(100)]
    pq.write_table(pa.table({"id": range(100), "m": texts}), path, row_group_size=30)
    edited = edit_file(path, Wild(1), fields=["m[].c"])
    before = layout(path)
    path.write_bytes(edited.content)
    assert words_in(path, fields=["m[].c"]) == edited.expected and "zzone" in edited.expected
    assert layout(path) == before and pq.read_table(path)["id"].to_pylist() == list(range(100))


@pytest.mark.parametrize("wanted", [[], [0, 1, 2], [0, 4]])
def test_rows_can_be_grouped_and_dropped(tmp_path, wanted):
    pq.write_table(table(OLD), path := tmp_path / "a.parquet", row_group_size=2)
    document = open_document(path, fields=["text"])
    units = list(document.units)
    assert [unit.values("big") for unit in units[:2]] == [[str(2**60 + 1)], []]
    for row, unit in enumerate(units):
        unit.dropped = row not in wanted
    document.write(stream := io.BytesIO(), units)
    assert plain(stream) == plain(path).take(pa.array(wanted, pa.int64()))


def test_a_row_group_too_large_to_hold_is_split(tmp_path, monkeypatch):
    monkeypatch.setattr(parquet_rows, "_BATCH_ROWS", 10)
    monkeypatch.setattr(parquet_rows, "_LARGEST_GROUP_BYTES", 600)
    pq.write_table(pa.table({"text": [OLD] * 60}), path := tmp_path / "a.parquet")
    result = pq.ParquetFile(io.BytesIO(edit_file(path, fields=["text"]).content))
    assert result.num_row_groups == 3 and result.read()["text"].to_pylist() == [NEW] * 60


@pytest.mark.parametrize(
    ("field", "message"),
    [
        ("big", "holds int64"),
        ("body", "no field 'body' among text"),
        ("messages.content", r"messages\[\].content"),
    ],
)
def test_a_wrong_field_is_refused_before_any_row_is_read(tmp_path, field, message):
    pq.write_table(table(OLD), path := tmp_path / "a.parquet")
    with pytest.raises(UserError, match=message):
        open_document(path, fields=[field])
    path.write_bytes(path.read_bytes()[:-20])
    with pytest.raises(UserError, match="as Parquet"):
        open_document(path, fields=[field])
