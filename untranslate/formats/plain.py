"""Plain text: one unit a line, or paragraphs that are wrapped over several."""

import re
from collections.abc import Iterable, Iterator

from untranslate.formats.prose import LAYOUT, Prose, ProseBuilder, bare_prose
from untranslate.formats.units import Text, Unit
from untranslate.text.lines import BYTE_ORDER_MARK

_LINE = re.compile(r"([ \t\ufeff]*)([^\r\n]*)(?:\r\n?|\n|$)")
_BULLET = re.compile(r"(?:[-*+•–]|\(?(?:\d{1,3}|[a-z])\)|\d{1,3}\.)[ \t]+")
_FENCE = re.compile(r"`{3,}|~{3,}")
_FENCE_LINE = re.compile(r"[ \t]*(`{3,})[\w+#-]*[ \t]*")
_ENDS_AS_SENTENCE = re.compile(r"[.!?][\"'’”)]?\s*$")
_CODE_INDENT = 4
_LINES_FOR_HINT = 200


def line_units(lines: Iterable[str], name: str, hints: list[str] | None) -> Iterator[Unit | str]:
    """Empty lines are units too.

    `hints` is None if the user chose this format. Otherwise it gets one if the file looks wrapped or
    like Markdown, whose fenced code is then left alone.
    """
    previous, filled, continued = "", 0, 0
    fence, first_fence = "", 0
    for number, raw in enumerate(lines, 1):
        if raw.startswith(BYTE_ORDER_MARK):
            yield BYTE_ORDER_MARK
            raw = raw[1:]
        line = raw.rstrip("\r\n")
        continues = line.lstrip()[:1].islower() and (previous[-1:].isalpha() or previous.endswith(","))
        if number <= _LINES_FOR_HINT:
            filled, continued = filled + bool(line.strip()), continued + continues
        if hints is not None and (marks := _FENCE_LINE.fullmatch(line)) and marks[1].startswith(fence):
            fence, first_fence = "" if fence else marks[1], first_fence or number
        yield Unit(number, [Text(line, [] if fence else _line_proses(line, continues))], raw)
        previous = line.rstrip()
    if hints is not None and first_fence:
        hints.append(
            f"{name} has fenced code from line {first_fence}, which was left alone; "
            "try --format markdown, or --format lines to read every line"
        )
    elif hints is not None and continued and 5 * continued >= filled:
        hints.append(f"{name} looks wrapped, but each line was read by itself; try --format wrapped")


def _line_proses(line: str, continues: bool) -> list[Prose]:
    if not (continues or LAYOUT.search(line)):
        return [bare_prose(line)] if line.strip() else []
    builder = ProseBuilder(line)
    # The word before, which may be "a" or "an", is out of sight.
    first_word_end = len(line) - len(line.lstrip()) + len(line.split()[0]) if continues else 0
    builder.open(locked=True)
    builder.text(0, first_word_end)
    builder.close()
    builder.text(first_word_end, len(line))
    builder.finish()
    return builder.proses


def wrapped_proses(source: str) -> list[Prose]:
    """An empty line or a bullet begins a paragraph. Fenced or indented code and `>` quotations stay."""
    builder = ProseBuilder(source)
    filled = [line for line in _LINE.finditer(source) if line[2].strip()]
    margin = min(map(_indent, filled), default=0)
    for block in _blocks(source):
        start, end = block[0].start(2), block[-1].start(2) + len(block[-1][2].rstrip())
        bullet = _BULLET.match(source, start, end)
        indented = all(_indent(line) >= margin + _CODE_INDENT for line in block)
        if bullet or not indented or _ENDS_AS_SENTENCE.search(block[-1][2][-20:]):
            builder.text(bullet.end() if bullet else start, end, guess_breaks=True)
            builder.finish()
    return builder.proses


def _indent(line: re.Match[str]) -> int:
    return len(line[1].replace(BYTE_ORDER_MARK, "").expandtabs(_CODE_INDENT))


def _blocks(source: str) -> Iterator[list[re.Match[str]]]:
    block: list[re.Match[str]] = []
    fence = ""
    for line in _LINE.finditer(source):
        content, marks = line[2], _FENCE.match(line[2])
        is_prose = not (fence or marks or content.startswith(">")) and any(map(str.isalnum, content))
        if marks and marks[0].startswith(fence):
            fence = "" if fence else marks[0]
        if block and (not is_prose or _BULLET.match(content)):
            yield block
            block = []
        if is_prose:
            block.append(line)
    if block:
        yield block
