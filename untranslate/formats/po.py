"""gettext PO. Only live translations change, and no line is wrapped anew."""

import re
from collections.abc import Iterable, Iterator
from functools import partial

from untranslate.errors import UserError
from untranslate.formats.escapes import respelt
from untranslate.formats.prose import Prose
from untranslate.formats.strings import read_string
from untranslate.formats.units import Unit
from untranslate.text.lines import BYTE_ORDER_MARK
from untranslate.text.passages import Passage, Span

_KEYWORD = re.compile(r"\s*(msgctxt|msgid_plural|msgid|msgstr\s*\[\s*\d+\s*\]|msgstr|domain)(?=[\s\"])")
_STRING = re.compile(r'\s*"([^"\\]*(?:\\.[^"\\]*)*)"')
_CHARACTER = re.compile(r"\\(?:[0-7]{1,3}|x[\da-fA-F]+|.)|.", re.DOTALL)
_ESCAPES = {"n": "\n", "t": "\t", "r": "\r", "f": "\f", "v": "\v", '"': '"', "\\": "\\"}
_ESCAPED = str.maketrans({character: "\\" + letter for letter, character in _ESCAPES.items()})
# Whole words that a program reads: placeholders, options, and words with a keyboard shortcut.
PROGRAM_WORDS = re.compile(
    r"(?<!\S)(?:--?[A-Za-z]\S*|\S{0,60}?(?:%[^\s,.;:)]|%\.\d|[&_][^\W_]|\$[\w{(]|\ufffd)\S*?(?=[,.;:!?]?(?:\s|$)))"
)
_FORBIDDEN = re.compile(r"[%{}$&\\`*_\[\]<>|~]")


def po_units(lines: Iterable[str], name: str) -> Iterator[Unit | str]:
    """One unit for each `msgstr`."""
    is_header, has_context = False, False
    for number, keyword, raw, spans in _statements(lines, name):
        if keyword == "msgid":
            is_header = not spans and not has_context
        has_context = keyword == "msgctxt" or (has_context and not keyword)
        if not keyword.startswith("msgstr") or is_header or not spans:
            yield raw
            continue
        # Bytes and bells that are spelt as escapes are read as U+FFFD, which locks their word.
        value = "".join(raw[a] if b - a == 1 else _ESCAPES.get(raw[a + 1 : b], "\ufffd") for a, b in spans)
        try:
            text = read_string(value)
        except UserError as error:
            raise UserError(f"{name}, line {number}: {error}") from None
        text.proses = list(map(with_program_words_locked, text.proses))
        text.path = keyword
        text.respell = partial(respelt, value, spans, escape=lambda new: new.translate(_ESCAPED))
        yield Unit(number, [text], raw)


def with_program_words_locked(prose: Prose) -> Prose:
    """For the messages of a program."""
    locked = [*prose.passage.locked, *(match.span() for match in PROGRAM_WORDS.finditer(prose.passage.text))]
    passage = Passage(prose.passage.text, tuple(sorted(locked)))
    return prose._replace(passage=passage, syntax=prose.syntax._replace(forbidden=_FORBIDDEN))


def _statements(lines: Iterable[str], name: str) -> Iterator[tuple[int, str, str, list[Span]]]:
    """Each keyword with its strings, and where they spell each character. A comment has no keyword."""
    first, keyword, raw = 0, "", ""
    spans: list[Span] = []
    for number, line in enumerate(lines, 1):
        position = int(line.startswith(BYTE_ORDER_MARK))
        content, opening = line[position:].strip(), _KEYWORD.match(line, position)
        if opening or content.startswith("#") or (not content and not keyword):
            yield first, keyword, raw, spans
            first, keyword, raw, spans = number, opening[1] if opening else "", "", []
        position = opening.end() if opening else position
        while keyword and (string := _STRING.match(line, position)):
            found = _CHARACTER.finditer(line, *string.span(1))
            spans += [(len(raw) + match.start(), len(raw) + match.end()) for match in found]
            position = string.end()
        if line[position:].strip()[:1] not in ("", "#"):
            raise UserError(f"{name}, line {number}: not gettext PO: {content[:40]}")
        raw += line
    yield first, keyword, raw, spans
