import gzip

import pytest

from untranslate import UserError
from untranslate.text.lines import MAX_LINE_CHARACTERS, read_lines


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
    ],
    ids=["cp1252", "utf-16", "long", "cut gzip"],
)
def test_bad_files_name_the_cause(tmp_path, name, content, message):
    (tmp_path / name).write_bytes(content)
    with pytest.raises(UserError, match=message):
        list(read_lines(tmp_path / name))
