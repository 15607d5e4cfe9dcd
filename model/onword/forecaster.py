"""Turns a place in a document into a forecast, doing only the work that the last key left undone."""

from collections.abc import Callable, Hashable, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from onword.background import Background
from onword.document import Document
from onword.errors import OnwordError
from onword.evidence import Evidence
from onword.forecast import Forecast
from onword.lexicon import Lexicon
from onword.model import Model
from onword.sources.counts import Counts
from onword.sources.reader import Reader
from onword.text import tokens
from onword.text.cursor import PROBE, Cursor
from onword.vocabulary import Ids

if TYPE_CHECKING:
    from onword.sources.lstm import Runner


class Place(NamedTuple):
    cursor: Cursor
    forecast: Forecast
    following: int | None  # the token after the cursor, if its paragraph goes on


class Forecaster:
    def __init__(self, model: Model, lexicon: Lexicon, background: Background, warn: Callable[[str], None]) -> None:
        self._model, self._lexicon, self._background, self._warn = model, lexicon, background, warn
        self.runner: Runner | None = None
        self._reader: Reader | None = None
        self._context: Ids = np.zeros(0, np.int32)
        self._last: tuple[Hashable, Forecast, int | None] | None = None

    def load_network(self, device: str) -> None:
        if self._model.manifest.shape is None:
            return
        try:
            from onword.sources.lstm import Runner  # takes seconds, so the n-gram answers meanwhile

            runner = Runner(self._model.folder, self._model.manifest.shape, device, self._warn)
        except OnwordError:
            raise
        except Exception as error:
            raise OnwordError(f"The LSTM cannot be used, so Onword goes on with its n-gram model: {error}") from error
        with self._background.turn():
            self.runner, self._reader = runner, Reader(runner, self._lexicon)

    def place(self, document: Document, offset: int, tables: Sequence[Counts], extra: bytes = b"") -> Place | None:
        """None where Onword keeps silent. `extra` tokens count as text further on in the document."""
        if (cursor := document.cursor(offset)) is None:
            return None
        index = document.buffer.index_at(offset)
        if not (document.settled and document.surroundings(index).complete):
            self._background.start("document", lambda: self._catch_up(document, offset))
        near = document.surroundings(index)
        key = (cursor.before, cursor.lead, cursor.after, near, document.format, extra, tuple(tables), self._reader)
        if self._last is None or self._last[0] != key:
            # The probe stands for the word being typed, and draws out the break that may lead up to it.
            head = tokens.tokenize(f"{cursor.before}{cursor.lead}{PROBE}")[:-1]
            before = _joined(self._lexicon.encode([document.format.start]), near.before, self._lexicon.encode(head))
            tail = self._lexicon.encode(tokens.tokenize(PROBE + cursor.after)[2:])
            following = int(tail[0]) if len(tail) and self._lexicon.words[tail[0]] not in tokens.BREAKS else None
            forecast = self._forecast(before, _joined(tail, near.after, extra), tuple(tables))
            self._last = ((*key[:-1], self._reader), forecast, following)
        return Place(cursor, *self._last[1:])

    def _forecast(self, before: Ids, after: Ids, tables: tuple[Counts, ...]) -> Forecast:
        self._context = before
        if self._reader and not self._reader.follow(before):
            self._background.start("context", self._replay)
        # Ghost text has often looked ahead to just this place.
        ahead = self._last and self._last[1].sequel
        if ahead and ahead.is_for(before, after, tables, self._reader):
            return ahead
        reading = self._reader.reading() if self._reader else None
        return Forecast(
            self._model, Evidence(self._model.ngram, self._lexicon, before, after, tables, reading), self._reader
        )

    def _replay(self) -> None:
        """Read up to wherever the cursor is by then, and take over from the reader that only glanced."""
        assert self.runner
        reader = Reader(self.runner, self._lexicon)
        while self._reader is not reader:
            with self._background.turn():
                if reader.catch_up(self._context):
                    self._reader = reader

    def _catch_up(self, document: Document, offset: int) -> None:
        while True:
            with self._background.turn():
                if not document.settled:
                    document.settle()
                elif document.surroundings(document.buffer.index_at(offset), widen=True).complete:
                    return


def _joined(*parts: Ids | bytes) -> Ids:
    return np.concatenate([np.frombuffer(part, np.int32) for part in parts])
