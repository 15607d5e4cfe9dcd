"""Types held-out documents as a writer would, and records what the gate would be asked at each key."""

from collections.abc import Iterator
from dataclasses import dataclass
from itertools import zip_longest
from random import Random
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from onword.documents.lexicon import Lexicon
from onword.mixing.evidence import NO_TOKENS, Context
from onword.mixing.mixer import Mixer
from onword.mixing.prediction import SHORTLIST, Prediction
from onword.models.vocabulary import Floats, Ids
from onword.network.runner import Runner
from onword.sources.counts import Counts
from onword.sources.network_reader import NetworkReader
from onword.text import tokens
from onword.training.data.corpus import Corpus

SITTING = 1200  # tokens typed with one workspace
CHANCE_OF_PREFIX = (1.0, 0.8, 0.45, 0.25, 0.15, 0.1)  # by its length: most words are picked early
NO_WORKSPACE, NO_NETWORK, TEXT_AFTER, CARELESS_CASE = 0.3, 0.08, 0.15, 0.05


class Example(NamedTuple):
    """Padded to the shortlist's full size."""

    features: NDArray[np.float16]
    parts: Floats
    right: NDArray[np.bool_]


@dataclass
class Typist:
    mixer: Mixer
    lexicon: Lexicon
    runner: Runner | None
    random: Random

    def sitting(self, documents: list[Ids], others: list[Ids]) -> Iterator[Example]:
        """Type the documents, with some of the source's others standing in as the workspace."""
        self.random.shuffle(others)
        others = others[: round(len(others) * min(self.random.uniform(0.2, 1.5), 1) ** 3 + 0.3)]
        tables = [Counts.of_stream(np.concatenate(others))] if others and self.random.random() > NO_WORKSPACE else []
        for document in documents:
            reader = NetworkReader(self.runner, self.lexicon) if self.runner else None
            has_after, read = self.random.random() < TEXT_AFTER, 0
            for at in range(2, min(len(document), SITTING)):
                if self.random.random() < 0.5 and at - read < 10:
                    continue
                if reader:
                    reader.extend(document[read:at])
                read = at
                reading = reader.reading() if reader and self.random.random() > NO_NETWORK else None
                after = document[at + self.random.randint(1, 20) :][:4000] if has_after else NO_TOKENS
                context = Context(document[:at], after, tables, reading)
                prediction = Prediction(self.mixer, self.lexicon, context)
                yield from examples_of(prediction, prediction.spell(self.lexicon.words[document[at]]), self.random)


def examples_of(prediction: Prediction, text: str, random: Random, letters: bool = True) -> Iterator[Example]:
    """Before the next token, which is written as `text`, and after some of its `letters`."""
    typed = text.lower() if not prediction.opening and random.random() < CARELESS_CASE else text
    for length in range(len(text) + 1 if letters and tokens.is_word(text) else 1):
        if random.random() < CHANCE_OF_PREFIX[min(length, len(CHANCE_OF_PREFIX) - 1)]:
            found = prediction.shortlist(typed[:length])
            right = [spelling == text for spelling in found.texts]
            spare = SHORTLIST - len(right)
            yield Example(
                np.pad(found.features, ((0, spare), (0, 0))).astype(np.float16),
                np.pad(found.parts / found.parts.sum(), ((0, spare), (0, 0))),
                np.pad([*right, not any(right)], (0, spare)),
            )


def sittings(corpus: Corpus, lexicon: Lexicon) -> list[tuple[list[Ids], list[Ids]]]:
    """Runs of held-out documents, each with the rest of its source. Sources take turns."""
    open_ids = np.concatenate([np.arange(len(corpus.vocabulary), dtype=np.int32), lexicon.encode(corpus.rare_words)])
    held_out = corpus.held_out()
    by_source = []
    for group in np.unique(held_out["group"]):
        documents = [open_ids[ids] for ids in corpus.read(held_out[held_out["group"] == group])]
        # A long document is also begun in its middle, or most of it would go unused.
        documents = [
            np.concatenate([ids[:1], ids[at : at + 2 * SITTING]])
            for ids in documents
            for at in range(1, len(ids), 2 * SITTING)
        ]
        turn = np.cumsum([0, *(min(len(ids), SITTING) for ids in documents)])[:-1] // (SITTING // 2)
        runs = [np.flatnonzero(turn == n) for n in np.random.default_rng(0).permutation(np.unique(turn))]
        by_source.append(
            [(documents[run[0] : run[-1] + 1], documents[: run[0]] + documents[run[-1] + 1 :]) for run in runs]
        )
    return [sitting for turn in zip_longest(*by_source) for sitting in turn if sitting]
