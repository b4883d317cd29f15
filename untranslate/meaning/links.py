"""Logical links, hedges, persons and determiners: small words whose exchange entailment models overlook.

These lists propose no edit. They only forbid one that adds, drops or swaps a kind.
"""

import re
from collections import Counter
from collections.abc import Sequence

# ruff: noqa: E501

# One kind to a line. Of two that match at the same word, the earlier counts.
_KINDS = {
    "en": """
    (would|should|'d) like|wants?|wish(es)?
    but|however|yet|nevertheless|nonetheless
    although|(even )?though|despite|in spite
    while|whilst|whereas
    on the other hand
    on the contrary
    in other words|namely
    at the same time
    above all
    therefore|thus|hence|consequently|accordingly|as a result|(that|this|which) is why|for th(is|at) reason
    so
    then
    because|since|due to|owing to
    also|too|as well|furthermore|moreover|in addition|what is more
    and
    or
    if|whether
    unless
    when|whenever
    before|prior
    after|following
    until
    against
    must|needs? to|ha(ve|s) to
    should|ought to
    can|able
    could
    may|might|perhaps|maybe|possibly
    will|shall|'ll|going to
    would
    was|were|had|did
    thinks?|believes?|feels?|opinion|view
    hopes?
    seems?|appears?
    indeed|in fact|actually|really
    of course|naturally|obviously
    certainly|undoubtedly|definitely
    for example|for instance|such as
    especially|particularly|in particular
    very
    extremely|highly
    quite|rather|fairly
    only|just|merely|simply|solely
    all|every|each
    some|certain|several|a number of
    any
    more
    most
    less|least|few|fewer|little
    still
    already
    again
    even
    always
    often|frequently
    now|today
    here
    i|me|my|myself
    we|us|our|ourselves
    you|your
    he|him|his
    she|her
    they|them|their
    the
    an?
    this
    these
    those
    """,
    "de": """
    möchten?|will|wollen
    aber|jedoch|doch|allerdings|dennoch|trotzdem
    obwohl|obgleich|trotz
    während
    daher|deshalb|deswegen|darum|also|somit|folglich
    dann
    weil|da|denn|wegen|aufgrund
    auch|ebenfalls|außerdem|zudem|ferner
    und|sowie
    oder
    wenn|falls|sofern|ob
    vor|bevor
    nach|nachdem
    bis
    gegen
    mu(ss|ß)|müssen
    soll(te)?|soll(t)?en
    darf|dürfen
    kann|können
    könnten?|vielleicht|möglicherweise
    würden?|wären?|hätten?
    war(en)?|hatten?|wurden?
    denke|glaube|meine|meinung|ansicht|auffassung
    hoffen?
    scheint|scheinen
    wirklich|tatsächlich
    natürlich|selbstverständlich
    besonders|insbesondere|vor allem
    sehr|äußerst
    nur|lediglich|bloß
    alle[mnrs]?|jede[mnrs]?
    einige[mnrs]?|manche[mnrs]?
    mehr
    weniger
    noch
    schon|bereits
    wieder|erneut
    sogar
    immer|stets
    oft|häufig
    jetzt|nun|heute
    hier
    ich|mich|mir|mein(e[mnrs])?
    wir|uns|unser(e[mnrs]?)?
    er|ihn|ihm
    sie|ihnen|ihr(e[mnrs]?)?
    """,
}
# What even a free edit may not add or drop. Any word of a line may stand for another of it.
_FIRM_KINDS = {
    "en": """
    (would|should|'d)(?= (\\w+ )?like(?!\\S))|not (only|just)|as well as|so (that|as|far|much|many)|in so far|even though|all the more|may i|(do|does|did|done|doing) so|ha(ve|s|d) to do with|(my|our|sincere|heartfelt|warm|special) thanks to
    therefore|thus|hence|consequently|accordingly|as a (result|consequence)|why|for th(is|at) reason|so|because|since|due to|owing to|thanks to|on account of
    but|however|yet|nevertheless|nonetheless|although|though|despite|in spite|whereas|even so
    unless
    must|needs? to|needed to|ha(ve|s|d|ving) to|necessary|need|needs|needed|obliged|required
    should|ought
    may|might|perhaps|maybe|possibly
    probably|likely
    only|solely|merely|exclusively
    even
    always|at all times
    often|frequently
    almost|nearly
    """,
    "de": """
    daher|deshalb|deswegen|darum|somit|folglich|weil|denn|wegen|aufgrund
    aber|jedoch|doch|allerdings|dennoch|trotzdem|obwohl|obgleich|trotz
    mu(ss|ß)|müssen
    soll(te)?|soll(t)?en
    vielleicht|möglicherweise
    nur|lediglich|bloß
    sogar
    immer|stets
    oft|häufig
    """,
}
# The first English line only keeps set phrases from counting as another kind.
_FREE = {"en": "kind0"}
# Everyday stand-ins that are too ambiguous to count where they appear or vanish by themselves.
_STAND_INS = {
    "because": "as|given|for|with|by|through|then",
    "since": "as|given",
    "so": "means|meant|meaning|result|then",
    "despite": "though",
    "whereas": "while",
    "why": "reason",
    "need": "require",
    "needs": "requires",
    "due to": "from|by|of|through|with",
    "thanks to": "by|through|with",
    "only": "just|alone|until",
    "merely": "just|simply",
    "may": "can|could|let|possible",
    "might": "could",
}


def _patterns(kinds_by_language: dict[str, str]) -> dict[str, re.Pattern[str]]:
    return {
        language: re.compile(
            r"(?<!\S)(?:"
            + "|".join(f"(?P<kind{n}>{kind.strip()})" for n, kind in enumerate(kinds.strip().splitlines()))
            + r")(?!\S)"
        )
        for language, kinds in kinds_by_language.items()
    }


_PATTERNS, _FIRM_PATTERNS = _patterns(_KINDS), _patterns(_FIRM_KINDS)


def link_kinds(words: Sequence[str], language: str) -> Counter[str | None]:
    return Counter(match.lastgroup for match in _PATTERNS[language].finditer(" ".join(words).lower()))


def same_links(source: Sequence[str], output: Sequence[str], language: str) -> bool:
    return link_kinds(source, language) == link_kinds(output, language)


def same_firm_links(source: Sequence[str], output: Sequence[str], language: str) -> bool:
    """No cause, contrast, duty or hedge comes or goes. It may move, change its wording or lose a repeat."""
    if language not in _FIRM_PATTERNS:
        return True
    before, after = (" ".join(words).lower() for words in (source, output))
    return not _loses_a_kind(before, after, language) and not _loses_a_kind(after, before, language)


def _loses_a_kind(before: str, after: str, language: str) -> bool:
    pattern = _FIRM_PATTERNS[language]
    left = {match.lastgroup for match in pattern.finditer(after)} | {_FREE.get(language)}
    added = Counter(after.split()) - Counter(before.split())
    return any(
        match.lastgroup not in left and added.keys().isdisjoint(_STAND_INS.get(match[0], "").split("|"))
        for match in pattern.finditer(before)
    )
