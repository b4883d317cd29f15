"""Labelled passages from the source release of Europarl (Koehn 2005). docs/corpora.md gives the rule."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import date, datetime
from pathlib import Path
from typing import NamedTuple

from untranslate.corpora.passages import MONO, ORIGINAL, TRANSLATED, Passage, tidy
from untranslate.errors import UserError
from untranslate.text.lines import read_lines

_CODES = "BG|CS|DA|DE|EL|EN|ES|ET|FI|FR|GA|HU|IT|LT|LV|MT|NL|PL|PT|RO|SK|SL|SV"
LANGUAGES = frozenset(_CODES.lower().split("|"))
_MOST_TAGGED = 0.02

_FILE_NAME = re.compile(r"ep-(\d\d-\d\d-\d\d)(?:-[\d-]+)?\.txt(?:\.gz)?", re.IGNORECASE)
_TAG = re.compile(r"</?(CHAPTER|SPEAKER|P)\b", re.IGNORECASE)
# A value ends where the next attribute or the tag's end follows, since quotes nest inside NAME.
_ATTRIBUTE = re.compile(r'(\w+)="(.*?)"(?=\s+\w+=|\s*/?>?$)')
# Only between sentences: "information technology (IT)" is no marker.
_MARKER = re.compile(rf"(?:^|(?<=[.!?:)] ))[-. ]*\(({_CODES})\) ?")
# A turn may open with "on behalf of the PSE Group. - " or "Member of the Commission. (FR)".
_ROLE = re.compile(
    r"(?:[a-z]|Member|(?:Vice-)?President|Chair|Commission|Council"
    r"|Mitglied|Präsident|Vizepräsident|Kommission|Rat|Berichterstatter|Verfasser)"
    rf"[^.!?]{{0,120}}\.(?: ?- | (?=\((?:{_CODES})\)))"
)
_CHAIR = re.compile(r"(?:the |der |die )?(?:vi[cz]e ?)?(?:president|prasident(?:in)?)|")
_OFFICIAL = re.compile(r"\b(?:Commission(?:er)?|Council|Kommission|Rat(?:es|spräsident(?:in)?)?)\b")
_WRITTEN_QUESTION = re.compile(r"(?:Question No|Anfrage Nr)\b")


class Sitting(NamedTuple):
    day: date
    path: Path


@dataclass
class Turn:
    name: str = ""  # Empty under a chapter's heading.
    role: str = ""
    language: str = ""
    paragraphs: list[str] = field(default_factory=list)

    def passages(self) -> Iterator[tuple[str, str]]:
        """Each stretch of text with its language, or "". A marker holds until the next."""
        language = self.language
        for paragraph in self.paragraphs:
            first, *rest = _MARKER.split(paragraph)
            yield language, first
            for code, text in zip(rest[::2], rest[1::2], strict=True):
                language = code.lower()
                yield language, text

    def exclusion(self) -> str | None:
        """Why this is not a member's speech. Tags say little about the language of anything else."""
        if _CHAIR.fullmatch(speaker_key(self.name)):
            return "chair or heading"
        if _OFFICIAL.search(f"{self.name} {self.role}"):
            return "Commission or Council"
        if self.paragraphs and _WRITTEN_QUESTION.match(self.paragraphs[0]):
            return "written question"
        return None


def find_sittings(source: Path, language: str) -> list[Sitting]:
    """`source` is the folder of daily files, or one of the two above it."""
    if source.is_file():
        raise UserError(f"{source} is a file; name the folder of daily files (unpack an archive first)")
    folder = next((path for path in (source / "txt" / language, source / language) if path.is_dir()), source)
    if (named := folder.resolve().name.lower()) in LANGUAGES - {language}:
        raise UserError(f"{folder} holds the '{named}' release, but --lang is '{language}'")
    sittings = []
    for path in folder.iterdir():
        if match := _FILE_NAME.fullmatch(path.name):
            try:
                sittings.append(Sitting(datetime.strptime(match[1], "%y-%m-%d").date(), path))
            except ValueError:
                raise UserError(f"{path}: {match[1]} is not a date of the form YY-MM-DD") from None
    if not sittings:
        raise UserError(f"{folder} has no file named ep-YY-MM-DD*.txt, and no folder txt/{language}")
    return sorted(sittings)


def parse_turns(lines: Iterable[str]) -> Iterator[Turn]:
    turn = Turn()
    for line in filter(None, map(str.strip, lines)):
        if not (tag := _TAG.match(line)):
            text = tidy(line)
            if not turn.paragraphs and (role := _ROLE.match(text)):
                turn.role, text = f"{turn.role} {role[0]}", text[role.end() :]
            turn.paragraphs.append(text)
        elif tag[1].upper() != "P":
            if turn.paragraphs:
                yield turn
            found = {key.upper(): value.strip() for key, value in _ATTRIBUTE.findall(line)}
            turn = Turn(
                found.get("NAME", ""), found.get("AFFILIATION", ""), found.get("LANGUAGE", "").lower()
            )
    if turn.paragraphs:
        yield turn


def speaker_key(name: str) -> str:
    """The same for `Watson` and `WATSON (ELDR ).`. First names stay: they tell the Martins apart."""
    letters = unicodedata.normalize("NFKD", name.partition("(")[0].casefold())
    return " ".join(re.findall(r"\w+", "".join(c for c in letters if not unicodedata.combining(c))))


def native_speakers(sittings: Iterable[Sitting], language: str, min_turns: int) -> set[str]:
    """Those who speak often, and are almost never tagged with another language."""
    turns: Counter[str] = Counter()
    tagged: Counter[str] = Counter()
    for sitting in sittings:
        for turn in parse_turns(read_lines(sitting.path)):
            if not turn.exclusion():
                speaker = speaker_key(turn.name)
                turns[speaker] += 1
                tagged[speaker] += any(spoken not in ("", language) for spoken, _ in turn.passages())
    return {
        name for name, count in turns.items() if count >= min_turns and tagged[name] <= _MOST_TAGGED * count
    }


def labelled_passages(
    sittings: Iterable[Sitting], language: str, natives: Collection[str], sources: Collection[str]
) -> Iterator[Passage]:
    """Translations count if they come from one of `sources`, or from anywhere if that is empty."""

    def label(spoken: str, speaker: str) -> str:
        if spoken in ("", language):
            return (
                ORIGINAL
                if speaker in natives
                else "not tagged as translated, and speaker not known as native"
            )
        if spoken not in LANGUAGES:
            return "invalid language code"
        return TRANSLATED if not sources or spoken in sources else "not from a --from language"

    for day, path in sittings:
        for turn in parse_turns(read_lines(path)):
            exclusion, speaker = turn.exclusion(), speaker_key(turn.name)
            for spoken, text in turn.passages():
                yield Passage(day.isoformat(), exclusion or label(spoken, speaker), text)


def unlabelled_passages(sittings: Iterable[Sitting]) -> Iterator[Passage]:
    for day, path in sittings:
        for turn in parse_turns(read_lines(path)):
            for _, text in turn.passages():
                yield Passage(day.isoformat(), MONO if turn.name else "chair or heading", text)
