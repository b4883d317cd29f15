"""Answers kept on disk, so that a stopped job resumes without paying twice."""

import hashlib
import json
import os
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from untranslate.errors import UserError

_FORMAT = 1


def default_folder() -> Path:
    return Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "untranslate"


class AnswerCache:
    """A request is stored only as its digest. Several jobs may share the file."""

    def __init__(self, folder: Path) -> None:
        self._path = folder / "answers.sqlite"
        folder.mkdir(parents=True, exist_ok=True)
        self._path.touch(0o600)  # Answers are the user's text.
        with self._reporting():
            self._database = sqlite3.connect(self._path, timeout=60, isolation_level=None)
            (found,) = self._database.execute("PRAGMA user_version").fetchone()
            if found > _FORMAT:
                raise UserError(f"{self._path} has format {found}, but this release reads up to {_FORMAT}")
            self._database.execute("CREATE TABLE IF NOT EXISTS answers (request PRIMARY KEY, answer)")
            self._database.execute(f"PRAGMA user_version = {_FORMAT}")

    def get(self, request: object) -> str | None:
        with self._reporting():
            query = "SELECT answer FROM answers WHERE request = ?"
            row = self._database.execute(query, [_digest(request)]).fetchone()
        return json.loads(row[0]) if row else None

    def put(self, request: object, answer: str) -> None:
        with self._reporting():
            self._database.execute(
                "REPLACE INTO answers VALUES (?, ?)", [_digest(request), json.dumps(answer)]
            )

    @contextmanager
    def _reporting(self) -> Iterator[None]:
        try:
            yield
        except sqlite3.Error as error:
            raise UserError(
                f"cannot use {self._path} ({error}): delete it, or name another folder with --llm-cache"
            ) from None


def _digest(request: object) -> bytes:
    return hashlib.sha256(json.dumps(request).encode()).digest()
