"""One field of JSON Lines. Only that string is spelt anew, so numbers, spacing and key order stay."""

import json
import re
from collections.abc import Iterator
from functools import partial

from untranslate.errors import UserError
from untranslate.formats.records import NumberedLines, Record, content_start

_DECODER = json.JSONDecoder()
_SKIPPED = re.compile(r"[\s,:]*")


def json_records(lines: NumberedLines, field: str, name: str) -> Iterator[Record]:
    for number, raw in lines:
        start = content_start(raw)
        if not raw[start:].strip():
            yield Record(number, raw)
            continue
        try:
            if not isinstance(json.loads(raw[start:]), dict):
                raise UserError("not a JSON object")
            start, end = _find(raw, raw.index("{"), field)
            text = json.loads(raw[start:end])
            if not isinstance(text, str | None):
                raise UserError(f"the field '{field}' holds {raw[start:end][:30]}, not a string")
        except (ValueError, RecursionError) as error:
            cause = getattr(error, "msg", error)
            raise UserError(
                f"{name}, line {number}: not JSON Lines, with one object a line ({cause})"
            ) from None
        except UserError as error:
            raise UserError(f"{name}, line {number}: {error}") from None
        spell = partial(json.dumps, ensure_ascii="\\u" in raw[start:end])
        yield Record(number, raw, text or "", start, end, spell)


def _find(raw: str, start: int, field: str) -> tuple[int, int]:
    """The span of a field's value in the object at `start`. Dots lead into nested objects."""
    members = dict(_members(raw, start))
    for path in (field, field.partition(".")[0]):
        keys = (
            [path]
            if path in members
            else [key for key in members if key.strip().casefold() == path.casefold()]
        )
        if len(keys) == 1 and path == field:
            return members[keys[0]]
        if len(keys) == 1 and raw[members[keys[0]][0]] == "{":
            return _find(raw, members[keys[0]][0], field.partition(".")[2])
    raise UserError(f"no field '{field}' among {', '.join(members) or 'no fields'}")


def _members(raw: str, position: int) -> Iterator[tuple[str, tuple[int, int]]]:
    position = _skip(raw, position + 1)
    while raw[position] != "}":
        key, position = _DECODER.raw_decode(raw, position)
        start = _skip(raw, position)
        end = _DECODER.raw_decode(raw, start)[1]
        yield key, (start, end)
        position = _skip(raw, end)


def _skip(raw: str, position: int) -> int:
    match = _SKIPPED.match(raw, position)
    return match.end() if match else position
