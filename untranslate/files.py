"""Files and folders that we store: never half written, versioned, and checked when they are opened.

A file that the user names is written through `untranslate.outputs.output_file`.
"""

import hashlib
import json
import os
import shutil
import signal
import sys
import threading
from collections.abc import Collection, Iterable, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from untranslate.errors import UserError

_POLITE_KILLS = [getattr(signal, name) for name in ("SIGTERM", "SIGHUP") if hasattr(signal, name)]


def real_path(path: Path) -> Path:
    """As `Path.resolve`, which before Python 3.13 raises RuntimeError on a loop of links."""
    return Path(os.path.realpath(path))


@contextmanager
def _kills_as_exceptions() -> Iterator[None]:
    """Let `finally` blocks run on a polite kill, unless someone, such as nohup, has decided otherwise."""
    in_main_thread = threading.current_thread() is threading.main_thread()
    taken = [kill for kill in _POLITE_KILLS if in_main_thread and signal.getsignal(kill) == signal.SIG_DFL]
    for kill in taken:
        signal.signal(kill, lambda number, _: sys.exit(128 + number))
    try:
        yield
    finally:
        for kill in taken:
            signal.signal(kill, signal.SIG_DFL)


def _partial_name(target: Path) -> Path:
    return target.with_name(f".{target.name[:48]}.{os.urandom(4).hex()}.partial")


def _take_over_rights(old: Path, new: Path) -> None:
    """Give `new` the owner, mode and access lists of `old`."""
    status, own = old.stat(), new.stat()
    if (status.st_uid, status.st_gid) != (own.st_uid, own.st_gid):  # Never so on Windows.
        try:
            shutil.chown(new, status.st_uid, status.st_gid)
        except PermissionError:
            raise UserError(f"cannot replace {old} and keep its owner and group; write elsewhere") from None
    shutil.copystat(old, new)
    os.utime(new)


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a temporary file that becomes `path`, with its mode and owner, once the block has succeeded."""
    if path.is_dir():
        raise UserError(f"{path} is a folder; name a file")
    target = real_path(path)
    if not target.parent.is_dir():
        raise UserError(f"cannot write {path}: its folder does not exist")
    temporary, existed = _partial_name(target), target.exists()
    with _kills_as_exceptions():
        try:
            try:
                temporary.touch(0o600 if existed else 0o666, exist_ok=False)
            except OSError as error:
                raise UserError(f"cannot write {path}: {error.strerror}") from None
            if existed:
                _take_over_rights(target, temporary)
            yield temporary
            temporary.replace(target)
        finally:
            temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    """Replace a file of ours in one step."""
    with atomic_path(path) as temporary:
        temporary.write_bytes(text.encode())


def write_versioned(path: Path, version: int, content: dict[str, Any]) -> None:
    """Store `content` as JSON, with the version of its format."""
    write_text(path, json.dumps({"format": version, **content}, indent=1, ensure_ascii=False) + "\n")


def read_versioned(path: Path, version: int, kind: str) -> dict[str, Any]:
    """Read what `write_versioned` wrote. `kind` says in errors what the file's folder should be."""
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
        found = int(content.pop("format"))
    except (FileNotFoundError, NotADirectoryError):
        raise UserError(f"{path.parent} is not {kind}: it has no {path.name}") from None
    except (ValueError, KeyError, TypeError, AttributeError, OverflowError, RecursionError):
        raise UserError(f"{path} is damaged") from None
    if found > version:
        raise UserError(f"{path} has format {found}, but this release reads up to {version}; upgrade it")
    return dict(content)


def replace_folder(finished: Path, target: Path) -> None:
    """Move `finished` to `target`. What was there is deleted only after the move."""
    old = target.with_name(f".{target.name}.replaced")
    shutil.rmtree(old, ignore_errors=True)
    if target.exists():
        target.rename(old)
    finished.rename(target)
    shutil.rmtree(old, ignore_errors=True)


@contextmanager
def building_folder(target: Path) -> Iterator[Path]:
    """Yield an empty folder that replaces `target`, with its mode and owner, once the block has succeeded.

    All that `target` holds is then lost, so end the block with `refuse_foreign_files`.
    """
    target = real_path(target)
    work = _partial_name(target)
    with _kills_as_exceptions():
        try:
            work.mkdir(parents=True)
            if target.exists():
                _take_over_rights(target, work)
            yield work
            replace_folder(work, target)
        finally:
            shutil.rmtree(work, ignore_errors=True)


def refuse_foreign_files(folder: Path, ours: Collection[str]) -> None:
    """Before `folder` is replaced: it may hold only the files named in `ours`, as `checksums` names them."""
    if folder.is_file():
        raise UserError(f"{folder} is a file; name a folder")
    for path in sorted(folder.rglob("*")):
        if (path.is_symlink() or not path.is_dir()) and path.relative_to(folder).as_posix() not in ours:
            raise UserError(
                f"{path} would be lost: this command did not write it, or it has changed since; "
                "move it or choose another folder"
            )


def sha256(path: Path) -> str:
    """The digest of a file, in hexadecimal."""
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def checksums(folder: Path) -> dict[str, str]:
    """The SHA-256 of each file under `folder`, by its relative name. Store them in the folder's manifest."""
    files = sorted(path for path in folder.rglob("*") if path.is_file())
    return {path.relative_to(folder).as_posix(): sha256(path) for path in files}


def verify_checksums(folder: Path, recorded: Mapping[str, str] | None) -> None:
    """Name the first recorded file that is missing or has changed. Other files in `folder` do not matter.

    Folders of the first release record nothing; give None for those.
    """
    if recorded is None:
        return
    if not isinstance(recorded, Mapping):
        raise UserError(f"{folder} is damaged: its list of checksums cannot be read")
    for name, digest in recorded.items():
        if not (folder / name).is_file():
            raise UserError(f"{folder / name} is missing")
        if sha256(folder / name) != digest:
            raise UserError(f"{folder / name} is damaged: it has been cut or changed since it was written")


def refuse_overwriting(target: Path | None, others: Iterable[Path | None]) -> None:
    """For a side product, such as a report, whose name must not be that of a file with the user's text."""
    if target and any(other and real_path(other) == real_path(target) for other in others):
        raise UserError(f"{target} is named twice, and would be overwritten")
