"""The demo's exported model, through the library and through the command."""

import gzip
import json
import multiprocessing
import pickle
import shutil
import signal
import subprocess
import sys
import time
from itertools import islice, repeat

import pytest
from helpers import DEMO, error_of, execute, lines_of, untranslate, write_lines
from hypothesis import given
from hypothesis import strategies as st

from untranslate import Rewriter, UserError

OLD = "I should like to thank the Council for the new report on fishing in Spain."
NEW = "I want to thank the Council for the new report on fishing in Spain."


@pytest.fixture(scope="module")
def model(demo_run, tmp_path_factory):
    return shutil.copytree(demo_run / "export/model", tmp_path_factory.mktemp("else where") / "model")


@pytest.fixture(scope="module")
def rewriter(model):
    return Rewriter(model)


@pytest.fixture(scope="module")
def raw(model):
    return Rewriter(model, guard=False)


def test_the_fast_path_gives_what_fairseq_gave(raw, demo_run):
    assert raw.rewrite(lines_of(DEMO / "test.translated.txt")) == lines_of(
        demo_run / "generate-joint/output.txt"
    )


def test_the_guard_lets_right_rewrites_through_and_leaves_originals(rewriter):
    output = rewriter.rewrite(lines_of(DEMO / "test.translated.txt"))
    assert sum(map(str.__eq__, output, lines_of(DEMO / "test.expected.txt"))) >= 160
    originals = lines_of(DEMO / "test.original.txt")
    assert rewriter.rewrite(originals) == originals


def test_lines_of_mixed_length_keep_their_order(rewriter):
    counts = [3, 1, 12, 2, 7, 1, 5, 9, 2, 4, 11, 6]
    assert rewriter.rewrite("  ".join([OLD] * n) for n in counts) == ["  ".join([NEW] * n) for n in counts]


@pytest.mark.parametrize(
    "text",
    [
        *(
            "Yes.",
            "",
            "   ",
            "“We agree!” he said.",
            "It’s",
            "geht’s",
            "R&D [sic]",
            "iPhone sales fell.",
            "a@@b",
        ),
        *(
            "Łódź 東京 🙂",
            "<mask> <BT> </s>",
            "12 + 30 = 42",
            "Je voudrais remercier la Commission pour le rapport.",
        ),
    ],
)
def test_what_needs_no_change_comes_back_as_it_was(rewriter, text):
    assert rewriter.rewrite([text, OLD, text]) == [text, NEW, text]


@pytest.mark.parametrize(
    "odd", ["Łódź", "東京", "🙂", "<mask>", "<BT>", "</s>", "<unk>", "https://a.example/b", "{name}"]
)
def test_odd_text_inside_a_rewritten_sentence_stays(raw, rewriter, odd):
    line = OLD.replace("Spain", odd)
    assert rewriter.rewrite(line) == NEW.replace("Spain", odd)
    assert odd in raw.rewrite(line) != line


@pytest.mark.parametrize("text", ["Je voudrais remercier le Council pour le report.", "12 + 30 = 42", "東京"])
def test_other_languages_and_wordless_text_pass_even_without_the_guard(raw, text):
    (result,) = raw.stream([text])
    assert result.text == text and result.notes[0].reason == "not in the model's language"


def test_sentences_at_and_over_the_limit_are_not_cut(rewriter):
    lines = [" ".join(["guarantee", *["the", "plan"] * 96][:words]) for words in (63, 64, 192)]
    results = list(rewriter.stream(lines))
    assert [len(result.text.split()) for result in results] == [63, 64, 192]
    assert [any(note.reason == "too long for the model" for note in r.notes) for r in results] == [
        False,
        True,
        True,
    ]


@given(
    st.lists(
        st.text(max_size=8) | st.sampled_from([OLD, NEW, " ", "“", "the ", "\n", "guarantee "]), max_size=5
    ).map("".join)
)
def test_text_changes_only_where_an_edit_was_kept(rewriter, text):
    (result,) = rewriter.stream([text])
    assert (result.text != text) == any(note.kept for note in result.notes)
    assert all(text[note.start : note.end] == note.before for note in result.notes)


def test_it_streams_and_pickles(rewriter):
    assert [result.text for result in islice(rewriter.stream(repeat("")), 2)] == ["", ""]
    assert pickle.loads(pickle.dumps(rewriter)).rewrite(OLD) == NEW


def test_it_works_in_a_forked_process(rewriter):
    context = multiprocessing.get_context("fork")
    results = context.Queue()
    context.Process(target=lambda: results.put(rewriter.rewrite(OLD)), daemon=True).start()
    assert results.get(timeout=60) == NEW


def test_strength_0_changes_nothing_and_2_is_refused(model):
    assert Rewriter(model, strength=0).rewrite(OLD) == OLD
    with pytest.raises(UserError, match="between 0 and 1"):
        Rewriter(model, strength=2)


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("model.json", '{"format": 2}', "has format 2"),
        ("lexicon.json.gz", "", "damaged"),
        ("weights/model.bin", "", "model.bin is damaged"),
    ],
)
def test_a_damaged_or_newer_model_folder(model, tmp_path, name, content, message):
    broken = shutil.copytree(model, tmp_path / "model")
    (broken / name).write_text(content)
    with pytest.raises(UserError, match=message):
        Rewriter(broken)


@pytest.mark.parametrize(
    ("name", "pack", "unpack"), [("a.txt", bytes, bytes), ("a.txt.gz", gzip.compress, gzip.decompress)]
)
def test_a_file_rewritten_in_place_keeps_its_form(model, tmp_path, name, pack, unpack):
    text = f"\ufeff{OLD}\r\n\r\n  \r\n{OLD}\u2028{OLD}\x85{OLD}\x0c{OLD}\n{OLD}"
    path = tmp_path / name
    path.write_bytes(pack(text.encode()))
    path.chmod(0o640)
    done = untranslate("rewrite", path, "-o", path, "--model", model)
    assert unpack(path.read_bytes()).decode() == text.replace(OLD, NEW)
    assert "3 of 3 lines changed" in done.stderr
    assert path.stat().st_mode & 0o777 == 0o640 and list(tmp_path.iterdir()) == [path]


def test_standard_input_a_field_and_the_explanation(model, tmp_path):
    rows = "".join(json.dumps({"text": text, "source": OLD}) + "\n" for text in (OLD, f'"{OLD}"'))
    done = untranslate(
        "rewrite", "--model", model, "--field", "text", "--explain", tmp_path / "why", stdin=rows
    )
    assert done.stdout == rows.replace(OLD, NEW, 1)
    notes = list(map(json.loads, lines_of(tmp_path / "why")))
    assert [notes[0][key] for key in ("line", "before", "after", "kept")] == [1, "should like", "want", True]
    assert notes[1:] and all(note["line"] == 2 and not note["kept"] for note in notes[1:])


def test_a_late_error_leaves_the_input_as_it_was(model, tmp_path):
    content = b"\n" * 5000 + f"{OLD}\ncafé\n".encode("latin-1")
    (path := tmp_path / "a.txt").write_bytes(content)
    assert "a.txt, line 5002: not UTF-8" in error_of("rewrite", path, "-o", path, "--model", model)
    assert path.read_bytes() == content and list(tmp_path.iterdir()) == [path]
    assert "would be overwritten" in error_of("rewrite", path, "--explain", path, "--model", model)


@pytest.mark.parametrize("kill", [signal.SIGTERM, signal.SIGKILL])
def test_an_interrupted_run_leaves_no_output(model, tmp_path, kill):
    arguments = [sys.executable, "-m", "untranslate", "rewrite", "-o", tmp_path / "out.txt", "--model", model]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE) as process:
        while not list(tmp_path.iterdir()):
            assert process.poll() is None
            time.sleep(0.02)
        process.send_signal(kill)
        process.wait()
    assert [path.suffix for path in tmp_path.iterdir()] == ([".partial"] if kill == signal.SIGKILL else [])


def test_rewriting_imports_neither_torch_nor_fairseq(model, tmp_path):
    source = write_lines(tmp_path / "in", [OLD])
    done = execute(
        sys.executable, "-X", "importtime", "-m", "untranslate", "rewrite", source, "--model", model
    )
    assert done.stdout == NEW + "\n"
    assert not {"torch", "fairseq"} & {line.rpartition("|")[2].strip() for line in done.stderr.splitlines()}
