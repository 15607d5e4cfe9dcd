"""The library's entry point: text and a cursor in, words or a phrase out."""

import logging
from collections.abc import Callable, Hashable
from functools import cache, partial
from pathlib import Path
from random import Random
from typing import NamedTuple

from onword import classifier, manifest, phrases, ranking
from onword.background import Background
from onword.desk import Desk
from onword.document import MAX_DOCUMENT, TOO_LARGE, Document
from onword.errors import OnwordError
from onword.evidence import IN_CONTEXT, SOURCES
from onword.forecast import Choice
from onword.forecaster import Forecaster, Place
from onword.lexicon import Lexicon
from onword.model import Model
from onword.options import DEVICES, EAGERNESS, check_choice
from onword.results import Candidate, Phrase, Status
from onword.screen import Screen
from onword.text import casing, formats, tokens
from onword.text.buffer import Buffer, difference

log = logging.getLogger("onword")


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
        self.model = Model.load(manifest.locate(model))
        self.lexicon = Lexicon(self.model.vocabulary)
        self.background = Background(background, warn, on_status)
        self.forecaster = Forecaster(self.model, self.lexicon, self.background, warn)
        self.desk = Desk(self.lexicon, self.background, warn)
        self.screen = Screen(self.model, self.lexicon, self.desk.recall)
        self._scratch: Document | None = None
        self._ghost: _Ghost | None = None
        self.desk.set_memory(memory)
        self.background.start("model", lambda: self.forecaster.load_network(device))

    @property
    def status(self) -> Status:
        runner = self.forecaster.runner
        return Status(not self.background.running, runner is not None, runner.device.type if runner else "cpu")

    def suggest(
        self,
        text: str | Document,
        cursor: int | None = None,
        n: int = 5,
        *,
        language: str = "markdown",
        by_savings: bool = False,
    ) -> list[Candidate]:
        """The likeliest words at the cursor (by default the end), or with `by_savings` the most useful ones."""
        with self.background.foreground():
            document, offset = self._locate(text, cursor, language)
            if not document or not (place := self.place(document, offset)):
                return []
            _, lead, prefix, suffix, _ = place.cursor
            # Before a word's first letter the writer is adding a word, not changing that one.
            suffix, gap = (suffix, "") if prefix or not suffix else ("", " ")
            typed = tokens.normal_form(prefix)
            allows: Callable[[Choice], bool] = self.screen.allows
            if not prefix and phrases.is_foreign(place.forecast):
                allows = partial(self._supported, None)
            exact = ranking.likeliest(place.forecast, typed, place.following, n)
            choices = ranking.with_slips(place.forecast, typed, exact, allows)
            best = ranking.best_words(choices, typed, tokens.normal_form(suffix), n, allows, by_savings)
            words = [self._styled(choice.text, document, offset, prefix) for choice in best]
        start, end = offset - len(prefix), offset + len(suffix)
        return [
            Candidate(word, choice.probability, start, end, lead + word + gap, _shares(choice))
            for word, choice in zip(words, best, strict=True)
        ]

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
            conditions = (document, eagerness, word, self.desk.forgotten())
            if self._ghost and (rest := self._ghost.rest(conditions, document.buffer, offset)):
                return rest
            place = self.place(document, offset)
            if not place or place.cursor.suffix:
                return None
            _, lead, prefix, _, _ = place.cursor
            typed = tokens.normal_form(prefix)
            allows = partial(self._supported, typed) if phrases.is_foreign(place.forecast) else self.screen.allows
            writer = phrases.Ghostwriter(place.forecast, allows, place.following, eagerness)
            found = writer.going_on_from(tokens.normal_form(word.strip()), typed) if word else writer.phrase(typed)
            if not found:
                return None
            phrase = Phrase(lead + self._styled(found.text, document, offset, prefix), found.probability)
            self._ghost = _Ghost.at(conditions, document.buffer, offset, phrase)
            self.desk.offered = phrase.text
            return phrase

    def generate(self, text: str, words: int = 50, temperature: float = 0.0, seed: int | None = None) -> str:
        """What to append to the text so that it goes on for so many words."""
        with self.background.foreground():
            document, offset = self._locate(text + " ", None, "markdown")
            if not document or not (place := self.place(document, offset)):
                raise OnwordError("The text ends in code or other markup, so there is no prose to go on from.")
            more = phrases.generate(place.forecast, self.screen.allows, words, temperature, Random(seed))
            return self._styled(more if text[-1:].strip() else more.lstrip(), document, offset, "")

    def classify(self, text: str, *, language: str = "markdown") -> list[tuple[str, float]]:
        """Each of the model's classes of text with its probability, likeliest first."""
        if (format := formats.for_language(language)) is None:
            raise OnwordError(f"Onword does not know the language {language!r}.")
        with self.background.foreground():
            return classifier.classify(text, format, self.model, self.forecaster.runner)

    def place(self, document: Document, offset: int) -> Place | None:
        """The forecast at an offset, before filters and styling; None outside prose."""
        return self.forecaster.place(document, offset, *self.desk.sources(document, offset))

    def _locate(self, text: str | Document, cursor: int | None, language: str) -> tuple[Document | None, int]:
        if isinstance(text, Document):
            document = text
        elif (format := formats.for_language(language)) is None:
            return None, 0
        elif len(text) > MAX_DOCUMENT:
            raise OnwordError(TOO_LARGE)
        elif self._scratch and self._scratch.format is format:
            document = self._scratch
            document.edit(*difference(document.buffer.text, text))
        else:
            document = self._scratch = Document(Buffer(text), format, self.lexicon)
        if cursor is not None and not 0 <= cursor <= len(document.buffer):
            raise OnwordError(f"The cursor, {cursor}, lies outside the text of {len(document.buffer)} characters.")
        return document, len(document.buffer) if cursor is None else cursor

    def _supported(self, begun: str | None, choice: Choice) -> bool:
        """In a language that the model does not know, a guess needs the support of the writer's own text.

        Ghost text needs more than a list: the word must have `begun`, or have followed the last one before.
        """
        supported = begun is None or (begun and choice.text.startswith(begun)) or choice.shares[IN_CONTEXT].any()
        return bool(choice.uses and supported) and self.screen.allows(choice)

    def _styled(self, text: str, document: Document, offset: int, prefix: str) -> str:
        return casing.styled(text, prefix, curly="'" in text and self.desk.curly(document, offset))


def _shares(choice: Choice) -> dict[str, float]:
    shares = dict.fromkeys(SOURCES, 0.0)
    total = float(choice.shares.sum())
    for source, part in zip(SOURCES, choice.shares.tolist(), strict=True):
        shares[source] += part / total
    return shares


class _Ghost(NamedTuple):
    """The last phrase offered. It stays while the writer types along it."""

    conditions: Hashable
    start: int
    before: str
    length_after: int
    phrase: Phrase

    @classmethod
    def at(cls, conditions: Hashable, buffer: Buffer, offset: int, phrase: Phrase) -> "_Ghost":
        start = max(offset - 200, 0)
        return cls(conditions, start, buffer.slice(start, offset), len(buffer) - offset, phrase)

    def rest(self, conditions: Hashable, buffer: Buffer, offset: int) -> Phrase | None:
        typed = offset - self.start - len(self.before)
        if (conditions, len(buffer) - offset) != (self.conditions, self.length_after):
            return None
        if (
            0 < typed < len(self.phrase.text)
            and buffer.slice(self.start, offset) == self.before + self.phrase.text[:typed]
        ):
            return self.phrase._replace(text=self.phrase.text[typed:])
        return None
