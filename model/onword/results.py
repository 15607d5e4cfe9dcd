"""What a predictor answers with."""

from dataclasses import dataclass
from typing import NamedTuple


@dataclass(frozen=True, slots=True)
class Candidate:
    """To accept it, replace `text[start:end]` with `insertion`. That takes in letters after the cursor only if
    they belong to this word.
    """

    word: str
    probability: float  # given the letters typed so far
    start: int
    end: int
    insertion: str  # the word, with a space where it would otherwise touch its neighbour
    shares: dict[str, float]  # how much of the probability each source gave; they add up to 1


class Phrase(NamedTuple):
    """Text to insert at the cursor."""

    text: str
    probability: float  # that all of it is right, when it was first offered


class Status(NamedTuple):
    ready: bool  # loading and indexing have ended, in success or not
    lstm: bool
    device: str
    large: str | None = None  # the larger model's name, once it is in use
