"""The library's entry point: text and a cursor in, words or a phrase out."""

import logging
from collections.abc import Callable
from functools import cache, wraps
from pathlib import Path
from random import Random
from typing import Concatenate, ParamSpec, TypeVar

from onword.background import Background
from onword.documents.document import MAX_DOCUMENT, TOO_LARGE, Document
from onword.documents.lexicon import Lexicon
from onword.editing.cursor_tracker import AtCursor, CursorTracker
from onword.editing.large_source import LargeSource
from onword.editing.open_documents import OpenDocuments
from onword.errors import OnwordError
from onword.mixing.mixer import Mixer
from onword.mixing.prediction import Choice, Prediction
from onword.mixing.sources import GROUPS, LARGE
from onword.models import large, manifest
from onword.models.model import Model
from onword.network import classifier
from onword.network.devices import GpuFailed
from onword.options import DEVICES, EAGERNESS, check_choice
from onword.results import Candidate, Phrase, Status
from onword.suggest import corrections, generation, ghost, word_list
from onword.suggest.filters import WordFilter
from onword.suggest.insertion import Suffix
from onword.suggest.new_words import with_spelled_word
from onword.suggest.shown_ghost import ShownGhost
from onword.text import casing, formats, tokens
from onword.text.buffer import Buffer, difference

log = logging.getLogger("onword")
P = ParamSpec("P")
T = TypeVar("T")


def _surviving_the_gpu(method: Callable[Concatenate["Predictor", P], T]) -> Callable[Concatenate["Predictor", P], T]:
    @wraps(method)
    def answer(predictor: "Predictor", /, *arguments: P.args, **options: P.kwargs) -> T:
        try:
            return method(predictor, *arguments, **options)
        except GpuFailed as error:
            predictor.tracker.leave_gpu(error)
            return method(predictor, *arguments, **options)

    return answer


class Predictor:
    """Predicts in a plain string, or in a document that is kept open on its `desk`.

    Offsets count code points, as Python's strings do. By default every call does all its work before it
    returns. With `background`, slow work goes to threads and a call answers from what is ready. Problems
    that leave prediction working go to `warn`, once each. With `memory`, personal memory is read and written.
    """

    def __init__(
        self,
        model: str | Path | None = None,
        device: str = "auto",
        *,
        memory: bool = False,
        background: bool = False,
        warn: Callable[[str], None] = log.warning,
        on_status: Callable[[], None] = lambda: None,
    ) -> None:
        check_choice("device", device, DEVICES)
        self.warn = warn = cache(warn)
        larger = None
        if folder := large.locate(model):
            model = None  # it works beside the bundled one, which goes on alone if need be
            try:
                larger = large.LargeModel.load(folder)
            except OnwordError as error:
                if not background:
                    raise
                warn(str(error))
        self.model = Model.load(manifest.locate(model))
        self.background = Background(background, warn, on_status)
        self.tracker = CursorTracker(
            Mixer(self.model, self.model.large_gate() if larger else None), self.background, warn
        )
        self.desk = OpenDocuments(self.model.vocabulary, self.background, warn)
        self.filter = WordFilter(self.model, lambda word: self.desk.memory.forgotten.blocks(word))
        self._scratch: Document | None = None
        self._ghost: ShownGhost | None = None
        self.desk.set_memory(memory)
        self.background.start("model", lambda: self.tracker.load_network(device))
        if larger:
            source = self.tracker.large = LargeSource(larger, self.background, warn)
            self.background.start("large model", lambda: source.load(self.lexicon, device))

    def stop(self) -> None:
        """End the background work, for good."""
        self.background.stop()
        if self.tracker.large:
            self.tracker.large.stop()

    @property
    def lexicon(self) -> Lexicon:
        return self.desk.lexicon

    @property
    def status(self) -> Status:
        runner, source = self.tracker.runner, self.tracker.large
        reader = source.reader if source else None
        ready = not self.background.running and not (reader and reader.busy)
        return Status(
            ready, bool(runner), runner.device if runner else "cpu", source.model.name if source and reader else None
        )

    @_surviving_the_gpu
    def suggest(
        self,
        text: str | Document,
        cursor: int | None = None,
        n: int = 5,
        *,
        language: str = "markdown",
        by_savings: bool = False,
        shares: bool = True,
    ) -> list[Candidate]:
        """The likeliest words at the cursor (by default the end), or with `by_savings` the most useful ones.

        Without `shares`, it is quicker, and does not say how much each source gave.
        """
        with self.background.foreground():
            document, offset = self._locate(text, cursor, language)
            if not document or not (here := self.at(document, offset)):
                return []
            (_, lead, prefix, letters, _), prediction = here.cursor, here.prediction
            typed = tokens.normal_form(prefix)
            allows, suffix = (
                self.filter.for_list(prediction, typed),
                Suffix(prediction, typed, tokens.normal_form(letters)),
            )
            exact = word_list.likeliest(prediction, typed, here.following, n)
            choices = with_spelled_word(
                prediction, typed, exact, corrections.with_slips(prediction, typed, exact, allows)
            )
            candidates = []
            for choice in word_list.best_words(prediction, choices, typed, n, allows, by_savings, suffix):
                word = self._styled(choice.text, document, offset, prefix)
                end, gap = (
                    (offset + len(letters), "") if not letters or suffix.is_rest_of(choice.text) else (offset, " ")
                )
                candidates.append(
                    Candidate(
                        word,
                        choice.probability,
                        offset - len(prefix),
                        end,
                        lead + word + gap,
                        self._shares(choice) if shares else {},
                    )
                )
            self.desk.offered(document, " ".join(candidate.word for candidate in candidates))
            self._expect(prediction, exact)
            return candidates

    @_surviving_the_gpu
    def phrase(
        self,
        text: str | Document,
        cursor: int | None = None,
        *,
        language: str = "markdown",
        eagerness: str = "balanced",
        word: str | None = None,
    ) -> Phrase | None:
        """Ghost text, if it is likely enough. Given the `word` that the writer has picked, it goes on from that."""
        check_choice("eagerness", eagerness, EAGERNESS)
        with self.background.foreground():
            document, offset = self._locate(text, cursor, language)
            if not document:
                return None
            self.desk.memory.check()
            conditions = (document, eagerness, word, self.desk.memory.forgotten)
            if self._ghost and (rest := self._ghost.rest(conditions, document.buffer, offset)):
                return rest
            here = self.at(document, offset)
            if not here or here.cursor.suffix:
                return None
            _, lead, prefix, _, _ = here.cursor
            typed = tokens.normal_form(prefix)
            closed = bool(document.buffer.slice(offset, offset + 1).strip())
            allows = self.filter.for_ghost(here.prediction)
            writer = ghost.Ghostwriter(here.prediction, allows, here.following, eagerness, closed)
            found = writer.going_on_from(tokens.normal_form(word.strip()), typed) if word else writer.phrase(typed)
            self._expect(here.prediction, here.prediction.choices(typed))
            if not found:
                return None
            phrase = Phrase(lead + self._styled(found.text, document, offset, prefix), found.probability)
            self._ghost = ShownGhost.at(conditions, document.buffer, offset, phrase)
            self.desk.offered(document, phrase.text)
            return phrase

    @_surviving_the_gpu
    def generate(self, text: str, words: int = 50, temperature: float = 0.0, seed: int | None = None) -> str:
        """What to append to the text so that it goes on for so many words."""
        with self.background.foreground():
            document, offset = self._locate(text + " ", None, "markdown")
            if not document or not (here := self.at(document, offset)):
                raise OnwordError("The text ends in code or other markup, so there is no prose to go on from.")
            more = generation.generate(here.prediction, self.filter.allows, words, temperature, Random(seed))
            return self._styled(more if text[-1:].strip() else more.lstrip(), document, offset, "")

    @_surviving_the_gpu
    def classify(self, text: str, *, language: str = "markdown") -> list[tuple[str, float]]:
        """Each of the model's classes of text with its probability, likeliest first."""
        if (format := formats.for_language(language)) is None:
            raise OnwordError(f"Onword does not know the language {language!r}.")
        with self.background.foreground():
            return classifier.classify(text, format, self.model, self.tracker.runner)

    def at(self, document: Document, offset: int) -> AtCursor | None:
        """The prediction at an offset, before filters and styling; None outside prose."""
        return self.tracker.at(document, offset, *self.desk.sources(document, offset))

    def _locate(self, text: str | Document, cursor: int | None, language: str) -> tuple[Document | None, int]:
        if isinstance(text, Document):
            document = text
        elif (format := formats.for_language(language)) is None:
            return None, 0
        elif len(text) > MAX_DOCUMENT:
            raise OnwordError(TOO_LARGE)
        elif self._scratch and self._scratch.format is format and self._scratch.lexicon is self.lexicon:
            document = self._scratch
            document.edit(*difference(document.buffer.text, text))
        else:
            document = self._scratch = Document(Buffer(text), format, self.lexicon)
        if document is self._scratch:
            document.place = self.desk.first_place
        if cursor is not None and not 0 <= cursor <= len(document.buffer):
            raise OnwordError(f"The cursor, {cursor}, lies outside the text of {len(document.buffer)} characters.")
        return document, len(document.buffer) if cursor is None else cursor

    def _expect(self, prediction: Prediction, choices: list[Choice]) -> None:
        if self.tracker.large and prediction.context.large:
            self.tracker.large.expect(prediction.context.large, [c.text for c in choices[:4] if tokens.is_word(c.text)])

    def _shares(self, choice: Choice) -> dict[str, float]:
        parts = choice.shares.tolist()
        total = sum(parts)
        return {
            group: sum(parts[span]) / total
            for group, span in GROUPS.items()
            if self.tracker.large or span.start != LARGE
        }

    def _styled(self, text: str, document: Document, offset: int, prefix: str) -> str:
        return casing.styled(text, prefix, curly="'" in text and self.desk.prefers_curly(document, offset))
