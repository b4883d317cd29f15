"""Paths into records, such as `translation.en`, `messages[].content` and `messages.1.content`."""

import re
from collections.abc import Collection

from untranslate.errors import UserError

_INDEX = re.compile(r"(?:\[\*?\]|\[(\d{1,9})\]|(\d{1,9}))(?:\.|(?=\[)|$)")


class MissingFieldError(UserError):
    """An object lacks the key that a path names."""


def enter_object(keys: Collection[str], path: str) -> tuple[str, str]:
    """The key that `path` begins with, and the rest of it. A key may itself hold dots."""
    if path in keys:
        return path, ""
    for end in [len(path), *(match.start() for match in reversed(list(re.finditer(r"[.\[]", path))))]:
        name = path[:end]
        alike = [name] if name in keys else [key for key in keys if key.strip().casefold() == name.casefold()]
        if len(alike) == 1:
            return alike[0], path[end:].removeprefix(".")
    listed = " ".join(", ".join(list(keys)[:30]).split())  # A key may hold a line break.
    raise MissingFieldError(f"no field '{path}' among {listed or 'no fields'}")


def enter_list(path: str, where: str) -> tuple[int | None, str]:
    """The index that `path` begins with, or None for all, and the rest of it."""
    match = _INDEX.match(path)
    if not match:
        raise UserError(f"the field '{where}' is a list; write '{where}[]{'.' if path else ''}{path}'")
    index = match[1] or match[2]
    return int(index) if index else None, path[match.end() :]


def joined(where: str, step: str | int) -> str:
    """A path, one step longer."""
    return f"{where}.{step}" if where else str(step)
