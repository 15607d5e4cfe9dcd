"""The form in which the writer's own text gives its evidence."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from onword.models.vocabulary import Ids


class Votes(NamedTuple):
    source: str  # its name in the table of sources
    ids: Ids  # the tokens voted for, perhaps more than once each
    weights: NDArray[np.floating] | None = None  # None gives each vote a weight of one
