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
    from onword.documents.document import Document
    from onword.editing.predictor import Predictor

__all__ = ["Candidate", "Document", "OnwordError", "Phrase", "Predictor", "Status"]
_MODULES = {"Document": "onword.documents.document", "Predictor": "onword.editing.predictor"}


def __getattr__(name: str) -> Any:
    """Loaded on first use, so that `onword --help` does not wait for numpy."""
    if name in _MODULES:
        return getattr(import_module(_MODULES[name]), name)
    raise AttributeError(f"module 'onword' has no attribute {name!r}")
