"""The one place that says what a language code means."""

import re
from functools import lru_cache

from untranslate.errors import UserError

_TAG = re.compile(r"([a-z]{2,3})(?:[-_][a-z0-9]+)*")
_UNKNOWN = ("", "xx", "und", "any", "unknown")
# Codes of countries that corpora use for languages: WMT's older test sets say origlang="cz".
_COUNTRIES = {"cz": "cs", "jp": "ja", "cn": "zh", "gr": "el", "dk": "da", "ua": "uk"}


def language_code(text: str, where: str) -> str | None:
    """`en` for `EN`, `eng` or `en-GB`, and None for what stands for an unknown language."""
    code = text.strip().lower()
    if code in _UNKNOWN:
        return None
    if not (match := _TAG.fullmatch(code)):
        raise UserError(f"{where}: {text[:40]!r} is not a language code, such as en")
    return _shortest(match[1])


def known_language(text: str, where: str) -> str:
    """As `language_code`, for where a real language is needed."""
    code = language_code(text, where)
    if code is None or not is_registered(code):
        raise UserError(f"{where}: {text[:40]!r} is not a language code, such as en")
    return code


def is_registered(code: str) -> bool:
    """Whether a result of `language_code` names a language in ISO 639."""
    from langcodes import tag_is_valid

    return tag_is_valid(code)


@lru_cache(maxsize=1024)
def _shortest(code: str) -> str:
    from langcodes import Language

    return _COUNTRIES.get(code) or Language.get(code).prefer_macrolanguage().language or code
