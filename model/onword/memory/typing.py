"""Tells what the user typed from what was opened, pasted or reloaded, and counts it once."""

import re
import time
from collections import Counter, deque
from collections.abc import Iterable

from onword.documents.document import Document
from onword.models.vocabulary import Vocabulary, fold
from onword.text import formats, masks, secrets, tokens

FOREIGN, REMEMBERED, FRESH = b"\0", b"\1", b"\2"
LONGEST = 3
QUICK_KEYS = 3  # that an editor may send as one edit
MAX_MOVED = 100_000  # characters
_CHUNK = re.compile(r"[^\s\x03-\x06]+")


def count_ngrams(found: Iterable[str], vocabulary: Vocabulary) -> Counter[str]:
    """The n-grams that end in a word or a mark, and reach across no inline code or secret."""
    counts: Counter[str] = Counter()
    recent: list[str] = []
    for token in map(vocabulary.usual_form, found):
        # An unknown mix of letters and digits may be a password that nothing gave away.
        unsafe = token == tokens.CODE or (token not in vocabulary.ids and any(map(str.isdigit, token)))
        recent = [] if unsafe else [*recent[1 - LONGEST :], token]
        if token not in tokens.PLACEHOLDERS:
            counts.update(" ".join(recent[start:]) for start in range(len(recent)))
    return counts


class Typing:
    """One mark for each character of a document."""

    def __init__(self, document: Document) -> None:
        self.document = document
        self.saved_at = 0.0
        self.offered: deque[str] = deque(maxlen=32)  # the last suggestions
        self._marks = bytearray()  # only up to the last typed character
        self._cursor = -1
        self._waiting = False  # the last save left out words at the cursor, and no edit has followed
        self._cut: dict[str, deque[bytes]] = {}  # the marks of the words removed since a letter was typed

    def edit(self, start: int, end: int, text: str, remembering: bool) -> None:
        """Call this before the document changes. Text that is only moved or rewrapped keeps its marks."""
        if start < len(self._marks) and end - start <= MAX_MOVED:
            self._note_cut(self, start, end)
        marks = self._moved(text) if 1 < len(text) <= MAX_MOVED and self._cut else None
        if marks is None:
            typed = remembering and self._is_typing(start, end, text)
            marks = (FRESH if typed else FOREIGN) * len(text)
            if text.strip():
                self._cut.clear()
        if marks.strip(FOREIGN) or start < len(self._marks):
            self._marks.extend(bytes(max(start - len(self._marks), 0)))
            self._marks[start:end] = marks
        self._cursor, self._waiting = start + len(text), False

    def inherit(self, other: "Typing") -> bool:
        """Take over what was typed in another document, if this one has nearly the same words and no typing yet."""
        size, own_size = len(other.document.buffer), len(self.document.buffer)
        if self._marks or FRESH not in other._marks or not 0.8 * size <= own_size <= min(1.25 * size + 2, MAX_MOVED):
            return False
        self._note_cut(other, 0, size)
        marks = self._moved(self.document.buffer.text)
        self._cut.clear()
        if marks:
            self._marks, other._marks = bytearray(marks), bytearray()
        return bool(marks)

    def _note_cut(self, source: "Typing", start: int, end: int) -> None:
        old = bytes(source._marks[start:end]).ljust(end - start, FOREIGN)
        for word in tokens.WORD.finditer(source.document.buffer.slice(start, end)):
            self._cut.setdefault(word[0], deque()).append(old[word.start() : word.end()])

    def _is_typing(self, start: int, end: int, text: str) -> bool:
        """A key, a few quick keys at the cursor, or some text that was offered. Even one word may be a paste."""
        piece, at_cursor = text.strip(), start <= self._cursor <= end
        if end - start > tokens.MAX_WORD:
            return False
        if len(piece) <= (QUICK_KEYS if at_cursor else 1):
            return True
        return (at_cursor or start == end) and any(piece in suggestion for suggestion in self.offered)

    def _moved(self, text: str) -> bytes | None:
        """The marks of text whose words were nearly all just removed."""
        words = list(tokens.WORD.finditer(text))
        if not words or sum(bool(self._cut.get(word[0])) for word in words) < 0.8 * len(words):
            return None
        marks = bytearray(len(text))
        for word in words:
            if earlier := self._cut.get(word[0]):
                marks[word.start() : word.end()] = earlier.popleft()
        return bytes(marks)

    def take(self) -> Counter[str]:
        """The n-grams that were typed since the last call."""
        self.saved_at = time.time()
        return self._take()

    def _take(self) -> Counter[str]:
        document, buffer = self.document, self.document.buffer
        counts: Counter[str] = Counter()
        at = self._marks.find(FRESH)
        while at >= 0 and not document.settled:
            document.settle()
        while at >= 0:
            index = buffer.index_at(at)
            start, end = buffer.start_of(index), buffer.start_of(index + 1)
            counts += self._take_block(index, start, end)
            at = self._marks.find(FRESH, end)
        return counts

    def take_last_word(self) -> Counter[str]:
        """A word that was saved and then left as it was, such as the name that ends a mail, is whole after all."""
        self._cursor = -1
        return self._take() if self._waiting else Counter()

    def _take_block(self, index: int, start: int, end: int) -> Counter[str]:
        """What the block's typed text holds, less what it held at the last save."""
        masked, marks = self.document.masked(index), bytes(self._marks[start:end]).ljust(end - start, FOREIGN)
        self._marks[start:end] = self._marks[start:end].replace(FRESH, REMEMBERED)
        unquoted = formats.own_writing(self.document.buffer.blocks[index].text, self.document.format)
        now, before = list(masked), list(masked)
        # What may become a recovery phrase cannot be known for one until it is whole.
        cursor = self._cursor - start
        unsure = range(secrets.start_of_plain_lines(masked[:cursor]), cursor) if 0 <= cursor <= len(masked) else ()
        for chunk in _CHUNK.finditer(masked):
            words = [word.span() for word in tokens.WORD.finditer(masked, *chunk.span())] or [chunk.span()]
            (first, _), (last, stop) = words[0], words[-1]
            own = marks[first:stop] if unquoted[first:stop].strip() else FOREIGN
            # A save can come in mid-word. What may be the start of a word waits until the cursor has left it.
            waits = FRESH in own and (first in unsure or (stop == cursor and not self._is_whole(masked[last:stop])))
            if waits:
                self._waiting = True
                self._marks[start + first : start + stop] = own
            for copy, hidden in ((now, FOREIGN in own or waits), (before, FOREIGN in own or FRESH in own)):
                if hidden:
                    copy[first:stop] = masks.CODE * (stop - first)
        vocabulary = self.document.lexicon.vocabulary
        counts = [count_ngrams(vocabulary.tokenize("".join(copy)), vocabulary) for copy in (now, before)]
        return counts[0] - counts[1]

    def _is_whole(self, word: str) -> bool:
        """Whether it is a common word, and commoner than any that it begins: "the" is, and "pro" is not."""
        key = fold(tokens.normal_form(word))
        common = self.document.lexicon.vocabulary.common
        commonest = int(self.document.lexicon.starting_with(key).min(initial=common))
        return commonest < common and fold(self.document.lexicon.words[commonest]) == key
