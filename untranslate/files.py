"""Writing files so that a crash never leaves half of one, and reading versioned JSON."""

import hashlib
import json
import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from untranslate.errors import UserError


@contextmanager
def atomic_path(path: Path) -> Iterator[Path]:
    """Yield a temporary name that becomes `path` once the block has succeeded."""
    if path.is_dir():
        raise UserError(f"{path} is a folder; name a file")
    if path.exists() and not path.is_file():
        yield path  # A pipe or a device cannot be replaced.
        return
    target = path.resolve()
    if not target.parent.is_dir():
        raise UserError(f"cannot write {path}: its folder does not exist")
    temporary = target.with_name(f".{target.name}.{os.getpid()}.partial")
    try:
        yield temporary
        if target.exists():
            shutil.copymode(target, temporary)
        temporary.replace(target)
    finally:
        temporary.unlink(missing_ok=True)


def write_text(path: Path, text: str) -> None:
    with atomic_path(path) as temporary:
        temporary.write_text(text, encoding="utf-8")


def write_versioned(path: Path, version: int, content: dict[str, Any]) -> None:
    write_text(path, json.dumps({"format": version, **content}, indent=1, ensure_ascii=False) + "\n")


def read_versioned(path: Path, version: int, kind: str) -> dict[str, Any]:
    """Read what `write_versioned` wrote. `kind` says in errors what the file's folder should be."""
    try:
        content = json.loads(path.read_text(encoding="utf-8-sig"))
        found = int(content.pop("format"))
    except (FileNotFoundError, NotADirectoryError):
        raise UserError(f"{path.parent} is not {kind}: it has no {path.name}") from None
    except (ValueError, KeyError, TypeError, AttributeError):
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
    """Yield an empty folder that replaces `target` once the block has succeeded."""
    target = target.resolve()
    work = target.with_name(f".{target.name}.{os.getpid()}.partial")
    work.mkdir(parents=True)
    try:
        yield work
        replace_folder(work, target)
    finally:
        shutil.rmtree(work, ignore_errors=True)


def sha256(path: Path) -> str:
    digest = hashlib.sha256()
    with path.open("rb") as stream:
        while block := stream.read(1 << 20):
            digest.update(block)
    return digest.hexdigest()


def refuse_overwriting(target: Path | None, others: Iterable[Path | None]) -> None:
    """For a side product, such as a report, whose name must not be that of a file with the user's text."""
    if target and any(other and other.resolve() == target.resolve() for other in others):
        raise UserError(f"{target} is named twice, and would be overwritten")
