import csv
import io
import json

import pytest
from hypothesis import given
from hypothesis import strategies as st

from untranslate import UserError
from untranslate.formats.json_records import json_records
from untranslate.formats.table_records import table_records
from untranslate.rewriting.files import read_records


def shouted(records):
    return "".join(record.with_text(record.text.upper()) for record in records)


def numbered(text):
    return enumerate(io.StringIO(text, newline=""), 1)


cell = st.text('ab ,;"\n\r|é', max_size=8)


@given(
    st.lists(st.tuples(cell, cell, cell), max_size=5),
    st.sampled_from(",;\t"),
    st.sampled_from([csv.QUOTE_MINIMAL, csv.QUOTE_ALL]),
)
def test_tables_agree_with_the_csv_module(rows, separator, quoting):
    def table(rows):
        text = io.StringIO()
        csv.writer(text, delimiter=separator, quoting=quoting).writerows([("id", "text", "note"), *rows])
        return text.getvalue()

    assert shouted(table_records(numbered(table(rows)), "text", "t", ",")) == table(
        [(a, b.upper(), c) for a, b, c in rows]
    )


values = st.recursive(
    st.none() | st.integers() | st.text(),
    lambda inner: st.dictionaries(st.sampled_from(["text", "}"]), inner),
)


@given(
    values,
    st.text('ab"\\\n{}:,é\u2028'),
    values,
    st.booleans(),
    st.sampled_from([(",", ":"), (" , ", " : ")]),
)
def test_json_changes_only_the_field(before, text, after, escape, separators):
    def line(text):
        return (
            json.dumps({"a": before, "text": text, "z": after}, ensure_ascii=escape, separators=separators)
            + "\r\n"
        )

    assert shouted(json_records(numbered(line(text)), "text", "j")) == line(text.upper())


@pytest.mark.parametrize(
    ("name", "field", "content"),
    [
        ("a.csv", "text", '\ufeffid;Text\r\n007;xx\r\n;\r\n\r\n1,50;"x; x"'),
        ("a.csv", "text", 'My report\n\nsep=,\n"id", "text" \n1, "x,x"\nTotal\n'),
        ("a.csv", "text", "text\nxx\n"),
        ("a.tsv", "text", 'id\ttext\n1\t"x, xx\n2\tx" x\n3\t"x" x\n4\t"x\n'),
        ("a.txt", "text", "text\tid\nx, x\t1\n"),
        ("a.JSONL", "t.en", '\ufeff{"n": 1.50, "t": {"de": "a", "en": "xx"}}\n\n{"t": {"en": null}}'),
        ("a", "text", '\n{"Text":"x"}\n'),
        ("a.txt", None, "\ufeffx\r\n\r\nx\u2028x"),
    ],
)
def test_files_as_people_save_them(tmp_path, name, field, content):
    (tmp_path / name).write_bytes(content.encode())
    assert shouted(read_records(tmp_path / name, field)) == content.replace("x", "X").replace("eXt", "ext")


@pytest.mark.parametrize(
    ("name", "field", "content", "message"),
    [
        ("a.csv", None, "text\n", "--field"),
        ("a.csv", "text", "id,body\n", "no column 'text'; it begins with: id,body"),
        ("a.csv", "text", "text,text\n", "2 columns are called"),
        ("a.csv", "text", "id,text\n1,a, b\n", "line 2: 3 cells where the header has 2"),
        ("a.csv", "text", 'id,text\n1,"a\n2,b\n', "line 2: a quoted cell is not closed"),
        ("a.jsonl", "text", '{"text": "a"}\n{"body": "b"}\n', "line 2: no field 'text' among body"),
        ("a.jsonl", "text", '{"text": 5}\n', "not a string"),
        ("a.json", "text", '[\n{"text": "a"}\n]', "line 1: not JSON Lines"),
    ],
)
def test_ambiguous_files_name_the_cause(tmp_path, name, field, content, message):
    (tmp_path / name).write_text(content)
    with pytest.raises(UserError, match=message):
        list(read_records(tmp_path / name, field))


def test_a_rewrite_neither_splits_a_cell_nor_makes_a_formula():
    _, row = table_records(numbered("id,text\n1,so =A1\n"), "text", "t", ",")
    assert row.with_text("so, =A1") == '1,"so, =A1"\n'
    assert row.with_text("=A1") == row.raw
