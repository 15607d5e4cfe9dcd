"""Evidence from the document's tokens around the cursor.

They are few enough to scan for each word, so there are no counts to keep in step with edits.
"""

from collections.abc import Iterator

import numpy as np

from onword.models.vocabulary import Ids
from onword.sources.counts import CONTEXTS
from onword.sources.votes import Votes

_SPANS = {"document last words": 6, "document last lines": 40, "document last page": 250}  # in which a vote fades
_FADING = {source: np.exp(np.arange(-4 * span, 0, dtype=np.float32) / span) for source, span in _SPANS.items()}
LENGTHS = (*CONTEXTS, 8)  # of the contexts that are matched
_GAP = np.zeros(1, np.int32)  # a class's id, which is never offered


def votes(before: Ids, after: Ids) -> Iterator[Votes]:
    """The word being typed is in neither half."""
    # The gap keeps the two halves from forming phrases that nobody wrote.
    stream = np.concatenate([before, _GAP, after]) if len(after) else before
    yield Votes("document anywhere", stream)
    for source, weights in _FADING.items():
        yield Votes(source, before[-len(weights) :], weights[-len(before) :])
    positions = _following(stream, int(before[-1]), 1)
    for length in range(1, min(max(LENGTHS), len(before)) + 1):
        if length > 1:
            positions = positions[stream[positions - length] == before[-length]]
        if not len(positions):
            break
        if length in LENGTHS:
            yield Votes(f"document after {length}", stream[positions])
    yield Votes("document skipping one", stream[_following(stream, int(before[-min(2, len(before))]), 2)])


def _following(stream: Ids, word: int, distance: int) -> Ids:
    positions: Ids = np.flatnonzero(stream[:-distance] == word).astype(np.int32) + distance
    return positions
