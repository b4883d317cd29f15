"""JSON Lines, an array of records, or one object. Numbers, escapes, spacing and key order stay."""

import json
import re
from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import accumulate

from untranslate.errors import UserError
from untranslate.formats.escapes import respelt
from untranslate.formats.fields import MissingFieldError, enter_list, enter_object, joined
from untranslate.formats.prose import MAX_DEPTH, TOO_DEEP
from untranslate.formats.reading import MAX_CHARACTERS
from untranslate.formats.strings import read_string
from untranslate.formats.units import Text, Unit
from untranslate.text.passages import Change, Span

_DECODER = json.JSONDecoder(parse_int=str, parse_float=str)
_SPACE = re.compile(r"[ \t\r\n\ufeff]*")
_REST_OF_LINE = re.compile(r"[ \t]*(?:\r\n?|\n)?")
_SKIPPED = re.compile(r"[\s,:]*")
_STRING_OR_BRACKET = re.compile(r'"[^"\\]*(?:\\.[^"\\]*)*"|[\[\]{}]')
_CHARACTER = re.compile(r"\\u[dD][89abAB]..\\u[dD][c-fC-F]..|\\u....|\\.|.", re.DOTALL)
_LONGEST_TOKEN = len(r"\ud83d\ude00")


def json_units(blocks: Iterable[str], fields: Sequence[str], name: str) -> Iterator[Unit | str]:
    """Only one record is held at a time."""
    reader = _Reader(iter(blocks))
    line = 1
    try:
        yield reader.take(_SPACE)
        in_array = reader.peek() == "["
        if in_array:
            yield reader.cut(1)
        separator, is_first = reader.take(_SPACE), True
        while reader.peek() != ("]" if in_array else ""):
            line = reader.line
            if in_array and not is_first:
                if reader.peek() != ",":
                    raise UserError("not JSON (expected a comma, or the end of the array)")
                separator += reader.cut(1) + reader.take(_SPACE)
                line = reader.line
            raw = reader.record() + ("" if in_array else reader.take(_REST_OF_LINE))
            if not in_array:
                yield separator
            yield Unit(line, _texts(raw, fields), raw, partial(_values, raw), separator=separator * in_array)
            separator, is_first = reader.take(_SPACE), False
        yield separator + reader.cut(1) + reader.take(_SPACE)
        if reader.peek():
            line = reader.line
            raise UserError("not JSON Lines with one object a line, nor one array of objects")
    except json.JSONDecodeError as error:
        line += error.doc.count("\n", reader.position, min(error.pos, len(error.doc.rstrip())))
        raise UserError(f"{name}, line {line}: not JSON ({error.msg.removesuffix(' at')})") from None
    except UserError as error:
        raise error if str(error).startswith(name) else UserError(f"{name}, line {line}: {error}") from None


class _Reader:
    def __init__(self, blocks: Iterator[str]) -> None:
        self._blocks, self._text = blocks, ""
        self.position, self.line = 0, 1

    def _read_more(self) -> bool:
        """At least doubles what is held, so that a long record is not parsed many times."""
        held, added = [self._text[self.position :]], 0
        while added <= len(held[0]) and (block := next(self._blocks, "")):
            held.append(block)
            added += len(block)
        if added:
            self._text, self.position = "".join(held), 0
        return bool(added)

    def peek(self) -> str:
        return self._text[self.position] if self.position < len(self._text) else ""

    def cut(self, length: int) -> str:
        text = self._text[self.position : self.position + length]
        self.position, self.line = self.position + len(text), self.line + text.count("\n")
        return text

    def take(self, pattern: re.Pattern[str]) -> str:
        while (end := _end(pattern, self._text, self.position)) == len(self._text) and self._read_more():
            pass
        return self.cut(end - self.position)

    def record(self) -> str:
        if self.peek() != "{":
            raise UserError("not a JSON object" if self.peek() else "not JSON (the array is not closed)")
        while True:
            try:
                raw = self.cut(_DECODER.raw_decode(self._text, self.position)[1] - self.position)
                break
            except RecursionError:
                raise UserError(TOO_DEEP) from None
            except json.JSONDecodeError as error:
                is_cut = error.msg.startswith("Unterminated") or error.pos >= len(self._text) - _LONGEST_TOKEN
                if is_cut and len(self._text) - self.position > MAX_CHARACTERS:
                    raise UserError(f"a record is longer than {MAX_CHARACTERS:,} characters") from None
                if not (is_cut and self._read_more()):
                    raise
        if raw.count("[") + raw.count("{") > MAX_DEPTH:
            steps = ((mark in "[{") - (mark in "]}") for mark in _STRING_OR_BRACKET.findall(raw))
            if max(accumulate(steps)) > MAX_DEPTH:
                raise UserError(TOO_DEEP)
        return raw


def _end(pattern: re.Pattern[str], text: str, position: int) -> int:
    match = pattern.match(text, position)
    return match.end() if match else position


def _texts(raw: str, fields: Sequence[str]) -> list[Text]:
    texts: dict[int, Text] = {}
    for field in fields:
        for path, start in _find(raw, 0, field, ""):
            value, end = _DECODER.raw_decode(raw, start)
            if raw[start] == "[":
                enter_list("", path)
            if value is not None and raw[start] != '"':
                raise UserError(f"the field '{path}' holds {raw[start:end][:30]}, not a string")
            if value is not None and start not in texts:
                texts[start] = text = read_string(value)
                text.field, text.path, text.respell = field, path, partial(_respell, raw, (start, end), value)
    return [texts[start] for start in sorted(texts)]


def _values(raw: str, field: str) -> list[str]:
    found = ((start, *_DECODER.raw_decode(raw, start)) for _, start in _find(raw, 0, field, ""))
    return [
        value if raw[start] == '"' else raw[start:end] for start, value, end in found if value is not None
    ]


def _find(raw: str, start: int, path: str, where: str) -> list[tuple[str, int]]:
    """The full path and the place of each value that `path` leads to from the one at `start`."""
    if not path or raw[start] == "n":
        return [(where, start)]
    if raw[start] == "{":
        places = list(_items(raw, start))
        members = {key: at for (key, _), (_, at) in zip(places[::2], places[1::2], strict=True)}
        key, rest = enter_object(members, path)
        return _find(raw, members[key], rest, joined(where, key))
    if raw[start] != "[":
        raise MissingFieldError(f"no field '{path}' in '{where}', which is no object or list")
    wanted, rest = enter_list(path, where)
    found, missing = [], None
    for index, (_, at) in enumerate(_items(raw, start)):
        try:
            found += _find(raw, at, rest, joined(where, index)) if wanted in (None, index) else []
        except MissingFieldError as error:
            missing = error  # Fine for some of the items: a tool call has no content.
    if missing and not found:
        raise missing
    return found


def _items(raw: str, start: int) -> Iterator[tuple[str, int]]:
    """Each item of an array, or each key and each value of an object, with its place."""
    position = _end(_SKIPPED, raw, start + 1)
    while raw[position] not in "]}":
        item, end = _DECODER.raw_decode(raw, position)
        yield item, position
        position = _end(_SKIPPED, raw, end)


def _respell(raw: str, literal: Span, value: str, changes: list[Change]) -> list[Change]:
    spans = [match.span() for match in _CHARACTER.finditer(raw, literal[0] + 1, literal[1] - 1)]
    only_ascii = raw.isascii() and "\\u" in raw
    return respelt(value, spans, changes, lambda new: json.dumps(new, ensure_ascii=only_ascii)[1:-1])
