"""Detect translationese and rewrite it away without changing what the text says."""

from untranslate.errors import UserError

__version__ = "0.1.0"
__all__ = ["UserError", "__version__"]
