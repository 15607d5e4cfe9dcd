"""Evidence from the document's tokens around the cursor.

They are few enough to scan for each word, so there are no counts to keep in step with edits.
"""

from collections.abc import Iterator

import numpy as np

from onword.sources.counts import CONTEXTS
from onword.vocabulary import Floats, Ids

Votes = tuple[Ids, Floats | None]  # words and their weights; None gives each a weight of one
_FADING = [np.exp(np.arange(-4 * span, 0, dtype=np.float32) / span) for span in (6, 40, 250)]
LENGTHS = (*CONTEXTS, 8)  # of the contexts that are matched
_GAP = np.zeros(1, np.int32)  # a class's id, which is never offered
KINDS = ("any", "last-words", "last-lines", "last-page", *(f"after-{n}" for n in LENGTHS), "skip")


def votes(before: Ids, after: Ids) -> Iterator[Votes]:
    """One list of votes for each of KINDS. The word being typed is in neither half."""
    # The gap keeps the two halves from forming phrases that nobody wrote.
    stream = np.concatenate([before, _GAP, after]) if len(after) else before
    yield stream, None
    for weights in _FADING:
        yield before[-len(weights) :], weights[-len(before) :]
    positions = _following(stream, int(before[-1]), 1)
    for length in range(1, max(LENGTHS) + 1):
        if length > 1 and len(positions):
            positions = (
                positions[stream[positions - length] == before[-length]] if length <= len(before) else positions[:0]
            )
        if length in LENGTHS:
            yield stream[positions], None
    yield stream[_following(stream, int(before[-min(2, len(before))]), 2)], None


def _following(stream: Ids, word: int, distance: int) -> Ids:
    positions: Ids = np.flatnonzero(stream[:-distance] == word).astype(np.int32) + distance
    return positions
