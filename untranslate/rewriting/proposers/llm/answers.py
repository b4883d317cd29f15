"""Takes the edited sentence out of a reply, or says why there is none."""

import re

from untranslate.rewriting.proposers.llm.server import Choice
from untranslate.text.tokens import plain_typography

CUT_OFF = "the LLM's answer was cut off"
EMPTY = "the LLM's answer was empty"
REFUSED = "the LLM refused"
MALFORMED = "the LLM's answer was malformed"

_REASONING = "(?:think|thinking|thought|reasoning)"
_REASONING_START = re.compile(rf"[<\[]{_REASONING}[>\]]", re.IGNORECASE)
_REASONING_END = re.compile(rf"[<\[]/{_REASONING}[>\]]", re.IGNORECASE)
_APOLOGY = re.compile(
    r"(?:(?:I'm|I am) )?(?:sorry|unable)|I (?:can't|cannot|won't|apologi[sz]e)|As an AI|(?:Es )?tut mir leid",
    re.IGNORECASE,
)
_DATA = re.compile(r"""```|\[?\s*\{\s*["']|\[\s*["']""")
_FINISHED = re.compile(r"""[.!?…:;][\s"')\]]*$""")
_WORD = re.compile(r"\w+")


class Unusable(Exception):
    """Its message is one of the four reasons."""


def edited_sentence(choice: Choice, sentence: str) -> str:
    """The answer without reasoning or wrapping. Whether it is a sound edit is for the guard to say."""
    message = choice.message
    if message.refusal or choice.finish_reason == "content_filter":
        raise Unusable(REFUSED)
    if not isinstance(message.content, str | None):
        raise Unusable(MALFORMED)
    answer = _after_reasoning(message.content or "", sentence).strip()
    only_reasoned = not answer and (message.reasoning or message.reasoning_content)
    still_reasoning = len(_REASONING_START.findall(answer)) > len(_REASONING_START.findall(sentence))
    if choice.finish_reason == "length" or only_reasoned or still_reasoning:
        raise Unusable(CUT_OFF)
    if not answer:
        raise Unusable(EMPTY)
    old, new = plain_typography(sentence), plain_typography(answer)
    if new[0] == new[-1] == '"' and new.count('"') == old.count('"') + 2:
        answer, new = answer[1:-1], new[1:-1]
    if _APOLOGY.match(new) and not _APOLOGY.search(old) and _shared_words(old, new) < 0.5:
        raise Unusable(REFUSED)
    if len(new.splitlines()) > len(old.splitlines()) or (_DATA.match(new) and not _DATA.match(old)):
        raise Unusable(MALFORMED)
    if _breaks_off(old, new):
        raise Unusable(CUT_OFF)
    return answer


def _after_reasoning(content: str, sentence: str) -> str:
    """A chat template may have opened the reasoning itself, so only its end is looked for."""
    ends = [0, *(match.end() for match in _REASONING_END.finditer(content))]
    return content[ends[max(0, len(ends) - 1 - len(_REASONING_END.findall(sentence)))] :]


def _shared_words(old: str, new: str) -> float:
    words = set(_WORD.findall(old.lower()))
    return len(words & set(_WORD.findall(new.lower()))) / max(1, len(words))


def _breaks_off(old: str, new: str) -> bool:
    if _FINISHED.search(new) or _WORD.findall(old)[-1:] == _WORD.findall(new)[-1:]:
        return False
    return bool(_FINISHED.search(old)) or old.startswith(new)
