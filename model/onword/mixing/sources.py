"""The table of sources: everything that gives the next token a probability, in the order of the gate's outputs."""

from typing import NamedTuple

import numpy as np


class Source(NamedTuple):
    name: str  # as a model records it
    group: str  # as users see it
    rough_weight: float  # in a fixed mixture that only has to put the right word on the gate's shortlist


SOURCES = (
    # These count votes in the writer's own text. "after 2" is what followed the last two tokens before.
    Source("document anywhere", "document", 0.04),
    Source("document last words", "document", 0.002),
    Source("document last lines", "document", 0.02),
    Source("document last page", "document", 0.03),
    Source("document after 1", "document", 0.03),
    Source("document after 2", "document", 0.04),
    Source("document after 3", "document", 0.04),
    Source("document after 5", "document", 0.04),
    Source("document after 8", "document", 0.04),
    Source("document skipping one", "document", 0.005),
    Source("similar states broad", "similar states", 0.03),
    Source("similar states sharp", "similar states", 0.03),
    Source("workspace after 1", "workspace", 0.04),
    Source("workspace after 2", "workspace", 0.05),
    Source("workspace after 3", "workspace", 0.05),
    Source("workspace after 5", "workspace", 0.05),
    Source("workspace anywhere", "workspace", 0.02),
    # These are models.
    Source("lstm", "lstm", 0.55),
    Source("n-gram", "n-gram", 0.12),
    Source("large model", "large model", 1.5),
)
NAMES = tuple(source.name for source in SOURCES)
INDEX = {name: index for index, name in enumerate(NAMES)}
_GROUPS = [source.group for source in SOURCES]
GROUPS = {group: slice(_GROUPS.index(group), _GROUPS.index(group) + _GROUPS.count(group)) for group in _GROUPS}
ANY_IN_DOCUMENT, ANY_IN_WORKSPACE = INDEX["document anywhere"], INDEX["workspace anywhere"]
LSTM, NGRAM, LARGE = INDEX["lstm"], INDEX["n-gram"], INDEX["large model"]
COUNTED = LSTM  # how many sources count votes
IN_CONTEXT = [INDEX["document after 1"], INDEX["workspace after 1"]]  # the word has followed the last one before

ROUGH_WEIGHTS = np.array([source.rough_weight for source in SOURCES], np.float32)
NGRAM_ALONE = (np.arange(len(SOURCES)) == NGRAM).astype(np.float32)
