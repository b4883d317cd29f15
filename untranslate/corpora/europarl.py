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
from untranslate.files import real_path
from untranslate.text.lines import read_lines

_CODES = "BG|CS|DA|DE|EL|EN|ES|ET|FI|FR|GA|HU|IT|LT|LV|MT|NL|PL|PT|RO|SK|SL|SV"
LANGUAGES = frozenset(_CODES.lower().split("|"))
_MOST_TAGGED = 0.02
_LONGEST_ROLE = 1000

_FILE_NAME = re.compile(r"ep-(\d\d-\d\d-\d\d)(?:-[\d-]+)?\.txt(?:\.gz)?", re.IGNORECASE)
_TAG = re.compile(r"</?(CHAPTER|SPEAKER|P)(?=[\s/>]|$)", re.IGNORECASE)
_BEFORE_A_TAG = re.compile(r"(?=</?(?:CHAPTER|SPEAKER|P)[\s/>])", re.IGNORECASE)
_QUOTED_TAG_END = re.compile(r'"\s?/?>')
_ATTRIBUTE_NAME = re.compile(r"\s(\w+)=")
_SPEAKER_TYPE = re.compile(r"<SpeakerType>([^<>]{0,120})</SpeakerType>", re.IGNORECASE)
_NOISE = re.compile(r"</?(?:BRK|SpeakerType)\b[^<>]{0,120}>", re.IGNORECASE)
_CODE = rf"\( ?({_CODES}) ?\)"
# Only between sentences: "information technology (IT)" is no marker.
_MARKER = re.compile(rf"(?:^|(?<=[.!?:)] ))[-,. ]{{0,8}}{_CODE} ?")
# A turn may open with "on behalf of the PSE Group. - ", "Member of the Commission. (FR)" or ", rapporteur."
_ROLE = re.compile(
    r"(?:, ?)?(?:[a-z]|Member|(?:Vice-)?President|Chair|Commission|Council"
    r"|Mitglied|Präsident|Vizepräsident|Kommission|Rat|Berichterstatter|Verfasser)"
    rf"[^.!?]{{0,120}}\.(?: ?- ?| (?={_CODE}))|,[^.!?]{{0,120}}\.(?: ?-)?(?: |$)"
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
    if (named := real_path(folder).name.lower()) in LANGUAGES - {language}:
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
    """The turns in a daily file. A tag counts wherever in a line it stands."""
    turn = Turn()
    for piece in (piece for line in lines for piece in _BEFORE_A_TAG.split(line)):
        text = piece.strip()
        if tag := _TAG.match(text):
            attributes, text = _split_tag(text)
            if tag[1].upper() != "P":
                if turn.paragraphs:
                    yield turn
                language = attributes.get("LANGUAGE", "").lower()
                language = "en" if language == "uk" else language  # The country, not Ukrainian.
                turn = Turn(attributes.get("NAME", ""), attributes.get("AFFILIATION", ""), language)
        _add_text(turn, text)
    if turn.paragraphs:
        yield turn


def _split_tag(text: str) -> tuple[dict[str, str], str]:
    """The attributes of the tag that `text` begins with, and what follows it. Quotes nest inside NAME."""
    end = text.find(">") + 1 or len(text)
    if '"' in text[:end] and (ends := list(_QUOTED_TAG_END.finditer(text))):
        end = len(text) if ends[-1].end() == len(text) else ends[0].end()
    _, *parts = _ATTRIBUTE_NAME.split(text[:end].removesuffix(">").removesuffix("/"))
    values = (value.strip().removeprefix('"').removesuffix('"').strip() for value in parts[1::2])
    return dict(zip(map(str.upper, parts[::2]), values, strict=True)), text[end:]


def _add_text(turn: Turn, text: str) -> None:
    roles = _SPEAKER_TYPE.findall(text)
    text = tidy(_NOISE.sub(" ", _SPEAKER_TYPE.sub(" ", text)))
    if not turn.paragraphs:
        if role := _ROLE.match(text):
            roles, text = [*roles, role[0]], text[role.end() :]
        turn.role = " ".join([turn.role, *roles])[:_LONGEST_ROLE]
    if text:
        turn.paragraphs.append(text)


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
