"""English words that editors often swap, in the places where they mean something else or are a fixed term.

Each pattern's group is what must stay. These lists propose no edit; they only forbid.
"""

# ruff: noqa: E501

import re

from untranslate.text.passages import Span

_SUBJECT = "(?:I|we|you|he|she|it|they|there|this|these)"
_OTHER_SENSES = rf"""
    (must) (?:\w+ly )?(?:be (?:\w+ing|so|very|really|quite|tired|mad|crazy|mistaken|wrong|joking|the one)|have (?:\w+(?:ed|en|ght|ne|wn)|made|had|left|felt|lost|got|said|thought|heard|misunderstood|come|cost|told|sent|spent|met|kept|found|put|read))
    (?<!\bI )(?<!\bwe )(shall)
    (since)(?! {_SUBJECT}\b)
    (?:ha(?:ve|s|d)|\w+'ve|\w{{3,}}est|best|worst|most|first|ever|years|months|weeks|days)\b[^,;:]{{0,120}} (since)
    (since) [^,;:]{{1,120}}, \w+(?: \w+)?(?: ha(?:ve|s|d)|'ve)
    (think (?:it|this|that|things|them) (?:over|through|up|out))
    (think) (?:of|about|back|ahead|twice|so|highly|aloud|nothing|again)
    I (feel)(?! (?:that|the|{_SUBJECT})\b|,)
    I (feel) (?:the|this|it) (?:same|way|need|pain|cold|heat|urge|pressure|weight|in|too)
    (remind(?:s|ed)?)
    can (tell)(?! (?:you|them|him|her|Mr|Mrs|the \w+) (?:\w+ )?that\b)
    (?:is|was|be|'s|got|get|signed|struck|made|such|what) a (great deal)(?! (?:of|more|less|to|\w+er)\b)
    (la(?:y|ys|id|ying) down) (?:(?:their|his|her|its|our|my|your|the) )?(?:arms|weapons|li(?:fe|ves)|tools|guns?|law|on|to)
    (?:without|have|has|had|having|due|no|little|scant|pay|pays|paid|any|high|proper) (regard)
    (?:Court|cold|warm|ocean|electric|electrical|strong|the) (current)(?= (?:of|is|was|flows|account)\b|[,.])
    (?:police|railway|train|bus|radio|polling|petrol|television|fire|space) (stations)
    (?:football|battle|playing|oil|gas|magnetic|rice|corn|wheat|sports) (fields?)
    (?:is|was|are|were|so|very|be|been) (kind)(?! of\b)
"""
_TERMS = """
    medicinal products?|(?:im|e)?migrants?|(?:im|e)?migration|refugees?|asylum seekers?
    (?:candidate|applicant) (?:country|countries|states?)|freedom of (?:expression|movement|establishment)
    movement of persons|third countr(?:y|ies)|medium-sized enterprises|(?:public|private) sectors?
    human rights violations?|(?:legal|natural) persons?|data subjects?|intellectual property|rule of law
    force majeure|without prejudice|(?:state|development|humanitarian|legal|first) aid|(?:enters?|entered|entry) into force
"""
# A name makes a term of the noun after it: the Lisbon objectives, the Copenhagen criteria.
_NAMED_TERM = re.compile(
    r"(?<=[a-z,] )(?:[A-Z][\w-]+|\d{4}) (objectives?|criteria|goals?|targets?|strategy|process|agenda|principles?)\b"
)


def _compile(lines: str, form: str) -> list[re.Pattern[str]]:
    return [re.compile(form.format(line.strip()), re.IGNORECASE) for line in lines.strip().splitlines()]


_SENSE_PATTERNS = _compile(_OTHER_SENSES, r"\b{}\b")
_TERM_PATTERNS = [*_compile(_TERMS, r"\b({})\b"), _NAMED_TERM]
_PLURAL_SUBJECT = re.compile(
    r"(?:\b(?:I|we|you|they)(?: all| both)?"
    r"|(?:^|[,;:] |\b(?:that|and|but|why|because) )(?:(?!(?:of|to|for|in|on|with|by|from|between|against|at)\b)[\w'-]+ ){0,4}"
    r"(?:[\w-]*[^\Wsui]s|people|women|men|children|these|those))(?: (?:\w+ly|also|now|therefore|all|still))?,? $",
    re.IGNORECASE,
)  # fmt: skip


def other_senses(sentence: str) -> list[Span]:
    """Such as the `must` of "You must be joking", and the `since` of time."""
    return [match.span(1) for pattern in _SENSE_PATTERNS for match in pattern.finditer(sentence)]


def terms_of_art(sentence: str) -> list[Span]:
    """Terms of law and government that have a tempting near synonym. A glossary adds the user's own."""
    return [match.span(1) for pattern in _TERM_PATTERNS for match in pattern.finditer(sentence)]


def may_break_agreement(lead: str, old: str, new: str) -> bool:
    """Whether a verb that agrees with any subject becomes one that does not agree with that of `lead`."""
    if old.lower() == "must" and new.lower() in ("need to", "have to"):
        return not _PLURAL_SUBJECT.search(lead)
    return old == "to be" and new in ("is", "are") and bool(re.search(r"\b(?:which|that|who)\b", lead))
