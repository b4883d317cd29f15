"""Logical links, hedges, persons and determiners: small words whose exchange entailment models overlook.

These lists propose no edit. They only forbid one that adds, drops or swaps a kind.
"""

import re
from collections import Counter
from collections.abc import Sequence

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
_PATTERNS = {
    language: re.compile(
        r"(?<!\S)(?:"
        + "|".join(f"(?P<kind{n}>{kind.strip()})" for n, kind in enumerate(kinds.strip().splitlines()))
        + r")(?!\S)"
    )
    for language, kinds in _KINDS.items()
}


def link_kinds(words: Sequence[str], language: str) -> Counter[str | None]:
    return Counter(match.lastgroup for match in _PATTERNS[language].finditer(" ".join(words).lower()))


def same_links(source: Sequence[str], output: Sequence[str], language: str) -> bool:
    return link_kinds(source, language) == link_kinds(output, language)
