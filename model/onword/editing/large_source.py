"""Keeps a larger model loaded beside the LSTM, and gives each key what it can have of it in time."""

import time
from collections.abc import Callable

from onword.background import Background, release_freed_memory
from onword.documents.document import Document
from onword.documents.lexicon import Lexicon
from onword.errors import OnwordError, describe
from onword.mixing.evidence import Context
from onword.models import large, manifest
from onword.models.large import LargeModel
from onword.models.vocabulary import Floats, Ids
from onword.network.definition import define_transformer
from onword.network.devices import GpuFailed
from onword.network.pieces import Pieces
from onword.network.runner import load_runner
from onword.sources.large.context import Contexts
from onword.sources.large.lead_in import lead_in
from onword.sources.large.reader import LargeReader
from onword.sources.large.words import LargeReading, WordPieces
from onword.text.cursor import Cursor

PATIENCE_SECONDS = 0.055  # for all that one key asks of the model
WORDS_AHEAD = 2


class LargeSource:
    def __init__(self, model: LargeModel, background: Background, warn: Callable[[str], None]) -> None:
        self.model, self._background, self._warn = model, background, warn
        self.reader: LargeReader | None = None
        self._deadline = 0.0
        self._words: WordPieces

    def load(self, lexicon: Lexicon, device: str) -> None:
        model, background = self.model, self._background
        with manifest.reading(model.folder, "Add it again with `onword model add`."):
            runner = load_runner(define_transformer(model.shape), model.folder / large.NETWORK_FILE, device, self._warn)
            pieces = Pieces(model)
        self._pieces = pieces
        self._follow(lexicon)
        release_freed_memory()
        with background.turn():
            self._contexts = Contexts(pieces)
            self.reader = LargeReader(runner, background.threads, self.recover)

    def stop(self) -> None:
        if self.reader:
            self.reader.stop()

    def recover(self, error: Exception) -> None:
        """Go on without the model, or with it on the CPU if the GPU was at fault."""
        self.stop()
        self.reader = None
        if isinstance(error, GpuFailed):
            self._warn(str(error))
            self._background.start("large model", lambda: self.load(self._words.lexicon, "cpu"))
        else:
            cause = str(error) if isinstance(error, OnwordError) else describe(error)
            self._warn(f"The model {self.model.name} has failed, so Onword goes on with its LSTM. {cause}")

    def begin_key(self) -> None:
        self._deadline = time.monotonic() + PATIENCE_SECONDS
        if self.reader:
            self.reader.work_ahead([])

    def reading(self, document: Document, offset: int, cursor: Cursor, context: Context) -> LargeReading | None:
        if not self.reader:
            return None
        if self._words.lexicon is not document.lexicon:
            self._background.start("large words", lambda: self._follow(document.lexicon))
            return None
        ids, space = self._contexts.at(
            document, offset, cursor, lambda: lead_in(context.tables, context.before, document.lexicon)
        )
        first = self._ask(ids)
        return None if first is None else LargeReading(self._words, self._ask, ids, first, space, typed=not cursor.lead)

    def expect(self, reading: LargeReading, words: list[str]) -> None:
        """If the writer pauses, work out what would follow each of these, the likeliest first."""
        if self.reader and self._background.threads:
            self.reader.work_ahead([reading.followed_by(reading.space + word) for word in words[:WORDS_AHEAD]])

    def _follow(self, lexicon: Lexicon) -> None:
        if not (self.reader and self._words.lexicon is lexicon):
            words = WordPieces(self._pieces, lexicon)
            while words.catch_up():
                self._background.give_way()
            self._words = words

    def _ask(self, ids: Ids) -> Floats | None:
        return self.reader.probabilities(ids, self._deadline) if self.reader else None
