"""Onword predicts the next word.

>>> from onword import Predictor
>>> Predictor().suggest("please let me ")[0].word
'know'
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from onword.errors import OnwordError
from onword.results import Candidate, Phrase, Status

if TYPE_CHECKING:
    from onword.document import Document
    from onword.predictor import Predictor

__all__ = ["Candidate", "Document", "OnwordError", "Phrase", "Predictor", "Status"]


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that `onword --help` does not wait for numpy."""
    if name in ("Document", "Predictor"):
        return getattr(import_module(f"onword.{name.lower()}"), name)
    raise AttributeError(f"module 'onword' has no attribute {name!r}")
