"""Turns the cursor's position into a prediction, doing only the work that the last key left undone."""

from collections.abc import Callable, Hashable, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple
from weakref import WeakKeyDictionary

import numpy as np

from onword.background import Background
from onword.documents.document import Document
from onword.documents.lexicon import Lexicon
from onword.editing.large_source import LargeSource
from onword.errors import OnwordError
from onword.mixing.evidence import NO_TOKENS, Context
from onword.mixing.mixer import Mixer
from onword.mixing.prediction import Prediction
from onword.models.manifest import NETWORK_FILE
from onword.models.vocabulary import Ids
from onword.network.definition import define_lstm
from onword.network.devices import GpuFailed
from onword.network.runner import Runner, load_runner
from onword.sources.counts import Counts
from onword.sources.large.words import LargeReading
from onword.sources.network_reader import NetworkReader
from onword.text import tokens
from onword.text.cursor import PROBE, Cursor


class AtCursor(NamedTuple):
    cursor: Cursor
    prediction: Prediction
    following: int | None  # the token after the cursor, if its paragraph goes on


@dataclass
class _Progress:
    """How far the network has read in one document. Each keeps its own, so that switching tabs replays nothing."""

    reader: NetworkReader
    context: Ids = field(default_factory=lambda: NO_TOKENS)


class CursorTracker:
    def __init__(self, mixer: Mixer, background: Background, warn: Callable[[str], None]) -> None:
        self.mixer, self._background, self._warn = mixer, background, warn
        self.runner: Runner | None = None
        self.large: LargeSource | None = None
        self._progress: WeakKeyDictionary[Document, _Progress] = WeakKeyDictionary()
        self._last: tuple[Hashable, Prediction, int | None] | None = None

    def load_network(self, device: str) -> None:
        model = self.mixer.model
        if model.manifest.shape is None:
            return
        try:
            runner = load_runner(define_lstm(model.manifest.shape), model.folder / NETWORK_FILE, device, self._warn)
        except OnwordError:
            raise
        except Exception as error:
            raise OnwordError(f"The LSTM cannot be used, so Onword goes on with its n-gram model: {error}") from error
        with self._background.turn():
            self.runner = runner

    def leave_gpu(self, error: GpuFailed) -> None:
        """Its states are lost with it, so the CPU reads each document anew."""
        with self._background.foreground():
            self._warn(str(error))
            if self.large and self.large.reader:
                self.large.recover(error)
            self.runner = self._last = None
            self._progress.clear()
            self._background.start("model", lambda: self.load_network("cpu"))

    def at(self, document: Document, offset: int, tables: Sequence[Counts], extra: bytes = b"") -> AtCursor | None:
        """None where Onword keeps silent. `extra` tokens count as text further on in the document."""
        cursor, index, lexicon = document.cursor(offset), document.buffer.index_at(offset), document.lexicon
        if not document.settled or (cursor and not document.surroundings(index).complete):
            self._background.start("document", lambda: self._catch_up(document, offset))
            cursor = cursor or (document.cursor(offset) if document.settled else None)  # without threads it is done
        if cursor is None:
            return None
        near = document.surroundings(index)
        progress = self._progress.get(document)
        if self.runner and not (progress and progress.reader.lexicon is lexicon):
            progress = self._progress[document] = _Progress(NetworkReader(self.runner, lexicon))
        key = (id(lexicon), cursor.before, cursor.lead, cursor.after, near, document.format, extra, tuple(tables))
        if self.large:
            self.large.begin_key()
        if self._last and self._last[0] == (key, progress and progress.reader):
            _, prediction, following = self._last
            # A larger model may have been too late for this word's first letters.
            if not prediction.context.large and (
                large := self._ask_large(document, offset, cursor, prediction.context)
            ):
                prediction = Prediction(self.mixer, lexicon, prediction.context._replace(large=large))
        else:
            tokenize = lexicon.vocabulary.tokenize
            # The probe stands for the word being typed, and draws out the break that may lead up to it.
            head = tokenize(f"{cursor.before}{cursor.lead}{PROBE}")[:-1]
            before = _joined(lexicon.encode([document.format.start]), near.before, lexicon.encode(head))
            tail = lexicon.encode(tokenize(PROBE + cursor.after)[2:])
            following = int(tail[0]) if len(tail) and lexicon.words[tail[0]] not in tokens.BREAKS else None
            context = Context(before, _joined(tail, near.after, extra), tuple(tables))
            context = context._replace(large=self._ask_large(document, offset, cursor, context))
            prediction = self._predict(lexicon, context, progress)
        self._last = ((key, progress and progress.reader), prediction, following)
        return AtCursor(cursor, prediction, following)

    def _ask_large(self, document: Document, offset: int, cursor: Cursor, context: Context) -> LargeReading | None:
        return self.large.reading(document, offset, cursor, context) if self.large else None

    def _predict(self, lexicon: Lexicon, context: Context, progress: _Progress | None) -> Prediction:
        if progress:
            progress.context = context.before
            if not progress.reader.follow(context.before):
                self._background.start("context", lambda: self._replay(progress))
        reader = progress.reader if progress else None
        # Ghost text has often looked ahead to just this place.
        ahead = self._last[1].next if self._last else None
        if not (ahead and ahead.lexicon is lexicon and _is_same(ahead.context, context, reader)):
            return Prediction(self.mixer, lexicon, context._replace(reading=reader.reading() if reader else None))
        if context.large or ahead.context.large:  # it did not know then that a space would be typed
            return Prediction(self.mixer, lexicon, context._replace(reading=ahead.context.reading))
        return ahead

    def _replay(self, progress: _Progress) -> None:
        """Read up to wherever the cursor is by then, and take over from the reader that only glanced."""
        reader = progress.reader.fresh()
        while progress.reader is not reader:
            with self._background.turn():
                if reader.catch_up(progress.context):
                    progress.reader = reader

    def _catch_up(self, document: Document, offset: int) -> None:
        while True:
            with self._background.turn():
                if not document.settled:
                    document.settle()
                elif document.surroundings(document.buffer.index_at(offset), widen=True).complete:
                    return


def _is_same(known: Context, wanted: Context, reader: NetworkReader | None) -> bool:
    same_sources = known.tables == wanted.tables and (known.reading.reader if known.reading else None) is reader
    return same_sources and np.array_equal(known.before, wanted.before) and np.array_equal(known.after, wanted.after)


def _joined(*parts: Ids | bytes) -> Ids:
    return np.concatenate([np.frombuffer(part, np.int32) for part in parts])
