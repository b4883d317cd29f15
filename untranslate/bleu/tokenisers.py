"""Which of sacreBLEU's tokenisers suits a target language."""

import re
from collections.abc import Iterable
from itertools import islice

_BY_LANGUAGE = {"zh": "zh", "ja": "ja-mecab", "ko": "ko-mecab"}
# Each script, with the share of all letters that marks its language. Japanese also uses Chinese characters.
_SCRIPTS = {
    "ja": (re.compile("[\u3040-\u30ff]"), 0.1),
    "ko": (re.compile("[\uac00-\ud7a3]"), 0.2),
    "zh": (re.compile("[\u3400-\u9fff]"), 0.2),
}
_SAMPLE = 2000


def default_tokeniser(language: str | None, references: Iterable[str | None]) -> str:
    """sacreBLEU's own choice. A plain file may not name its language, so its script counts too."""
    if language not in _BY_LANGUAGE:
        letters = "".join(filter(str.isalpha, "".join(islice(filter(None, references), _SAMPLE))))
        found = (
            code
            for code, (script, share) in _SCRIPTS.items()
            if len(script.findall(letters)) > share * len(letters)
        )
        language = next(found, None)
    return _BY_LANGUAGE.get(language or "", "13a")
