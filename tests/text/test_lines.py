import gzip
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from untranslate import UserError
from untranslate.text.lines import MAX_LINE_CHARACTERS, read_aligned, read_lines, read_raw_lines


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("a.txt", b"one\n\ntwo\n"),
        ("a.txt", b"\xef\xbb\xbfone\r\n\r\ntwo"),
        ("a.txt", b"one\r\rtwo\r"),
        # The bytes are part of the test's id, which must be the same in every worker.
        ("a.TXT.GZ", gzip.compress(b"one\n\ntwo\n", mtime=0)),
    ],
)
def test_files_as_people_save_them(tmp_path, name, content):
    (tmp_path / name).write_bytes(content)
    assert list(read_lines(tmp_path / name)) == ["one", "", "two"]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.txt", "fine\ncafé\n".encode("cp1252"), r"a\.txt, line 2: not UTF-8"),
        ("a.txt", "fine\n".encode("utf-16"), r"a\.txt, line 1: not UTF-8"),
        ("a.txt", b"x\n" + b"y" * (MAX_LINE_CHARACTERS + 1), "line 2: longer than 1,000,000"),
        ("a.gz", gzip.compress(b"one\n" * 99)[:-9], "not a whole gzip file"),
        ("a.txt", gzip.compress(b"one\n", mtime=0), "is compressed with gzip"),
        ("a.xlsx", b"PK\x03\x04\x14\x00", "is a zip archive"),
        ("a.txt", b"x\r" + b"y" * (3 * MAX_LINE_CHARACTERS), "line 2: longer than 1,000,000"),
    ],
    ids=["cp1252", "utf-16", "long", "cut gzip", "unnamed gzip", "zip", "long after CR"],
)
def test_bad_files_name_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        list(read_lines(tmp_path / name))


@given(st.text("a \r\n\x0b\x0c\x85\u2028", max_size=12))
def test_lines_are_those_that_wc_counts(tmp_path_factory, text):
    (path := tmp_path_factory.getbasetemp() / "wc.txt").write_bytes(f"{text}\n".encode())
    assert "".join(read_raw_lines(path)) == f"{text}\n"
    assert len(list(read_lines(path))) == text.count("\n") + 1


@pytest.mark.parametrize("content", [b"one\rtwo\nthree\n", b"one\rtwo\r\r\nthree\r\n\r\n \r\n"])
def test_parallel_files_stay_aligned(tmp_path, content):
    (tmp_path / "en").write_bytes(content)
    (tmp_path / "de").write_bytes(b"eins zwei\ndrei")
    assert read_aligned(tmp_path / "en", tmp_path / "de") == (["one two", "three"], ["eins zwei", "drei"])


def test_closed_standard_input(monkeypatch):
    monkeypatch.setattr(sys, "stdin", None)
    with pytest.raises(UserError, match="standard input is closed"):
        list(read_lines(None))
