"""`untranslate rewrite` on documents and folders."""

import json
import zipfile
from pathlib import Path

import pytest
from editing import NEW, OLD, Scripted, engine_of, run, write_docx
from helpers import invoke, lines_of

from untranslate import UserError
from untranslate.formats.strings import read_string
from untranslate.formats.units import Unit
from untranslate.rewriting.chunks import decide

pytestmark = pytest.mark.usefixtures("loads")


def write(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text, encoding="utf-8")


def tree(folder="."):
    return {path.as_posix(): path.read_text() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_folder_goes_into_another_and_the_model_loads_once(loads):
    others = ["code.py", ".git/c.md", "node_modules/d.md", "e.jsonl", "LICENSE.txt", "f.rst"]
    for name in ["a.md", "sub/a.md", "b.txt", *others]:
        write(f"docs/{name}", OLD)
    for _ in range(2):
        result = invoke("rewrite", "docs", "-o", "docs/out")
        assert tree("docs/out") == {f"docs/out/{name}": NEW for name in ["a.md", "sub/a.md", "b.txt"]}
    assert len(loads) == 2 and "3 of 3 texts in 3 files changed" in result.stderr
    assert "does not read: 1 .rst\n" in result.stderr


def test_markdown_from_a_pipe_keeps_its_fenced_code():
    text = f"{OLD}\n````md\n```\n{OLD}\n```\n````\n{OLD}\n"
    result = invoke("rewrite", stdin=text)
    assert result.stdout == f"{NEW}\n````md\n```\n{OLD}\n```\n````\n{NEW}\n"
    assert "--format markdown" in result.stderr
    assert invoke("rewrite", "--format", "lines", stdin=text).stdout == text.replace(OLD, NEW)


def test_several_files_keep_their_folders_apart():
    write("x/a.md", OLD)
    write("y/a.md", NEW + " Yes.")
    invoke("rewrite", "x/a.md", "y/a.md", "x/a.md", "-o", "out")
    assert tree("out") == {"out/x/a.md": NEW, "out/y/a.md": NEW + " Yes."}


def test_in_place_touches_only_what_changes():
    write("a.md", OLD)
    write("b.md", NEW)
    before = Path("b.md").stat()
    invoke("rewrite", ".", "--in-place")
    assert tree() == {"a.md": NEW, "b.md": NEW} and Path("b.md").stat().st_ino == before.st_ino


def test_one_bad_file_stops_the_run_before_anything_is_written(loads):
    write("a.md", OLD)
    write("z.xlf", "<xliff>")
    with pytest.raises(UserError, match=r"z\.xlf, line 1: malformed XML"):
        invoke("rewrite", ".", "--in-place")
    assert tree()["a.md"] == OLD and not loads


def test_a_folder_of_shards():
    write("data/0.jsonl", json.dumps({"m": [{"c": OLD}]}))
    write("data/README.md", OLD)
    invoke("rewrite", "data", "--field", "m[].c", "-o", "out")
    assert tree("out") == {"out/0.jsonl": json.dumps({"m": [{"c": NEW}]})}


def test_the_diff_writes_nothing_and_fails_if_there_are_edits():
    write("a.md", f"# Title\n\nYes.\n\x1b[2J. {OLD}\n")
    before, result = tree(), invoke("rewrite", "a.md", "--diff")
    assert result.stdout == f"a.md:4: wordy phrase (90%)\n- {OLD}\n+ {NEW}\n\n"
    assert result.exit_code == 1 and tree() == before
    assert "\x1b" not in invoke("rewrite", "--diff", stdin=f"\x1b[2J {OLD}").stdout
    result = invoke("rewrite", "--diff", stdin=NEW)
    assert (result.exit_code, result.stdout) == (0, "")


def test_the_explanation_places_each_change_and_groups_the_parts_of_an_edit():
    write("a.md", "Yes.\n\n- So. It is an\n  *essential* part.\n\nAllow me *to* go.\n")
    invoke("rewrite", "a.md", "--explain", "why.jsonl")
    notes = list(map(json.loads, lines_of("why.jsonl")))
    assert [(n["id"], n["line"], n["before"], n["after"], n["kept"]) for n in notes] == [
        (1, 3, "an", "a", True),
        (1, 4, "essential", "vital", True),
        (2, 6, "Allow", "Let", False),
        (2, 6, " *to", "", False),
    ]
    assert all(lines_of("a.md")[n["line"] - 1][n["start"] : n["end"]] == n["before"] for n in notes)
    assert (notes[0]["sentence"], notes[0]["confidence"]) == ("It is an essential part.", 0.9)
    assert notes[0]["kind"] and notes[0]["file"] == "a.md" and "markup" in notes[2]["reason"]


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("terms.txt", "\ufeffESSENTIAL  part \r\n\r\n"),
        ("terms.txt", "Kernstück\tessential part\n"),
        ("terms.csv", 'German;English\r\n"Teil; Kern";"essential part"\r\n'),
    ],
)
def test_a_glossary_as_people_save_it(name, content):
    Path(name).write_bytes(content.encode())
    text = f"It is an essential\npart. It is an essential step. {OLD}"
    result = invoke("rewrite", "--format", "wrapped", "--keep", name, stdin=text)
    assert result.stdout == f"It is an essential\npart. It is a vital step. {NEW}"


def test_tracked_changes():
    write_docx("a.docx", f"<w:p>{run(OLD)}</w:p>")
    invoke("rewrite", "a.docx", "--track-changes", "-o", "b.docx")
    assert zipfile.ZipFile("b.docx").read("word/document.xml").count(b"<w:del ") == 2


def test_proposals_from_a_file():
    write("a.txt", f"{OLD}\n\n1\t{OLD}\nYes.\n")
    write("b.txt", f"{NEW}\n\n1\t{NEW}\nYes.\n")
    assert invoke("rewrite", "a.txt", "--proposals", "b.txt", "--no-guard").stdout == tree()["b.txt"]


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("a.md b.txt", "give -o FOLDER"),
        ("a.md b.txt -o r.jsonl", "need a folder"),
        ("a.md -", "standard input"),
        ("a.md --diff -o c.md", "do not go together"),
        ("a.md --format latex", "no format 'latex'"),
        ("a.md --track-changes", "is for Word"),
        ("a.md --html a.md", "would be overwritten"),
        ("a.md --keep b.txt -o b.txt", "would be overwritten"),
        ("a.md --keep r.jsonl", "no list of terms"),
        ("a.md -o c.docx", "keeps that format"),
        ("r.jsonl --field t -o out.parquet", "the input is json, and the output keeps that format"),
        ("r.jsonl --field t -o out.csv", "keeps that format"),
        ("--html page.html", "not a pipe"),
        ("b.txt --proposals b.txt --model phrases", "do not go together"),
        ("a.md --decisions r.jsonl", "not a file of decisions"),
    ],
)
def test_mistakes_name_their_cause_and_change_nothing(arguments, message):
    write("a.md", OLD)
    write("b.txt", OLD)
    write("r.jsonl", json.dumps({"t": OLD}))
    before = tree()
    with pytest.raises(UserError, match=message):
        invoke("rewrite", *arguments.split())
    assert tree() == before


def test_an_output_folder_may_not_overwrite_another_input():
    write("docs/a.md", OLD)
    write("docs/new/a.md", "Other.")
    with pytest.raises(UserError, match="is an input"):
        invoke("rewrite", "docs/a.md", "docs/new/a.md", "-o", "docs/new")


def test_progress_is_reported_within_one_long_record():
    steps, unit = [], Unit(1, [read_string("Some words.\n\n" * 1000)])
    ((_, outcomes),) = decide(engine_of(Scripted()), [unit], steps.append)
    assert len(outcomes) == 1000 and steps == [4400, 4400, 2200]
