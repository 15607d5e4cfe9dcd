"""Builds the n-gram model from the tokenised corpus."""

import shutil
from collections.abc import Iterator
from itertools import chain
from pathlib import Path
from typing import Any

from tqdm import tqdm

from onword.model import MISSPELLINGS
from onword.sources import ngram
from onword.training import counting, smoothing
from onword.training.corpus import Corpus
from onword.training.misspellings import find_misspellings
from onword.training.presets import Recipe
from onword.vocabulary import Ids


def run(folder: Path, recipe: Recipe, with_held_out: bool = False) -> dict[str, Any]:
    corpus = Corpus.load(folder)
    documents: Iterator[Ids] = corpus.read(corpus.draw(recipe.weights, seed=0))
    if with_held_out:
        documents = chain(documents, map(corpus.closed, corpus.read(corpus.held_out())))
    documents = iter(tqdm(documents, "n-gram", unit=" texts", mininterval=1))
    frequencies, max_bytes = corpus.vocabulary.counts, recipe.ngram_megabytes * 1e6
    counted = counting.count(
        documents, frequencies, recipe.order,
        min_count=recipe.min_count, max_bytes=max_bytes, memory=recipe.memory_gigabytes * 1e9, scratch=folder,
    )  # fmt: skip
    # Words that only the base model saw keep their places among themselves.
    prior = frequencies / frequencies.sum() if recipe.base else None
    model = smoothing.estimate(counted, recipe.smoothing, max_bytes, prior)
    shutil.rmtree(folder / ngram.FOLDER, ignore_errors=True)
    model.save(folder)
    misspellings = find_misspellings(corpus.vocabulary, recipe.dictionaries) if recipe.gated else []
    (folder / MISSPELLINGS).write_text("".join(f"{word}\n" for word in sorted(misspellings)), encoding="utf-8")
    sizes = [len(level.entries) for level in model.levels]
    return {
        "order": model.order,
        "smoothing": recipe.smoothing,
        "tokens": int(counted.unigrams.sum()),
        "entries": sizes,
    }
