"""The table of the gate's inputs, each with its name. A model records the names that its gate was fitted on.

A feature may be added freely, as an older gate ignores it. One whose meaning changes needs a new name.
"""

from collections.abc import Callable, Sequence
from math import log, log1p
from typing import Any, NamedTuple

import numpy as np

from onword.mixing import sources
from onword.mixing.evidence import Evidence
from onword.models.vocabulary import RESERVED, Floats, Ids
from onword.text import tokens

_TINY = 1e-9


class Rows(NamedTuple):
    """The words of a shortlist, and last a row with id 0 that stands for all other words."""

    evidence: Evidence
    ids: Ids
    counts: Floats  # [counting sources, rows]
    chances: Floats  # [sources, rows]
    rough_share: Floats  # of the words that fit the typed letters
    is_mark: Floats
    recased: Floats  # it would be written in another case than its usual one
    overruled: Floats  # or than the typed one
    letters_left: Floats
    large: Floats | float  # what `WordChances.describe` says, or 0 without a larger model


def _each(what: str, count: int = len(sources.NAMES)) -> list[str]:
    return [f"{what}: {name}" for name in sources.NAMES[:count]]


def _corpus_count(rows: Rows) -> Any:
    counts = rows.evidence.lexicon.vocabulary.counts
    return np.log1p(counts.take(rows.ids, mode="clip") * (rows.ids < len(counts))) / 6


def _in_heading(evidence: Evidence) -> bool:
    return next((token for token in reversed(evidence.recent) if token in tokens.BREAKS), "") == tokens.HEADING


_OF_ROW: list[tuple[list[str], Callable[[Rows], Any]]] = [
    (_each("count", sources.COUNTED), lambda r: np.log1p(r.counts) / 2),
    (_each("probability"), lambda r: np.log(r.chances + _TINY) / 10 + 1),
    (_each("share"), lambda r: r.chances / (r.chances.sum(1, keepdims=True) + _TINY)),
    (["rough share"], lambda r: np.log(r.rough_share + _TINY) / 5),
    (["class probability"], lambda r: np.log(r.evidence.classes + _TINY).take(r.evidence.lexicon.shapes[r.ids]) / 5),
    (["corpus count"], _corpus_count),
    (["stem count"], lambda r: np.log1p(r.evidence.stems.take(r.evidence.lexicon.stems.take(r.ids))) / 2),
    (["beyond the network"], lambda r: r.ids >= r.evidence.known),
    (["beyond the vocabulary"], lambda r: r.ids >= len(r.evidence.ngram)),
    (["capital"], lambda r: r.evidence.lexicon.capital.take(r.ids)),
    (["mark"], lambda r: r.is_mark),
    (["placeholder"], lambda r: r.ids < len(RESERVED)),
    (["other words"], lambda r: r.ids == 0),
    (["recased"], lambda r: r.recased),
    (["overrules the typed case"], lambda r: r.overruled),
    (["fully typed"], lambda r: r.letters_left == 0),
    (["letters left"], lambda r: np.log1p(np.maximum(r.letters_left, 0)) / 2),
    (["first piece's probability", "share of the first piece", "pieces", "unscored pieces"], lambda r: r.large),
]
_OF_SITUATION: list[tuple[list[str], Callable[[Evidence], Any]]] = [
    (["network in use"], lambda e: e.reading is not None),
    (["opens a sentence"], lambda e: e.opening),
    (["in a heading"], _in_heading),
    (["after a capital"], lambda e: e.recent[-1][0].isupper()),
    (["after a word"], lambda e: tokens.is_word(e.recent[-1])),
    (["rarity of the last token"], lambda e: log1p(e.context.before[-1]) / 5),
    (["rare words expected"], lambda e: log(e.rare + _TINY) / 4),
    (["n-gram's confidence"], lambda e: log(e.ngram.max()) / 2),
    (["network's confidence"], lambda e: log(e.reading.probabilities.max()) / 2 if e.reading else 0),
    (["large model's confidence"], lambda e: log(e.context.large.confidence + _TINY) / 2 if e.context.large else 0),
    (["large model's context"], lambda e: log(min(len(e.context.large.ids), 1000)) / 4 if e.context.large else 0),
    (["space typed"], lambda e: bool(e.context.large and e.context.large.space_typed)),
    (_each("total", sources.COUNTED), lambda e: np.log(e.totals + 0.05) / 4),
]
_OF_TYPED: list[tuple[list[str], Callable[[tuple[str, float]], Any]]] = [  # the letters, and their rough probability
    (["nothing typed"], lambda typed: not typed[0]),
    (["one letter typed"], lambda typed: len(typed[0]) == 1),
    (["letters typed"], lambda typed: min(len(typed[0]), 10) / 4),
    (["probability of the typed letters"], lambda typed: log(typed[1] + _TINY) / 6),
]
NAMES = tuple(name for table in (_OF_ROW, _OF_SITUATION, _OF_TYPED) for names, _ in table for name in names)


def of_situation(evidence: Evidence) -> Floats:
    """The features that stay the same while a word is typed."""
    return _computed(_OF_SITUATION, evidence)


def of_rows(rows: Rows, situation: Floats, prefix: str, mass: float) -> Floats:
    """All features, as [rows, features]."""
    features = np.empty((len(NAMES), len(rows.ids)), np.float32)
    at = _fill(features, _OF_ROW, rows)
    features[at:] = np.concatenate([situation, _computed(_OF_TYPED, (prefix, mass))])[:, None]
    return features.T


def _computed(table: Sequence[tuple[list[str], Callable[[Any], Any]]], subject: object) -> Floats:
    values = np.empty(len(NAMES), np.float32)
    return values[: _fill(values, table, subject)]


def _fill(values: Floats, table: Sequence[tuple[list[str], Callable[[Any], Any]]], subject: object) -> int:
    at = 0
    for names, compute in table:
        values[at : at + len(names)] = compute(subject)
        at += len(names)
    return at
