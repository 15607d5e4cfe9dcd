"""The tokenised corpus, as the first stage leaves it for the others."""

import json
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path
from typing import Self

import numpy as np
from numpy.typing import NDArray

from onword.errors import OnwordError
from onword.models.model import Model
from onword.models.vocabulary import Floats, Ids, Vocabulary

DOCUMENT_COLUMNS = np.dtype([("start", "<i8"), ("end", "<i8"), ("group", "<i4"), ("held_out", "?")])
TOKENS, DOCUMENTS, DESCRIPTION, CHECKPOINT = "tokens.i32", "documents.npy", "corpus.json", "checkpoint.pt"


@dataclass(frozen=True)
class Corpus:
    """Documents as ranges of one file of token ids.

    Held-out documents keep their rare words apart, under ids past the vocabulary's end, because the
    gate must learn what a writer's own names and jargon are worth.
    """

    vocabulary: Vocabulary
    tokens: Path
    documents: NDArray[np.void]
    groups: list[tuple[str, str]]  # kind and source
    rare_words: list[str]
    network_words: int  # how much of the vocabulary the network is to know

    @classmethod
    def load(cls, folder: Path) -> Self:
        description = json.loads((folder / DESCRIPTION).read_bytes())
        return cls(Vocabulary.load(folder), folder / TOKENS, np.load(folder / DOCUMENTS), **description)

    def draw(self, weights: Mapping[str, float], seed: int) -> NDArray[np.void]:
        """One pass in random order, with the share of each kind's documents that its weight names."""
        random = np.random.default_rng(seed)
        shares = np.array([weights.get(kind, 1.0) for kind, _ in self.groups])[self.documents["group"]]
        drawn = self.documents.compress(~self.documents["held_out"] & (random.random(len(shares)) < shares))
        if not len(drawn):
            raise OnwordError("The shares given with --weight leave no text to train on.")
        return drawn.take(random.permutation(len(drawn)))

    @property
    def size(self) -> int:
        return int(self.documents["end"].max())

    def much_larger_base(self, folder: Path | None) -> Model | None:
        """The model to go on from, if it saw so much more text that this corpus should only adjust it."""
        base = Model.load(folder) if folder else None
        return base if base and base.manifest.ngram["tokens"] > 5 * self.size else None

    def held_out(self) -> NDArray[np.void]:
        return self.documents.compress(self.documents["held_out"])

    def read(self, documents: NDArray[np.void]) -> Iterator[Ids]:
        # Not mapped: the pages of a large corpus would count against the memory budget.
        with self.tokens.open("rb", buffering=0) as file:
            for start, end in zip(documents["start"].tolist(), documents["end"].tolist(), strict=True):
                file.seek(4 * start)
                yield np.frombuffer(file.read(4 * (end - start)), "<i4")

    def closed(self, ids: Ids) -> Ids:
        """Held-out tokens as a model sees them: each rare word as its class."""
        return self._classes[ids]

    @cached_property
    def _classes(self) -> Ids:
        return np.array([*range(len(self.vocabulary)), *map(self.vocabulary.shape_of, self.rare_words)], np.int32)

    def frequencies(self) -> Floats:
        """The count of each of the network's words, and one more."""
        counts = np.bincount(self.vocabulary.narrowed(self.network_words), self.vocabulary.counts)
        return (counts + 1).astype(np.float32)
