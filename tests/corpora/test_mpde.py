import csv
import io
import json

import pytest
from helpers import ROOT, lines_of, write_lines
from hypothesis import given
from hypothesis import strategies as st
from typer.testing import CliRunner

from untranslate.commands.corpus import app
from untranslate.corpora.mpde import Row, read_rows
from untranslate.errors import UserError
from untranslate.recipes.registry import load_config

HEADER = "iid\tsrc\tdest\ttext\tlabel"
SPLITS = ("train", "dev", "test")
SHARED = "Every file says this much."


def build(*arguments):
    return CliRunner().invoke(app, ["mpde", *map(str, arguments)], catch_exceptions=False).stdout


def words(folder, pattern, position):
    lines = [line for path in folder.glob(pattern) for line in lines_of(path)]
    return {line.split()[position] for line in lines if line != SHARED}


@pytest.fixture
def tables(tmp_path):
    """As in MPDE, every file has every day. A sentence's words give its file, day, src and dest."""
    (tmp_path / "mpde").mkdir()
    for split in SPLITS:
        lines = [HEADER, f"20010301:1-001:0:1\ten\ten\t{SHARED}\t0"]
        for day in range(20010301, 20010307):
            for src, dest in (("en", "en"), ("de", "en"), ("es", "en"), ("de", "de"), ("en", "de")):
                text = " ".join(
                    f"In {split} {day} {src} {dest} comes {place}!" for place in ("first", "last")
                )
                lines.append(f"{day}:2-010:0:1\t{src}\t{dest}\t{text}\t{int(src != dest)}")
        write_lines(tmp_path / "mpde" / f"{split}.tsv", lines)
    return tmp_path / "mpde"


@pytest.mark.parametrize(("language", "sources"), [("en", {"de", "es"}), ("de", {"en"})])
def test_splits_by_day_fit_the_papers_config(tables, tmp_path, language, sources):
    out = tmp_path / "out"
    manifest = json.loads(build(tables, "-o", out, "--lang", language, "--json"))
    assert manifest["source"]["rows"] == {"en": 57, "de": 36}
    assert words(out, "*.txt", 4) == words(out, "*.original.txt", 3) == {language}
    assert words(out, "*.translated.txt", 3) == sources
    days = [day for split in SPLITS for day in words(out, f"{split}.*", 2)]
    assert len(days) == len(set(days)) == 6
    for split in SPLITS:
        assert (
            len(lines_of(out / f"{split}.original.txt")) == len(lines_of(out / f"{split}.translated.txt")) > 0
        )
    data = load_config(ROOT / "configs" / f"paper-{language}-all.yaml", [f"data.folder={out}"]).data
    assert [path.is_file() for key, path in data if key.endswith(("original", "translated", "mono"))] == [
        True
    ] * 7


def test_kept_splits_share_no_sentence_with_each_other_or_mono(tables, tmp_path):
    out, mono = tmp_path / "out", write_lines(tmp_path / "news.txt", [SHARED, "Only mono says this."])
    build(tables, "-o", out, "--keep-splits", "--mono", mono)
    assert [words(out, f"{split}.*", 1) for split in SPLITS] == [{split} for split in SPLITS]
    assert [path.name for path in out.glob("*.txt") if SHARED in lines_of(path)] == ["test.original.txt"]
    assert lines_of(out / "mono.txt") == ["Only mono says this."]


def test_unwanted_and_contradictory_rows_are_counted(tables, tmp_path):
    write_lines(tables / "more.tsv", [HEADER, "20010301:3:0:1\tde\ten\tThis claims to be original.\t0"])
    dropped = json.loads(build(tables, "-o", tmp_path / "out", "--from", "de", "--json"))["dropped"]
    assert (dropped["label contradicts src and dest"], dropped["not from a --from language"]) == (1, 36)
    assert words(tmp_path / "out", "*.translated.txt", 3) == {"de"}


@given(
    texts=st.lists(st.text("ab é\"',;|\u2028\n", max_size=12), max_size=4),
    columns=st.permutations(["iid", "src", "original", "dest", "text", "label"]),
    separator=st.sampled_from("\t,;"),
    line_end=st.sampled_from(["\n", "\r\n"]),
    above=st.sampled_from(["", "\ufeff", '"Export, 2021\n\n']),
    case=st.sampled_from([str.lower, str.upper]),
    label=st.sampled_from([1, 1.0]),
)
def test_rows_come_back_however_saved(
    tmp_path_factory, texts, columns, separator, line_end, above, case, label
):
    stream = io.StringIO()
    writer = csv.writer(stream, delimiter=separator, lineterminator=line_end)
    writer.writerow(map(case, columns))
    for text in texts:
        row = {
            "iid": "19990721:3-005:0:2",
            "src": case("de"),
            "dest": case("en"),
            "text": text,
            "label": label,
        }
        writer.writerows([[row.get(column, '"Ja"') for column in columns], [""] * len(columns), []])
    path = tmp_path_factory.getbasetemp() / "saved.tsv"
    path.write_bytes((above + stream.getvalue()).encode())
    assert list(read_rows(path)) == [
        Row("1999-07-21", "de", "en", text.strip(), "translated") for text in texts
    ]


@pytest.mark.parametrize(
    ("lines", "options", "message"),
    [
        (["iid\tsrc\tde\ten"], [], "lacks the columns dest, text, label"),
        ([HEADER + "\ttext"], [], "more than one column is called 'text'"),
        ([HEADER, "", "20010301:1\ten\ten\tYes."], [], "line 3: 4 cells where the header has 5"),
        ([HEADER, "17\ten\ten\tYes.\t0"], [], "line 2: iid '17'"),
        ([HEADER, "20010301:1\ten\ten\tYes.\tog"], [], "line 2: label 'og'"),
        ([HEADER, '20010301:1\ten\ten\t"Yes", I said.\t0'], [], "line 2: a cell that holds a quote"),
        ([HEADER, '20010301:1\ten\ten\t"Yes\t0', '20010301:2\ten\ten\tNo"\t0'], [], "line 2: an open quote"),
        ([HEADER, "20010301:1\tes\tes\tSí.\t0"], [], r"no row has dest 'en' \(found: es\)"),
        ([HEADER], ["--keep-splits"], "name must say one of train, dev, test"),
        ([HEADER], ["--keep-splits", "--held-out", 5], "not both"),
    ],
)
def test_a_mistake_is_named_and_leaves_nothing_behind(tmp_path, lines, options, message):
    table = write_lines(tmp_path / "all.tsv", lines)
    with pytest.raises(UserError, match=message):
        build(table, "-o", tmp_path / "out", *options)
    assert list(tmp_path.iterdir()) == [table]
