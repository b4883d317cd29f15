import gzip
import os
import signal
import subprocess
import sys
from pathlib import Path

import pytest
from helpers import DEMO, invoke, wait_for

from untranslate import UserError
from untranslate.outputs import output_file

posix = pytest.mark.skipif(os.name != "posix", reason="needs POSIX files and signals")


@pytest.fixture
def file(tmp_path):
    (path := tmp_path / "f.txt").write_text("old\n")
    return path


def write(path, **options):
    with output_file(path, **options) as stream:
        stream.write(b"new\n")


@pytest.mark.parametrize("name", ["a.txt.gz", "A.GZ"])
def test_the_name_asks_for_gzip(tmp_path, name):
    write(tmp_path / name)
    assert gzip.decompress((tmp_path / name).read_bytes()) == b"new\n"


@pytest.mark.parametrize("path", [None, Path("-")])
def test_standard_output(capsys, path):
    write(path)
    assert capsys.readouterr().out == "new\n"


@posix
@pytest.mark.parametrize("stream", ["stdout", "stderr"])
def test_a_standard_stream_is_appended_to(file, stream):
    code = f"with output_file(Path('/dev/{stream}')) as out: out.write(b'new\\n')"
    with file.open("a") as log:
        subprocess.run(
            [sys.executable, "-c", f"from untranslate.outputs import Path, output_file\n{code}"],
            check=True,
            **{stream: log},
        )
    assert file.read_text() == "old\nnew\n"


@posix
def test_another_descriptor_is_appended_to(file):
    with file.open("a") as log:
        write(Path(f"/dev/fd/{log.fileno()}"))
    assert file.read_text() == "old\nnew\n"


@posix
def test_an_output_is_no_other_input(file, tmp_path, monkeypatch):
    (tmp_path / "soft").symlink_to(file)
    (tmp_path / "hard").hardlink_to(file)
    with file.open() as redirected:
        monkeypatch.setattr(sys, "stdin", redirected)
        for source in (file, tmp_path / "soft", tmp_path / "hard", tmp_path, None):
            with pytest.raises(UserError, match="would be overwritten"):
                write(file, inputs=[source])
    with file.open("a") as redirected, pytest.raises(UserError, match="would be overwritten"):
        monkeypatch.setattr(sys, "stdout", redirected)
        write(None, may_replace=[file])
    assert file.read_text() == "old\n"


def test_two_outputs_do_not_share_a_name(tmp_path):
    with pytest.raises(UserError, match="named twice"), output_file(tmp_path / "a"):
        write(tmp_path / "a")
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("meanwhile", ["old\nmore\n", "odd\n"])
def test_a_file_that_changed_meanwhile_is_not_replaced(file, meanwhile):
    os.utime(file, (0, 0))
    with pytest.raises(UserError, match="changed while"), output_file(file, may_replace=[file]):
        file.write_text(meanwhile)
    assert file.read_text() == meanwhile and list(file.parent.iterdir()) == [file]


@posix
@pytest.mark.parametrize("mode", [0o600, 0o750])
def test_mode_and_owner_hold_from_the_first_byte(file, mode):
    file.chmod(mode)
    owner = (1234, 4321) if os.geteuid() == 0 else (file.stat().st_uid, file.stat().st_gid)
    os.chown(file, *owner)

    def rights():
        return {(s.st_mode & 0o777, s.st_uid, s.st_gid) for s in map(os.stat, file.parent.iterdir())}

    with output_file(file, may_replace=[file]) as stream:
        stream.write(b"new\n")
        assert len(list(file.parent.iterdir())) == 2 and rights() == {(mode, *owner)}
    assert file.read_text() == "new\n" and rights() == {(mode, *owner)}


@pytest.mark.parametrize("mode", [0o444, 0o400])
def test_a_read_only_file_is_refused(file, mode):
    file.chmod(mode)
    with pytest.raises(UserError, match="read-only"):
        write(file)
    assert file.read_text() == "old\n"


@posix
def test_links_are_followed_and_loops_named(file, tmp_path):
    (link := tmp_path / "link").symlink_to(file)
    write(link)
    assert link.is_symlink() and file.read_text() == "new\n"
    (loop := tmp_path / "loop").symlink_to(loop)
    with pytest.raises(OSError, match="symbolic links"):
        write(loop)


@posix
@pytest.mark.parametrize("kill", ["SIGHUP", "SIGTERM"])
def test_a_polite_kill_leaves_nothing_behind(file, kill):
    code = (
        "import signal, sys\nfrom untranslate.outputs import Path, output_file\n"
        "signal.signal(signal.SIGHUP, signal.SIG_DFL)\n"  # The suite itself may run under nohup.
        "with output_file(Path(sys.argv[1])): input()"
    )
    with subprocess.Popen([sys.executable, "-c", code, file], stdin=subprocess.PIPE) as process:
        wait_for(lambda: len(list(file.parent.iterdir())) == 2, 60)
        process.send_signal(getattr(signal, kill))
        process.wait()
    assert file.read_text() == "old\n" and list(file.parent.iterdir()) == [file]


def train(out):
    piles = ["--original", DEMO / "dev.original.txt", "--translated", DEMO / "dev.translated.txt"]
    invoke("detect", "train", *piles, "-o", out)


@pytest.mark.parametrize("name", ["o.txt", "notes/todo.txt"])
def test_a_judge_replaces_only_a_judge(tmp_path, name):
    train(judge := tmp_path / "j")
    judge.chmod(0o700)
    mode = judge.stat().st_mode
    train(judge)
    assert judge.stat().st_mode == mode
    (judge / name).parent.mkdir(exist_ok=True)
    (judge / name).write_text("mine")
    with pytest.raises(UserError, match=f"{Path(name).name} would be lost"):
        train(judge)
    assert (judge / name).read_text() == "mine" and list(tmp_path.iterdir()) == [judge]


@pytest.mark.parametrize("content", ["{}", '{"format": 1, "name": "Judge Dee"}'])
def test_any_judge_json_does_not_make_a_judge(tmp_path, content):
    (tmp_path / "judge.json").write_text(content)
    with pytest.raises(UserError, match=r"judge\.json would be lost"):
        train(tmp_path)


@pytest.mark.parametrize("name", ["judge.json", "weights.json.gz"])
def test_a_report_does_not_overwrite_its_judge(tmp_path, file, name):
    train(judge := tmp_path / "j")
    with pytest.raises(UserError, match="would be overwritten"):
        invoke("evaluate", "--source", file, "--output", file, "--judge", judge, "--html", judge / name)
