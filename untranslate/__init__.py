"""Detect translationese and rewrite it away without changing what the text says.

The names in `__all__` are the whole public Python interface.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from untranslate.errors import UserError

if TYPE_CHECKING:
    from untranslate.detection.detector import Detector
    from untranslate.rewriting.rewriter import Note, Rewrite, Rewriter

__version__ = "0.1.0"
__all__ = ["Detector", "Note", "Rewrite", "Rewriter", "UserError", "__version__"]


def __getattr__(name: str) -> Any:
    # Loaded on first use, so that the command starts fast.
    if name not in __all__:
        raise AttributeError(f"module 'untranslate' has no attribute '{name}'")
    module = "detection.detector" if name == "Detector" else "rewriting.rewriter"
    return getattr(import_module(f"untranslate.{module}"), name)
