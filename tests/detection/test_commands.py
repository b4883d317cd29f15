import gzip
import json
import sys

import pyarrow as pa
import pyarrow.parquet as pq
import pytest
from helpers import DEMO, execute, invoke, write_lines
from scipy.stats import binomtest

from untranslate import UserError
from untranslate.detection import report
from untranslate.rewriting import files

CONTENT = "--field", "messages[].content"


def scores(*arguments):
    return json.loads(invoke("detect", "score", *arguments, "--json").stdout)


def chat(source, *contents):
    return {"source": source, "messages": [{"role": "user", "content": content} for content in contents]}


@pytest.fixture
def chats(says):
    return [
        chat("mt", says.translated),
        chat("web", says.original, None),
        chat(None, says.translated),
        chat("mt"),
    ]


@pytest.fixture
def chat_file(tmp_path, chats):
    return write_lines(tmp_path / "chat.jsonl", map(json.dumps, chats))


def test_lines_keep_their_places(detector, says):
    done = invoke("detect", "score", stdin=f"\ufeff{says.original}\r\n\r\n={says.translated}\r\n")
    first, blank, last = (line.split("\t") for line in done.stdout.splitlines())
    assert first == [f"{detector.score(says.original):.3f}", "", says.original] and blank == [""]
    assert len(last[1].split(" | ")) == 3 and last[2] == f"'={says.translated}"
    assert "50.0% of 2 lines read as translated" in done.stderr and "9.5% to 90.5%" in done.stderr


def test_by_group(chat_file):
    found = scores(chat_file, *CONTENT, "--group", "source")
    assert {name: (own["lines"], own["flagged"]) for name, own in found["groups"].items()} == {
        "mt": (1, 1),
        "web": (1, 0),
        "(none)": (1, 1),
    }
    assert [row["line"] for row in found["scores"]] == [1, 2, 3, 4] and found["scores"][3][
        "probability"
    ] is None
    del found["scores"]
    assert scores(chat_file, *CONTENT, "--group", "source", "--summary") == found
    table = invoke("detect", "score", chat_file, *CONTENT, "--group", "source", "--summary").stdout
    assert "web 1 0.0% 0.0% to 79.3%" in " ".join(table.split())


def test_a_row_is_one_text_and_each_field_is_reported(tmp_path, detector, says):
    path = write_lines(tmp_path / "a.csv", ["Q;A", f"{says.original};{says.translated}"])
    found = scores(path, "--field", "q", "--field", "a")
    assert found["scores"][0]["probability"] == pytest.approx(
        detector.score(f"{says.original} {says.translated}")
    )
    assert {name: own["flagged"] for name, own in found["fields"].items()} == {"q": 0, "a": 1}


def test_each_document_of_a_folder_is_scored_whole(tmp_path, detector, says):
    texts = {
        "a.md": f"{says.original}\n\n    code\n\n{says.translated}\n",
        "b.html": f"<p>{says.translated}</p>",
    }
    for name, text in {**texts, "empty.txt": ""}.items():
        (tmp_path / name).write_text(text)
    by_file = scores(tmp_path)["files"]
    wholes = [by_file[str(tmp_path / name)]["as_one_text"] for name in texts]
    assert wholes == pytest.approx(detector.score(texts.values()))
    done = invoke("detect", "score", tmp_path)
    assert done.stdout.splitlines()[1].endswith(f"{says.translated}\t{tmp_path / 'a.md'}:5")
    assert "empty.txt" in done.stderr


@pytest.mark.parametrize(("hits", "trials"), [(0, 1), (3, 10), (500, 500)])
def test_the_interval_is_wilsons(hits, trials):
    expected = binomtest(hits, trials).proportion_ci(method="wilson")
    assert report.wilson_interval(hits, trials) == pytest.approx(expected, abs=1e-4)


@pytest.mark.parametrize(
    "line", ["Nous avons besoin de cette réforme.", "Wir brauchen diese Reform jetzt und hier."]
)
@pytest.mark.parametrize("own_judge", [False, True])
def test_another_language_gets_a_warning(tmp_path, line, own_judge):
    judge = ["--judge", tmp_path / "j"] if own_judge else []
    if own_judge:
        piles = ["--original", DEMO / "dev.original.txt", "--translated", DEMO / "dev.translated.txt"]
        invoke("detect", "train", *piles, "-o", tmp_path / "j")
    for command in (["score"], ["filter", "--below", 0.5]):
        assert (
            "warning: 1 of 1 texts do not read as English"
            in invoke("detect", *command, *judge, stdin=line).stderr
        )


def test_kept_rows_are_copied_byte_for_byte(tmp_path, chat_file):
    done = invoke("detect", "filter", chat_file, *CONTENT, "--below", 0.5, "-o", tmp_path / "out.jsonl.gz")
    rows = chat_file.read_bytes().splitlines(keepends=True)
    assert gzip.decompress((tmp_path / "out.jsonl.gz").read_bytes()) == rows[1] + rows[3]
    assert done.stderr == "kept 2 of 4 rows, 1 of them without prose to score\n"


def test_an_array_and_a_table_stay_well_formed(tmp_path, chats, says):
    (array := tmp_path / "a.json").write_text(json.dumps(chats, indent=2))
    assert json.loads(invoke("detect", "filter", array, *CONTENT, "--below", 0.5).stdout) == chats[1::2]
    head, kept = "\ufeffA title,\r\nid,text\r\n", f'2,"{says.original}"\r\n'
    (table := tmp_path / "a.csv").write_bytes(f'{head}1,"{says.translated}"\r\n{kept}'.encode())
    invoke("detect", "filter", table, "--field", "text", "--below", 0.5, "-o", table)
    assert table.read_bytes() == (head + kept).encode()


@pytest.mark.parametrize(("below", "kept"), [(0, [3]), (0.5, [1, 3]), (1, [0, 1, 2, 3])])
def test_parquet_shards(tmp_path, chats, below, kept):
    table = pa.Table.from_pylist(chats).replace_schema_metadata({"huggingface": "{}"})
    for part in ("train", "test"):
        (tmp_path / "in" / part).mkdir(parents=True)
        pq.write_table(table, tmp_path / "in" / part / "0.parquet", row_group_size=2)
    invoke("detect", "filter", tmp_path / "in", *CONTENT, "--below", below, "-o", tmp_path / "out")
    for part in ("train", "test"):
        source, written = (pq.read_table(tmp_path / side / part / "0.parquet") for side in ("in", "out"))
        assert written.equals(source.take(kept), check_metadata=True)


@pytest.mark.parametrize(
    ("command", "message"),
    [
        ("score chat.jsonl", "name the field to read with --field"),
        ("score chat.data --json", "name the field with --field"),
        ("score chat.jsonl --field source --group topic", "chat.jsonl, line 1: no field 'topic'"),
        ("score chat.jsonl --field source --group source", "more than 1 values"),
        ("score a.md --group source", "--group takes a field of records"),
        ("score a.md -", "standard input cannot be one of several"),
        ("score empty.txt", "holds no text"),
        ("filter a.md --below 0.5 -o out.md", "has no rows to drop"),
        ("filter empty.txt a.md --below 0.5 -o out", "has no rows to drop"),
        ("filter empty.txt a.md --below 0.5", "give -o FOLDER"),
        ("filter empty.txt --below 50", "from 0 to 1"),
        ("filter chat.jsonl --field source --below 0.5 -o out.parquet", "keeps that format"),
    ],
)
def test_mistakes_are_named_and_leave_nothing(tmp_path, chat_file, monkeypatch, command, message):
    monkeypatch.chdir(tmp_path)
    monkeypatch.setattr(report, "MAX_GROUPS", 1)
    for name, text in {"chat.data": chat_file.read_text(), "a.md": "Yes.", "empty.txt": ""}.items():
        (tmp_path / name).write_text(text)
    with pytest.raises(UserError, match=message):
        invoke("detect", *command.split())
    assert len(list(tmp_path.iterdir())) == 4


def test_a_long_job_shows_progress(monkeypatch, says):
    bar = files.tqdm
    monkeypatch.setattr(files, "tqdm", lambda **options: bar(**options | {"delay": 0, "mininterval": 0}))
    done = invoke("detect", "filter", "--below", 0.5, stdin=says.original)
    assert f"{len(says.original)}.0 characters" in done.stderr and done.stdout == says.original


def test_a_missing_library_is_named(tmp_path):
    code = "import sys; sys.modules['pyarrow'] = None; from untranslate.cli import main; main()"
    arguments = "detect", "score", write_lines(tmp_path / "a.parquet", []), "--field", "text"
    done = execute(sys.executable, "-c", code, *arguments, succeeds=False)
    assert (
        done.stderr == "error: this needs the module pyarrow, which is not installed; see docs/install.md\n"
    )
