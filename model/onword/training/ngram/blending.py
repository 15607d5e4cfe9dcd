"""Interpolates two n-gram models into one, so that a fine-tuned model keeps what its base knew."""

import numpy as np

from onword.models.ngram import NGram
from onword.models.vocabulary import Ids
from onword.training.ngram.counting import Rows
from onword.training.ngram.smoothing import Link, Reals, assemble, tree_of


def blend(own: NGram, base: NGram, base_ids: Ids, share: float) -> NGram:
    """`base_ids` gives each of the base's words its id in `own`, which has them all and gets `share` of the weight."""
    words = len(own.levels[0].entries)
    models = ((own, np.arange(words, dtype=np.int32)), (base, base_ids))
    # Each model's probability for each row of the level below.
    lower = [np.bincount(ids, model.unpack(model.levels[0].entries)[1], words) for model, ids in models]
    probabilities: list[Reals] = [share * lower[0] + (1 - share) * lower[1]]
    keys: list[Rows] = []  # per level, sorted: the row that an n-gram backs off to, and the word that it adds
    links: list[Link] = []

    def keys_of(grams: Ids) -> Rows:
        rows = grams[:, -1].astype(np.intp)
        for back in range(2, grams.shape[1]):
            rows = keys[back - 2].searchsorted(rows << 32 | grams[:, -back])
        return rows << 32 | grams[:, 0]

    for n in range(1, max(own.order, base.order)):
        listed = [model.listed(n) for model, _ in models]
        own_keys = [keys_of(ids[found.grams]) for found, (_, ids) in zip(listed, models, strict=True)]
        keys.append(np.union1d(*own_keys))
        parents, added = keys[-1] >> 32, keys[-1].astype(np.int32)
        links.append((parents, added))
        contexts = tree_of(links)[-1].of_gram
        for m, (found, found_keys) in enumerate(zip(listed, own_keys, strict=True)):
            at = keys[-1].searchsorted(found_keys)
            backoffs = np.ones(contexts.max(initial=0) + 1)
            backoffs[contexts[at]] = found.backoffs
            lower[m] = lower[m][parents] * backoffs[contexts]
            lower[m][at] = found.probabilities
        probabilities.append(share * lower[0] + (1 - share) * lower[1])

    tree, weights = tree_of(links), []
    for n, (level, link) in enumerate(zip(tree, links, strict=True), 1):
        here, below = (np.bincount(level.of_gram, p) for p in (probabilities[n], probabilities[n - 1][link[0]]))
        weights.append(np.clip((1 - here) / np.maximum(1 - below, 1e-9), 1e-9, 1))
    return assemble(links, tree, probabilities, weights)
