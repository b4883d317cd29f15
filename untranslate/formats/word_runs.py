"""Writes changes of a Word paragraph's text into its runs, directly or as tracked changes."""

import re
from bisect import bisect_right
from collections import defaultdict
from collections.abc import Iterator
from datetime import datetime, timezone
from html import escape
from itertools import accumulate, count, groupby
from typing import NamedTuple

from untranslate.formats.escapes import narrowed
from untranslate.formats.word_paragraphs import Stretch
from untranslate.formats.xml_tree import Element
from untranslate.text.passages import Change

_AUTHOR = "untranslate"
_PREFIX = re.compile(r"<([\w.-]+:|)")


class _Part(NamedTuple):
    """Of a stretch's text."""

    fate: str  # "" for text that stays, "del" or "ins"
    text: str
    look: Element | None  # the run whose formatting it has


class Tracker:
    """Signs tracked changes. Their ids must differ from those of bookmarks, comments and other changes."""

    def __init__(self, first_id: int) -> None:
        self._ids = count(first_id)
        self._date = datetime.now(timezone.utc).strftime("%Y-%m-%dT%H:%M:%SZ")

    def wrap(self, fate: str, runs: str, w: str) -> str:
        attributes = f'{w}id="{next(self._ids)}" {w}author="{_AUTHOR}" {w}date="{self._date}"'
        return f"<{w}{fate} {attributes}>{runs}</{w}{fate}>"


def run_changes(
    xml: str, stretches: list[Stretch], tracker: Tracker | None, changes: list[Change]
) -> list[Change]:
    """Changes of the XML. New words take the formatting of the first letter that they replace."""
    text = "".join(stretch.text for stretch in stretches)
    stretches = [stretch for stretch in stretches if stretch.text]
    steps = list(narrowed(text, changes))
    if tracker:
        return list(_tracked(xml, stretches, _parts(stretches, steps, insert_last=True), tracker))
    splices = []
    for index, parts in _parts(stretches, steps, insert_last=False).items():
        element = stretches[index].element
        new = "".join(part.text for part in parts if part.fate != "del")
        splices.append(Change(element.start, element.end, _text_element("t", new, _prefix(xml, element))))
    return splices


def _parts(stretches: list[Stretch], changes: list[Change], *, insert_last: bool) -> dict[int, list[_Part]]:
    """For each stretch that changes, by its index, its whole text in parts."""
    starts = [0, *accumulate(len(stretch.text) for stretch in stretches)]
    parts: defaultdict[int, list[_Part]] = defaultdict(list)
    done: defaultdict[int, int] = defaultdict(int)
    for start, end, new in changes:
        first = _first_stretch(stretches, starts, Change(start, end, new))
        last = max(first, bisect_right(starts, end - 1) - 1)
        for index in range(first, last + 1):
            text, run = stretches[index].text, stretches[index].run
            a, b = max(start - starts[index], 0), min(end - starts[index], len(text))
            parts[index] += [_Part("", text[done[index] : a], run), _Part("del", text[a:b], run)]
            done[index] = b
        parts[last if insert_last else first].append(_Part("ins", new, stretches[first].run))
    for index, own in parts.items():
        own.append(_Part("", stretches[index].text[done[index] :], stretches[index].run))
    return {index: [part for part in own if part.text] for index, own in sorted(parts.items())}


def _first_stretch(stretches: list[Stretch], starts: list[int], change: Change) -> int:
    """Between two stretches, new words go to the one with less formatting."""
    places = [change.start] if change.end > change.start else [change.start - 1, change.start]
    sides = [bisect_right(starts, at) - 1 for at in places if 0 <= at < starts[-1]]
    if change.new[-1:].isspace():
        sides.reverse()
    return min(
        sides, key=lambda i: (stretches[i].kind != "text", stretches[i].may_be_title, len(stretches[i].look))
    )


def _tracked(
    xml: str, stretches: list[Stretch], parts: dict[int, list[_Part]], tracker: Tracker
) -> Iterator[Change]:
    by_element = {stretches[index].element.start: own for index, own in parts.items()}
    runs = {run.start: run for index in parts if (run := stretches[index].run)}
    neighbours: list[list[Element]] = []
    for run in runs.values():
        if not neighbours or neighbours[-1][-1].end != run.start:
            neighbours.append([])
        neighbours[-1].append(run)
    for group in neighbours:
        w, written = _prefix(xml, group[0]), ""
        split = [new_run for run in group for new_run in _split_run(xml, run, by_element, w)]
        for fate, alike in groupby(split, key=lambda new_run: new_run[0]):
            joined = "".join(new_run for _, new_run in alike)
            written += tracker.wrap(fate, joined, w) if fate else joined
        yield Change(group[0].start, group[-1].end, written)


def _split_run(xml: str, run: Element, parts: dict[int, list[_Part]], w: str) -> Iterator[tuple[str, str]]:
    """Runs that each have one fate."""
    content: list[_Part] = []
    for child in run.elements():
        if child.start in parts:
            content += [
                part._replace(text=_text_element("delText" if part.fate == "del" else "t", part.text, w))
                for part in parts[child.start]
            ]
        elif child.name != "rPr":
            content.append(_Part("", xml[child.start : child.end], run))
    for (fate, _), alike in groupby(content, key=lambda part: (part.fate, id(part.look))):
        own = list(alike)
        look = own[0].look or run
        properties = look.find("rPr")
        opening = xml[look.start : properties.end if properties else look.content_start]
        yield fate, f"{opening}{''.join(part.text for part in own)}</{w}r>"


def _prefix(xml: str, element: Element) -> str:
    return next(_PREFIX.finditer(xml, element.start))[1]


def _text_element(name: str, text: str, w: str) -> str:
    return f'<{w}{name} xml:space="preserve">{escape(text, quote=False)}</{w}{name}>'
