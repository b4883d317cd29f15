"""The prose in a string whose format nobody has named: a Python string, a field, a message."""

import re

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
