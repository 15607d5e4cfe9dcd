"""Simulates typing texts, and counts what Onword would save, with one source more at a time."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from pathlib import Path

from onword.documents.document import Document
from onword.editing.predictor import Predictor
from onword.mixing.evidence import Context
from onword.mixing.prediction import Prediction
from onword.models.vocabulary import Ids
from onword.sources.counts import CONTEXTS, Counts
from onword.sources.network_reader import NetworkReader
from onword.suggest import word_list
from onword.text import formats, tokens

LIST_SIZES = (1, 5)
REACH = 12_000  # tokens; about as far back as the server looks


@dataclass
class Tally:
    """A word costs its letters and one separator, and picking it from the list costs one key."""

    words: int = 0
    keys: int = 0
    unknown: int = 0  # words that no source in use has seen
    saved: dict[int, int] = field(default_factory=lambda: dict.fromkeys(LIST_SIZES, 0))
    guessed: dict[int, int] = field(default_factory=lambda: {1: 0, 3: 0})
    surprise: float = 0.0
    scored: int = 0

    def add_word(self, length: int, ranks: list[int], known: bool) -> None:
        """`ranks[n]` is the word's place in the list after n letters."""
        self.words, self.keys, self.unknown = self.words + 1, self.keys + length + 1, self.unknown + (not known)
        for size in self.guessed:
            self.guessed[size] += ranks[0] < size
        for size in self.saved:
            self.saved[size] += next((length - typed - 1 for typed, rank in enumerate(ranks) if rank < size), 0)

    def figures(self) -> dict[str, float | None]:
        return {
            **{f"saved@{size}": 100 * saved / self.keys for size, saved in self.saved.items()},
            **{f"top-{size}": 100 * guessed / self.words for size, guessed in self.guessed.items()},
            "perplexity": math.exp(self.surprise / self.scored) if self.scored else None,
            "unknown": 100 * self.unknown / self.words,
        }


def evaluate(predictor: Predictor, texts: Iterable[tuple[str, str, Path]], most: int) -> dict[str, Tally]:
    """Type at most so many words of the texts, each given with its language and path."""
    tallies: dict[str, Tally] = {}
    for text, language, path in texts:
        # Open but empty, so that the workspace leaves out the file that is being typed.
        if (document := predictor.desk.open("", language, path)) is None:
            continue
        document.place = predictor.desk.first_place  # wherever the text lies, the workspace is its own
        tables, _ = predictor.desk.sources(document, 0)
        found = [document.format.start, *predictor.model.vocabulary.tokenize(formats.mask_text(text, document.format))]
        ids = predictor.lexicon.encode(found)
        runner = predictor.tracker.runner
        reader = NetworkReader(runner, predictor.lexicon) if runner else None
        for at in range(1, len(found)):
            if reader:
                reader.extend(ids[at - 1 : at])
            for name, prediction in _predictions(predictor, ids[max(at - REACH, 0) : at], tables, reader):
                _type(
                    predictor,
                    prediction,
                    int(ids[at]),
                    found[at].lstrip(tokens.OPENER),
                    tallies.setdefault(name, Tally()),
                )
            if tallies["n-gram"].words >= most:
                break
        if predictor.status.large and tallies:
            _type_as_written(
                predictor, document, text, tallies.setdefault("+ larger model", Tally()), tallies["n-gram"].words
            )
        predictor.desk.close(document)
        if tallies and tallies["n-gram"].words >= most:
            break
    return tallies


def _type_as_written(predictor: Predictor, document: Document, text: str, tally: Tally, until: int) -> None:
    """A larger model reads the text itself, and not its tokens. So its row has no perplexity."""
    done = 0
    for word in tokens.WORD.finditer(formats.mask_text(text, document.format)):
        predictor.desk.edit(document, done, done, text[done : word.start()])
        done = word.start()
        if tally.words >= until:
            return
        if here := predictor.at(document, done):
            spelling = tokens.normal_form(word[0])
            token = predictor.lexicon[tokens.OPENER * here.prediction.opening + spelling]
            _type_word(predictor, here.prediction, token, spelling, tally)


def _predictions(
    predictor: Predictor, before: Ids, tables: list[Counts], reader: NetworkReader | None
) -> Iterator[tuple[str, Prediction]]:
    model, last_words = predictor.model, before[-max(CONTEXTS) :]
    reading = reader.reading() if reader else None
    plain = reading and reading._replace(voting=False)
    steps = [
        ("n-gram", True, Context(last_words)),
        ("+ LSTM", bool(reading), Context(last_words, reading=plain)),
        ("+ document", model.manifest.mixes, Context(before, reading=plain)),
        ("+ similar states", bool(reading), Context(before, reading=reading)),
        ("+ workspace", model.manifest.mixes and bool(tables), Context(before, tables=tables, reading=reading)),
    ]
    for name, applies, context in steps:
        if applies:
            yield name, Prediction(predictor.tracker.mixer, predictor.lexicon, context)


def _type(predictor: Predictor, prediction: Prediction, token: int, text: str, tally: Tally) -> None:
    if token < len(predictor.model.vocabulary):  # the same tokens in every row, so that they can be compared
        tally.surprise -= math.log(prediction.probability(token))
        tally.scored += 1
    if tokens.is_word(text):
        _type_word(predictor, prediction, token, text, tally)


def _type_word(predictor: Predictor, prediction: Prediction, token: int, text: str, tally: Tally) -> None:
    ranks = []
    for typed in range(len(text)):
        listed = word_list.best_words(
            prediction, prediction.choices(text[:typed]), text[:typed], 5, predictor.filter.allows
        )
        ranks.append(next((rank for rank, choice in enumerate(listed) if choice.text == text), len(listed) + 5))
        if not ranks[-1]:
            break
    tally.add_word(len(text), ranks, known=bool(prediction.rough[token : token + 1].any()))
