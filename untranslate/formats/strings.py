"""The prose in a string whose format nobody has named: a Python string, a field, a message."""

import math
import re
from collections.abc import Iterable, Iterator, Mapping
from numbers import Real
from typing import Any

from untranslate.errors import UserError
from untranslate.formats.markdown import markdown_proses
from untranslate.formats.plain import wrapped_proses
from untranslate.formats.prose import Prose, bare_prose
from untranslate.formats.units import Text
from untranslate.text.lines import MAX_LINE_CHARACTERS

_MAY_HAVE_MARKUP = re.compile(r"[\x00-\x1f\x85\u2028\u2029*_`\[<&\\$~]|^(?:[#>+\ufeff -]|\d+[.)] )")
_INDENTED = re.compile(r"[\r\n]*(?: {4}| {0,3}\t)")


def read_string(value: str) -> Text:
    """It may hold wrapped sentences, Markdown and HTML."""
    if len(value) > MAX_LINE_CHARACTERS:
        raise UserError(f"a text is longer than {MAX_LINE_CHARACTERS:,} characters")
    return Text(value, _proses(value))


def _proses(value: str) -> list[Prose]:
    if not _MAY_HAVE_MARKUP.search(value):
        return [bare_prose(value)] if value.strip() else []
    if _INDENTED.match(value):  # As in a Python docstring. Markdown would take it all for code.
        return wrapped_proses(value)
    try:
        return markdown_proses(value, in_string=True)
    except UserError:
        return []  # One string of 300 `>` must not stop a million others.


def checked_strings(texts: Any) -> Iterator[Any]:
    """What a caller gave as many texts. Each is a string, or a missing value such as None or NaN."""
    if isinstance(texts, str):
        raise UserError("expected several texts, not one string: put it in a list")
    if isinstance(texts, Mapping) or hasattr(texts, "columns") or hasattr(texts, "column_names"):
        raise UserError(f"expected texts, not a whole {type(texts).__name__}: pick the column or field")
    if isinstance(texts, bytes | bytearray) or not isinstance(texts, Iterable):
        raise UserError(f"expected a string or a list of strings, not {type(texts).__name__}")
    return map(_checked, texts.to_pylist() if hasattr(texts, "to_pylist") else texts)


def _checked(text: Any) -> Any:
    is_nan = (isinstance(text, Real) and math.isnan(text)) or type(text).__name__ == "NAType"
    if not (isinstance(text, str) or text is None or is_nan):
        raise UserError(f"a text must be a string, not {type(text).__name__}")
    return text
