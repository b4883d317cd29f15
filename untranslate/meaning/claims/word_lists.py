"""A language's word lists: all that the checks on claims know of it."""

import re
from collections import Counter
from collections.abc import Iterable
from functools import cache, cached_property
from pathlib import Path
from typing import Annotated, Literal, NamedTuple

import yaml
from pydantic import AfterValidator, BaseModel, ConfigDict, ValidationError

from untranslate.errors import UserError
from untranslate.text.lines import read_lines
from untranslate.text.tokens import plain_typography

_WORD = re.compile(r"[^\W_]+")


def _valid(pattern: str) -> str:
    try:
        re.compile(pattern)
    except re.error as error:
        raise ValueError(f"not a regular expression ({error})") from None
    return pattern


Pattern = Annotated[str, AfterValidator(_valid)]


class Kind(BaseModel):
    """Words that say the same, and that an edit may neither add nor drop."""

    model_config = ConfigDict(extra="forbid")

    words: Pattern
    stand_ins: Pattern | None = None  # They may take its place, but are too ambiguous to count alone.
    may: Literal["come", "go", "come or go"] | None = None
    once: bool = False  # It may be said more or less often, as long as it is said.


class Tenses(BaseModel):
    model_config = ConfigDict(extra="forbid")

    verbs: list[Pattern]  # one for each tense
    not_after: Pattern | None = None

    def of(self, word: str) -> int | None:
        return next((tense for tense, verbs in enumerate(self.verbs) if matches(verbs, word)), None)


class Found(NamedTuple):
    category: str
    place: int  # in its category


class WordLists(BaseModel):
    """Patterns match whole words, in lower case and in one spelling. `en.yaml` explains each."""

    model_config = ConfigDict(extra="forbid")

    format: Literal[1] = 1
    grammar: Pattern
    light: Pattern | None = None
    spellings: dict[Pattern, str] = {}
    irregular: list[str] = []
    endings: Pattern | None = None
    compounds: bool = False
    set_phrases: list[Pattern] = []
    kinds: dict[str, list[Kind]]
    opposites: dict[str, list[list[Pattern]]] = {}
    forms: dict[str, list[tuple[Pattern, str]]] = {}
    tenses: Tenses = Tenses(verbs=[])
    passive: Kind | None = None
    articles: Pattern | None = None
    coordinators: Pattern | None = None
    chatter: list[Pattern] = []

    def words(self, text: str) -> list[str]:
        return _WORD.findall(self._in_one_spelling(text.lower()))

    def is_respelling(self, old: str, new: str) -> bool:
        """Whether two texts differ in no more than `spellings` and spaces."""
        return self._in_one_spelling(old).split() == self._in_one_spelling(new).split()

    def _in_one_spelling(self, text: str) -> str:
        text = plain_typography(text)
        for pattern, spelt in self.spellings.items():
            text = re.sub(pattern, spelt, text, flags=re.IGNORECASE)
        return text

    def is_grammar(self, word: str) -> bool:
        return matches(self.grammar, word)

    def _stem(self, word: str) -> str:
        word = self._plain_forms.get(word, word)
        cut = _compiled(f"(?<=...)(?:{self.endings})$").sub("", word) if self.endings else word
        return cut[:-1] if len(cut) > 3 and cut[-1] == cut[-2] else cut

    def are_akin(self, one: str, other: str) -> bool:
        """Whether two words are forms of one, or one is made from the other."""
        short, long = sorted((self._stem(one), self._stem(other)), key=len)
        for part, whole in ((short, long), (one, other), (other, one)) if self.compounds else ():
            if len(part) >= 4 and part in whole:
                return True
        return short == long or (len(short) >= 4 and long.startswith(short[:6]))

    def kinds_in(self, words: list[str]) -> Counter[Found]:
        """How often each kind occurs. A word of a set phrase belongs to none."""
        names = (match.lastgroup for match in self._kind_pattern.finditer(" ".join(words)))
        return Counter(self._kinds_by_name[name] for name in names if name in self._kinds_by_name)

    def without_kinds(self, words: list[str]) -> list[str]:
        """The words that are neither of a kind nor of a set phrase."""
        return self._kind_pattern.sub("", " ".join(words)).split()

    @cached_property
    def _plain_forms(self) -> dict[str, str]:
        return {form: forms[0] for forms in map(str.split, self.irregular) for form in forms}

    @cached_property
    def _kinds_by_name(self) -> dict[str, Found]:
        found = [Found(name, index) for name, kinds in self.kinds.items() for index in range(len(kinds))]
        return {f"kind{number}": kind for number, kind in enumerate(found)}

    @cached_property
    def _kind_pattern(self) -> re.Pattern[str]:
        named = [f"(?P<{name}>{self.kinds[c][i].words})" for name, (c, i) in self._kinds_by_name.items()]
        return whole_words("|".join([*self.set_phrases, *named]))


def matches(pattern: str | None, word: str) -> bool:
    return bool(pattern and _compiled(pattern).fullmatch(word))


def count_matches(pattern: str | None, words: Iterable[str]) -> int:
    return len(whole_words(pattern).findall(" ".join(words))) if pattern else 0


def whole_words(pattern: str) -> re.Pattern[str]:
    return _compiled(rf"(?<!\S)(?:{pattern})(?!\S)")


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """A long pattern may be folded after any `|`."""
    return re.compile(pattern.replace("| ", "|"))


def load_word_lists(language: str, path: Path | None = None) -> WordLists:
    """From a file or, for None, ours."""
    if path is None and not (path := Path(__file__).with_name(f"{language}.yaml")).is_file():
        raise UserError(f"we have no word lists for the language {language}: name some with --word-lists")
    try:
        return WordLists.model_validate(yaml.safe_load("\n".join(read_lines(path))))
    except yaml.YAMLError as error:
        raise UserError(f"{path} is not YAML: {' '.join(str(error).split())}") from None
    except ValidationError as error:
        first = error.errors()[0]
        raise UserError(f"{path}: {'.'.join(map(str, first['loc'])) or 'the file'}: {first['msg']}") from None
