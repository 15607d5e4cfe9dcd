"""Reads models of earlier formats as if they were of today's. It all happens in memory; the folder is not changed."""

from collections.abc import Mapping
from typing import Any

from onword.models.language import Language

_COUNTED_1 = (
    *(f"document {kind}" for kind in ("anywhere", "last words", "last lines", "last page")),
    *(f"document after {length}" for length in (1, 2, 3, 5, 8)),
    "document skipping one",
    "similar states broad",
    "similar states sharp",
    *(f"workspace after {length}" for length in (1, 2, 3, 5)),
    "workspace anywhere",
)
_SOURCES_1 = (*_COUNTED_1, "lstm", "n-gram")
_FEATURES_1 = (
    *(f"count: {source}" for source in _COUNTED_1),
    *(f"{what}: {source}" for what in ("probability", "share") for source in _SOURCES_1),
    *("rough share", "class probability", "corpus count", "stem count", "beyond the network", "beyond the vocabulary"),
    *("capital", "mark", "placeholder", "other words", "recased", "overrules the typed case", "fully typed"),
    *("letters left", "network in use", "opens a sentence", "in a heading", "after a capital", "after a word"),
    *("rarity of the last token", "rare words expected", "n-gram's confidence", "network's confidence"),
    *(f"total: {source}" for source in _COUNTED_1),
    *("nothing typed", "one letter typed", "letters typed", "probability of the typed letters"),
)


def manifest_of_format_1(fields: dict[str, Any]) -> dict[str, Any]:
    """Format 1 did not name the gate's inputs and outputs. They were always these."""
    names = {"features": list(_FEATURES_1), "sources": list(_SOURCES_1)}
    return {**fields, "gate": None if fields["gate"] is None else {**fields["gate"], **names}}


def language_of_format_1(english: Language, word_counts: Mapping[str, int]) -> Language:
    """Format 1 had no language file. Every model was tokenised by English rules, which it must keep."""
    if english.is_language_of(word_counts):
        return english
    return Language(f'abbreviations = "{_ABBREVIATIONS_1}"\nendings = "s ed ing ly"\n')


_ABBREVIATIONS_1 = (
    "Mr Mrs Ms Dr Prof St Jr Sr Sen Rep Gov Gen Lt Col Capt Sgt Rev Mt vs cf al approx Fig Figs fig Eq eq pp Vol vol"
)
