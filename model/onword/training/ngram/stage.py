"""Builds the n-gram model from the tokenised corpus."""

import shutil
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

import numpy as np
from tqdm import tqdm

from onword.models import ngram
from onword.models.model import MISSPELLINGS
from onword.models.vocabulary import Ids
from onword.training.data.corpus import Corpus
from onword.training.ngram import counting, smoothing
from onword.training.ngram.blending import blend
from onword.training.ngram.misspellings import find_misspellings
from onword.training.recipes import Recipe

HALF_TRUSTED = 100_000  # tokens of new text that earn it half of its largest share beside the base model


def run(folder: Path, recipe: Recipe, with_held_out: bool = False) -> dict[str, Any]:
    corpus, choices = Corpus.load(folder), recipe.ngram
    documents: Iterator[Ids] = corpus.read(corpus.draw(recipe.data.weights, seed=0))
    if with_held_out:
        documents = chain(documents, map(corpus.closed, corpus.read(corpus.held_out())))
    documents = iter(tqdm(documents, "n-gram", unit=" texts", mininterval=1))
    frequencies, max_bytes = corpus.vocabulary.counts, choices.ngram_megabytes * 1e6
    counted = counting.count(
        documents, frequencies, choices.order,
        min_count=choices.min_count, max_bytes=max_bytes, memory=choices.memory_gigabytes * 1e9, scratch=folder,
    )  # fmt: skip
    model = smoothing.estimate(counted, choices.smoothing, max_bytes)
    misspellings = set(find_misspellings(corpus.vocabulary, choices.dictionaries) if recipe.mixes else [])
    tokens = int(counted.unigrams.sum())
    if base := corpus.much_larger_base(recipe.base):
        base_ids = np.array([corpus.vocabulary.ids[word] for word in base.vocabulary.words], np.int32)
        share = 0.1 + 0.6 * corpus.size / (corpus.size + HALF_TRUSTED)
        model = blend(model, base.ngram, base_ids, share)
        misspellings |= base.misspellings
        tokens += base.manifest.ngram["tokens"]
    shutil.rmtree(folder / ngram.FOLDER, ignore_errors=True)
    model.save(folder)
    (folder / MISSPELLINGS).write_text("".join(f"{word}\n" for word in sorted(misspellings)), encoding="utf-8")
    sizes = [len(level.entries) for level in model.levels]
    return {
        "order": model.order,
        "smoothing": choices.smoothing,
        "tokens": tokens,
        "entries": sizes,
    }
