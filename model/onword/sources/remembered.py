"""Personal memory as a source: the counts that may be offered in one place."""

import time
from dataclasses import dataclass

import numpy as np

from onword.background import Background
from onword.documents.lexicon import Lexicon
from onword.memory.shared_file import SharedFile
from onword.memory.typing import LONGEST
from onword.sources.counts import Counts

REST = 50  # times as long as the last reading of the file took
TURN = 2000  # n-grams
KEPT_PLACES = 4


@dataclass
class _Loaded:
    counts: Counts | None = None
    stamp: tuple[int, ...] | None = ()
    reload_at: float = 0


class Remembered:
    def __init__(self, file: SharedFile, lexicon: Lexicon, background: Background) -> None:
        self._file, self._lexicon, self._background = file, lexicon, background
        self._places: dict[str, _Loaded] = {}
        self._forgotten = file.forgotten

    def counts(self, place: str, now: bool = False) -> Counts | None:
        """An erasure shows at once. New counts show after a rest, as every save brings some, unless wanted `now`."""
        file = self._file
        if file.forgotten != self._forgotten or not file.enabled:
            self._places, self._forgotten = {}, file.forgotten
        if not file.enabled:
            return None
        loaded = self._places[place] = self._places.pop(place, _Loaded())
        if len(self._places) > KEPT_PLACES:
            del self._places[next(iter(self._places))]
        if file.stamp != loaded.stamp and (now or time.monotonic() > loaded.reload_at):
            loaded.stamp, loaded.reload_at = file.stamp, time.monotonic() + 1
            self._background.start(f"memory of {place}", lambda: self._load(place, loaded))
        return loaded.counts

    def _load(self, place: str, loaded: _Loaded) -> None:
        started = time.thread_time()
        weights, earlier = self._file.store.weights_for(place)
        # Rows from before there were places could be anyone's: their names and rare words must be typed again first.
        words = {word for text in earlier for word in text.split()}
        waiting = {word for word in words if word not in weights and not self._is_plain(word)}
        for text, weight in earlier.items():
            if waiting.isdisjoint(text.split()):
                weights[text] = max(weights.get(text, 0), weight)  # not the sum: the same files may be learned again
        ngrams = []
        for length in range(1, LONGEST + 1):
            chosen = [text for text in weights if len(text.split()) == length and "\ufffd" not in text]
            ids = [np.zeros(0, np.int32)]
            for at in range(0, len(chosen), TURN):
                with self._background.turn():
                    ids.append(self._lexicon.encode(" ".join(chosen[at : at + TURN]).split(), in_bulk=True))
            ngrams.append((np.concatenate(ids).reshape(-1, length), np.array([weights[t] for t in chosen], np.float32)))
        loaded.counts = Counts.of_ngrams(ngrams) if len(ngrams[0][0]) else None
        loaded.reload_at = time.monotonic() + REST * (time.thread_time() - started)

    def _is_plain(self, word: str) -> bool:
        vocabulary = self._lexicon.vocabulary
        is_name = word != word.lower() and word.partition("'")[0] != "I"
        return not is_name and vocabulary.ids.get(word, vocabulary.common) < vocabulary.common
