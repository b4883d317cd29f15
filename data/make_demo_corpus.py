"""Writes the synthetic demo corpus: `python data/make_demo_corpus.py [FOLDER]`.

Nobody said these sentences. The translations have planted habits, so the right rewrite of each is known.
As in comparable corpora, some things are said on both sides, in no particular order.
"""

import random
import re
import sys
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from typing import NamedTuple

SEED = 7
SHARED, UNSHARED, HELD_OUT = 1800, 700, 200

# [translated habit|original wording]
FRAMES = [
    "[I should like to|I want to] thank {actor} for the {quality} {paper} on {topic} in {place}.",
    "in {month}, {actor} spent [a great deal of|a lot of] {resource} on {topic} in {place}.",
    "[it is necessary to|we need to] {act} the {quality} {paper} on {topic} before {month}.",
    "[{actor}, however,|however, {actor}] did not {act} the {paper} on {topic} in {month}.",
    "{actor} will fund {number} projects in {place} [in the framework of|under] the {paper} on {topic}.",
    "{actor} must [guarantee|ensure] that the {paper} on {topic} reaches {place} by {month}.",
    "[I am of the opinion|I think] that {actor} should {act} the {quality} {paper} on {topic}.",
    "{place} has {number} {quality} projects on {topic} [at the present time|now], says {actor}.",
]
SLOTS = {
    "actor": "the Council/the Commission/the committee/the minister/the agency/the court/the bank/the mayor/"
    "the union/the board/the auditor/the government",
    "act": "approve/reject/publish/review/sign/amend/discuss/withdraw/support/translate/shorten/defend",
    "paper": "report/plan/treaty/budget/proposal/directive/study/agreement/statement/strategy/law/survey",
    "topic": "fishing/farming/energy/housing/tourism/transport/health/education/trade/research/water/"
    "forests/pensions/taxes/railways/waste",
    "place": "Spain/Poland/Finland/Greece/Ireland/Austria/Portugal/Sweden/Latvia/Malta/Italy/Denmark",
    "month": "January/February/March/April/June/July/August/September/October/November/December",
    "quality": "new/short/detailed/joint/final/annual/revised/costly/modest/urgent",
    "resource": "time/money/effort/capital/attention",
    "number": "12/15/20/24/30/36/40/45/50/60",
}
_HABIT = re.compile(r"\[([^|]*)\|([^]]*)\]")


class Saying(NamedTuple):
    translated: str
    original: str


def sayings(rng: random.Random) -> Iterator[Saying]:
    """An endless stream in which nothing is said twice."""
    seen = set()
    while True:
        text = rng.choice(FRAMES).format(
            **{slot: rng.choice(words.split("/")) for slot, words in SLOTS.items()}
        )
        if text not in seen:
            seen.add(text)
            wordings = (_HABIT.sub(side, text) for side in (r"\1", r"\2"))
            yield Saying(*(wording[0].upper() + wording[1:] for wording in wordings))


def corpus() -> dict[str, list[str]]:
    rng = random.Random(SEED)
    stream = sayings(rng)
    shared = list(islice(stream, SHARED))
    files = {}
    for side in Saying._fields:
        train = [getattr(saying, side) for saying in [*shared, *islice(stream, UNSHARED)]]
        files[f"train.{side}.txt"] = rng.sample(train, len(train))
        files[f"dev.{side}.txt"] = [getattr(saying, side) for saying in islice(stream, HELD_OUT)]
    files["test.original.txt"] = [saying.original for saying in islice(stream, HELD_OUT)]
    for translated, original in (
        ("test.translated", "test.expected"),
        ("roundtrip.translated", "roundtrip.original"),
    ):
        aligned = list(islice(stream, HELD_OUT))
        files[f"{translated}.txt"] = [saying.translated for saying in aligned]
        files[f"{original}.txt"] = [saying.original for saying in aligned]
    return files


if __name__ == "__main__":
    folder = Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent / "demo"
    folder.mkdir(parents=True, exist_ok=True)
    for name, lines in corpus().items():
        (folder / name).write_text("".join(line + "\n" for line in lines), encoding="utf-8")
