"""Finds quoted text in a line."""

import re

from untranslate.text.tokens import HIDDEN, model_view

# An apostrophe inside a word is no quotation mark.
_MARK = re.compile(r"""\"|(?<!\w)'|'(?!\w)""")
_OTHER_DOUBLE = re.compile(r"[‹›]|``|''|&(?:quot|[lrb]dquo|[lr]s?aquo|#34|#x22|#822[012]|#x201[cde]);", re.I)
_OTHER_SINGLE = re.compile(r"(?<!\S)`(?=[^`]{1,1000}'(?!\w))|&(?:[lr]squo|#821[67]);")


def quotations(text: str) -> list[tuple[int, int]]:
    """As `quoted_spans`, for text as it was written, where a mark may be an entity or in TeX's style."""
    text = _OTHER_DOUBLE.sub(lambda mark: '"'.ljust(len(mark[0]), HIDDEN), text)
    text = _OTHER_SINGLE.sub(lambda mark: "'".ljust(len(mark[0]), HIDDEN), text)
    return quoted_spans(model_view(text))


def quoted_spans(view: str) -> list[tuple[int, int]]:
    """Start and end of each quotation, marks included. `view` comes from `model_view`.

    In doubt text counts as quoted: a quotation that is never closed runs to the end of the line, and a
    closing double mark with no opening one closes a quotation that began on an earlier line.
    """
    spans = []
    opened: dict[str, list[int]] = {'"': [], "'": []}
    for match in _MARK.finditer(view):
        mark, position = match[0], match.start()
        before, after = view[position - 1 : position].strip(), view[position + 1 : position + 2].strip()
        opens = (
            bool(after) and (not before or before in "([{-:'\"") and not (opened[mark] and after in ",.;:!?)")
        )
        if opens or (mark == '"' and not before and not opened[mark]):
            opened[mark].append(position)
        elif opened[mark]:
            spans.append((opened[mark].pop(), position + 1))
        elif mark == '"':
            spans.append((0, position + 1))
    spans += [(starts[0], len(view)) for starts in opened.values() if starts]
    return _merged(spans)


def _merged(spans: list[tuple[int, int]]) -> list[tuple[int, int]]:
    merged: list[tuple[int, int]] = []
    for start, end in sorted(spans):
        if merged and start < merged[-1][1]:
            start, end = merged[-1][0], max(end, merged.pop()[1])
        merged.append((start, end))
    return merged
