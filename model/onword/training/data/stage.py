"""The first stage: tokenise the input, choose the vocabulary, and hold some documents out."""

import json
import os
from collections import Counter, defaultdict, deque
from collections.abc import Iterable, Iterator
from concurrent.futures import Future, ProcessPoolExecutor
from itertools import chain, count, islice
from multiprocessing import get_context
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray
from tqdm import tqdm

from onword.errors import OnwordError
from onword.models.language import Language
from onword.models.model import Model, english
from onword.models.vocabulary import Ids, Vocabulary
from onword.text import formats, tokens
from onword.training.data import corpus
from onword.training.data.census import Census, choose_vocabulary, coverage_curve
from onword.training.data.reading import Text
from onword.training.recipes import Recipe

BATCH_CHARACTERS = 2_000_000
MAX_DOCUMENT = 20_000  # tokens; a book is cut, so that shuffling and holding out work on it
MIN_TOKENS = 200
SAMPLED_TEXTS = 100  # from which the language is told
MAX_CLASSES = 200
HELD_OUT_PER_KIND = 120_000  # tokens at most
_START_OF_KIND = {"commit": tokens.COMMIT, "comment": tokens.COMMENT}


class Batch(NamedTuple):
    types: list[str]
    ids: Ids  # into `types`
    lengths: list[int]
    groups: list[tuple[str, str]]


def tokenize_batch(texts: list[Text], abbreviations: frozenset[str]) -> Batch:
    index: dict[str, int] = defaultdict(count().__next__)
    ids: list[int] = []
    lengths, groups = [], []
    for text in texts:
        format = formats.for_language(text.format)
        assert format is not None
        found = tokens.tokenize(formats.mask_text(text.text, format), abbreviations)
        for at in range(0, len(found), MAX_DOCUMENT):
            part = [_START_OF_KIND.get(text.kind, format.start), *found[at : at + MAX_DOCUMENT]]
            ids += map(index.__getitem__, part)
            lengths.append(len(part))
            groups.append((text.kind, text.source))
    return Batch(list(index), np.array(ids, np.int32), lengths, groups)


def _batches(texts: Iterable[Text], abbreviations: frozenset[str]) -> Iterator[Batch]:
    """Tokenise on all cores, reading only a few batches ahead. Small input starts no process."""
    workers = os.cpu_count() or 1
    running: deque[Future[Batch]] = deque()
    waiting: list[Text] = []
    size = 0
    with ProcessPoolExecutor(workers, get_context("spawn")) as pool:
        for text in texts:
            waiting.append(text)
            size += len(text.text)
            if size >= BATCH_CHARACTERS:
                running.append(pool.submit(tokenize_batch, waiting, abbreviations))
                waiting, size = [], 0
            if len(running) > 2 * workers:
                yield running.popleft().result()
        last = tokenize_batch(waiting, abbreviations)
        yield from (future.result() for future in running)
        yield last


def _hold_out(documents: NDArray[np.void], groups: list[tuple[str, str]]) -> NDArray[np.void]:
    """Hold out whole sources where a kind has small ones: a new writer is new to the model too."""
    lengths = documents["end"] - documents["start"]
    sizes = np.bincount(documents["group"], lengths)
    for kind in sorted({kind for kind, _ in groups}):
        members = np.random.default_rng(0).permutation([n for n, group in enumerate(groups) if group[0] == kind])
        wanted = left = min(HELD_OUT_PER_KIND, sizes[members].sum() / 10)
        for group in members:
            if sizes[group] <= min(left, wanted / 1.5):
                documents["held_out"] |= documents["group"] == group
                left -= sizes[group]
        large = [group for group in members if sizes[group] > wanted / 1.5][:3]
        for group in large:
            last = np.flatnonzero(documents["group"] == group)[:0:-1]
            documents["held_out"][last[np.cumsum(lengths[last]) <= left / len(large)]] = True
    if lengths[documents["held_out"]].sum() < min(lengths.sum() / 20, HELD_OUT_PER_KIND / 4):
        # The documents are too few or too long, so the longest gives up its end.
        longest = documents[lengths.argmax()]
        cut = longest["end"] - min(lengths.sum() // 10, lengths.max() // 2)
        documents = np.append(documents, np.array((cut, longest["end"], longest["group"], True), documents.dtype))
        documents["end"][lengths.argmax()] = cut
    return documents


def _language_of(texts: Iterable[Text]) -> Language:
    """English, or else a language of which nothing is known."""
    words = Counter(word for text in texts for word in tokens.WORD.findall(text.text[:20_000].lower()))
    return english() if english().is_language_of(words) else Language()


def run(texts: Iterable[Text], folder: Path, recipe: Recipe) -> dict[str, Any]:
    base = Model.load(recipe.base) if recipe.base else None
    if recipe.data.language:
        language = Language.load(recipe.data.language)
    elif base:
        language = base.vocabulary.language
    else:
        first = list(islice(texts := iter(texts), SAMPLED_TEXTS))
        language, texts = _language_of(first), chain(first, texts)
    census = Census()
    group_ids: dict[tuple[str, str], int] = defaultdict(count().__next__)
    lengths: list[int] = []
    groups: list[int] = []
    with (folder / corpus.TOKENS).open("wb") as file, tqdm(desc="tokens", unit="", unit_scale=True) as bar:
        for batch in _batches(texts, language.abbreviations):
            if batch.lengths:
                weights = [recipe.data.weights.get(kind, 1.0) for kind, _ in batch.groups]
                census.add(batch.types, batch.ids, batch.lengths, weights).tofile(file)
            lengths += batch.lengths
            groups += map(group_ids.__getitem__, batch.groups)
            bar.update(len(batch.ids))
    if sum(lengths) < (MIN_TOKENS if recipe.mixes else 1):
        raise OnwordError(f"The input has {sum(lengths)} words and marks of prose; training needs {MIN_TOKENS}.")

    documents = np.zeros(len(lengths), corpus.DOCUMENT_COLUMNS)
    documents["end"], documents["group"] = np.cumsum(lengths), groups
    documents["start"] = documents["end"] - lengths
    if recipe.data.label_column and not 2 <= (classes := len({kind for kind, _ in group_ids if kind})) <= MAX_CLASSES:
        raise OnwordError(
            f"The column {recipe.data.label_column!r} names {classes:,} classes; there must be 2 to {MAX_CLASSES}."
        )
    if unknown := recipe.data.weights.keys() - {kind for kind, _ in group_ids}:
        raise OnwordError(f"--weight names {', '.join(sorted(unknown))}, but no text is of that kind.")
    if recipe.mixes:
        documents = _hold_out(documents, list(group_ids))

    ranked = census.ranked()
    if not any(tokens.is_word(word) for word, _ in ranked):
        raise OnwordError("The input has no words, only numbers, code or marks. For a table, check --column.")
    vocabulary, network_words = choose_vocabulary(ranked, recipe, language, base)
    rare_words = _renumber(np.memmap(folder / corpus.TOKENS, "<i4", "r+"), documents, list(census.index), vocabulary)
    vocabulary.save(folder)
    description = {"groups": list(group_ids), "rare_words": rare_words, "network_words": network_words}
    (folder / corpus.DESCRIPTION).write_text(json.dumps(description), encoding="utf-8")
    np.save(folder / corpus.DOCUMENTS, documents)
    return {"tokens": sum(lengths), "documents": len(lengths), "coverage": coverage_curve(ranked)}


def _renumber(stream: Ids, documents: NDArray[np.void], spellings: list[str], vocabulary: Vocabulary) -> list[str]:
    """Turn the census's ids into the vocabulary's, in place, and return the held-out rare words."""
    closed = np.array([vocabulary.id_of(token) for token in spellings], np.int32)
    rare: dict[str, int] = defaultdict(count(len(vocabulary)).__next__)
    for start, end, _, held_out in documents.tolist():
        if held_out:
            words = (vocabulary.usual_form(spellings[token]) for token in stream[start:end])
            stream[start:end] = [vocabulary.ids[word] if word in vocabulary.ids else rare[word] for word in words]
        else:
            stream[start:end] = closed[stream[start:end]]
    return list(rare)
