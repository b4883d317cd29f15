"""JSON and tables."""

import csv
import io
import json

import pytest
from editing import NEW, OLD, Scripted, edit_text
from hypothesis import given
from hypothesis import strategies as st

from untranslate import UserError
from untranslate.formats.json_rows import json_units
from untranslate.formats.opening import open_document
from untranslate.formats.table_rows import table_units
from untranslate.formats.units import text_document
from untranslate.text.passages import Change


def written(document, units):
    document.write(stream := io.BytesIO(), units)
    return stream.getvalue().decode()


def shouted(document):
    units = list(document.units)
    for text in (text for unit in units for text in unit.texts):
        text.changes = [Change(at, at + 1, c.upper()) for at, c in enumerate(text.value) if c != c.upper()]
    return written(document, units)


def opened(folder, name, content, *fields):
    (folder / name).write_bytes(content.encode())
    return open_document(folder / name, fields=fields)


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

    units = table_units(io.StringIO(table(rows), newline=""), ["text"], "t", ",")
    assert shouted(text_document("t", "csv", units)) == table([(a, b.upper(), c) for a, b, c in rows])


values = st.recursive(
    st.none() | st.integers() | st.floats(allow_nan=False) | st.text(),
    lambda inner: st.dictionaries(st.sampled_from(["text", "}"]), inner),
    max_leaves=5,
)


@given(values, st.text('ab"\\\n{}:,é\u2028😀'), st.booleans(), st.sampled_from([None, 1]), st.integers(1, 9))
def test_json_changes_only_the_field_wherever_its_blocks_end(other, text, escape, indent, size):
    def records(text):
        record = {"a": other, "text": text, "z": other}
        return json.dumps([record] * 2 if indent else record, ensure_ascii=escape, indent=indent) + "\r\n"

    blocks = [records(text)[start : start + size] for start in range(0, len(records(text)), size)]
    assert shouted(text_document("j", "json", json_units(blocks, ["text"], "j"))) == records(text.upper())


@pytest.mark.parametrize(
    ("name", "field", "content"),
    [
        ("a.csv", "text", '\ufeffid;Text\r\n007;qq\r\n;\r\n\r\n1,50;"q; q"'),
        ("a.csv", "text", 'My report\n\nsep=,\n"id", "text" \n1, "q,q"\nTotal\n'),
        ("a.csv", "text", "text\nqq\n"),
        ("a.csv", "text", "text,type\nqq,text\n"),
        ("a.csv", "text", ",text\n0,qq\n"),
        ("a.csv", "text", 'id,"Source\n(German)",text,note\n1,de,qq,no\n'),
        ("a.csv", "translation", "Translation,\nsource,translation\nde,qq\n"),
        ("a.csv", "text", ""),
        ("a.tsv", "text", 'id\ttext\n1\t"q, qq\n2\tq" q\n3\t"q" q\n4\t"q\n'),
        ("a.txt", "text", "text\tid\nq, q\t1\n"),
        ("a.JSONL", "t.en", '\ufeff{"n": 1.50, "t": {"de": "a", "en": "qq"}}\n\n{"t": {"en": null}}'),
        ("a", "text", '\n{"Text":"q"}\n'),
        ("a", "text", '[\n{"text":"q"}]'),
        ("a.json", "text", " [ ] "),
        ("a.json", "m[].c", '{"m": [{"c": "q"}, {"tool": 1}, null, {"c": null}, {"c": "q"}]}\n{"m": []}'),
        ("a.json", "m.1.c", '{"m": [{"c": "a"}, {"c": "q"}]} {"m": [{"c": "a"}]} {"m": null}'),
        ("a.json", "m[0][]", '{"m": [["q", "q"], ["a"]]}'),
        ("a.json", "a.b.c", '{"a": {"x": "a"}, "a.b": {"c": "q"}}'),
    ],
)
def test_files_as_people_save_them(tmp_path, name, field, content):
    assert shouted(opened(tmp_path, name, content, field)) == content.replace("q", "Q")


def test_json_keeps_its_spellings(tmp_path):
    text = f"\\u003cb\\u003e \\/ 東京 \\ud83d\\ude00. {OLD} caf\\u00E9"
    content = f'{{\n  "a.b": "{text}",\n  "{OLD}": 1E3,\n  "a": {{"b": "{OLD}"}}\n}}\n'
    assert edit_text(tmp_path, "a.json", content, fields=["a.b"]) == content.replace(OLD, NEW, 1)


@pytest.mark.parametrize(
    ("name", "content"),
    [("a.jsonl", '{"in": "$S", "id": "$X", "out": "$S"}\n'), ("a.csv", "in,id,out\n$S,$X,$S\n")],
)
def test_every_field_is_rewritten_once(tmp_path, name, content):
    before, after = (content.replace("$X", OLD).replace("$S", sentence) for sentence in (OLD, NEW))
    assert edit_text(tmp_path, name, before, fields=["out", "in", "IN"]) == after


def test_a_rewrite_neither_splits_a_cell_nor_makes_a_formula(tmp_path):
    proposer = Scripted({"so =": "=", "well": "well, yes"})
    assert edit_text(tmp_path, "a.csv", "id,text\n1,so =A1\n2,well\n", proposer, fields=["text"]) == (
        'id,text\n1,so =A1\n2,"well, yes"\n'
    )


@pytest.mark.parametrize(
    ("name", "content", "without_first", "empty"),
    [
        ("a.csv", 'Title\nn,t\n1,"a\nb"\n2,c\n', "Title\nn,t\n2,c\n", "Title\nn,t\n"),
        ("a.jsonl", '\ufeff{"n": 1, "t": "a"}\r\n{"n": 2, "t": "c"}', '\ufeff{"n": 2, "t": "c"}', "\ufeff"),
        ("a.json", '[{"n": 1, "t": "a"} , {"n": "2", "t": "c"}]\n', '[{"n": "2", "t": "c"}]\n', "[]\n"),
    ],
)
def test_rows_can_be_grouped_and_dropped(tmp_path, name, content, without_first, empty):
    for unwanted, expected in [(["1"], without_first), (["1", "2"], empty)]:
        document = opened(tmp_path, name, content, "t")
        units = list(document.units)
        for unit in units:
            unit.dropped = unit.values("n")[0] in unwanted
        assert written(document, units) == expected


@pytest.mark.parametrize(
    ("name", "field", "content", "message"),
    [
        ("a.csv", None, "text\n", "--field"),
        ("a.md", "text", "text\n", "--field is for records"),
        ("a.csv", "text", "id,body\n", "no column 'text'; it begins with: id,body"),
        ("a.csv", "text", "text,text\n", "2 columns are called"),
        ("a.csv", "text", "Text,2024\nsource,text\n", "line 1 or line 2 could be the header"),
        ("a.csv", "text", "id,text\n1,a, b\n", "line 2: 3 cells where the header has 2"),
        ("a.csv", "text", 'id,text\n1,"a\n2,b\n', "line 2: a quoted cell is not closed"),
        ("a.jsonl", "text", '{"text": "a"}\n{"body": "b"}\n', "line 2: no field 'text' among body"),
        ("a.jsonl", "text", '{"text": "a"}\n{"text": "b\n{"text": "c"}\n', "line 2: not JSON"),
        ("a.jsonl", "text", '{"text": "a"}\n\n{"text": \n', "line 3: not JSON"),
        ("a.jsonl", "text", '{"text": 5}\n', "not a string"),
        ("a.jsonl", "m.c", '{"m": [{"c": "a"}]}\n', r"write 'm\[\].c'"),
        ("a.jsonl", "m[].x", '{"m": [{"c": "a"}]}\n', "no field 'x' among c"),
        ("a.json", "text", '[\n{"text": "a"},\n"b"]', "line 3: not a JSON object"),
        ("a.json", "text", '[{"text": "a"}', "not JSON"),
        ("a.json", "text", '[{"text": "a"},]', "not a JSON object"),
        ("a.json", "text", '{"a":' * 201 + "1" + "}" * 201, "nested more than 200"),
        ("a.json", "text", '{"a":' + "[" * 100_000, "nested more than 200"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_ambiguous_files_name_the_cause(tmp_path, name, field, content, message):
    with pytest.raises(UserError, match=message):
        list(opened(tmp_path, name, content, *filter(None, [field])).units)
