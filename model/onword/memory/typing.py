"""Tells what the user typed from what was opened, pasted or reloaded, and counts it once."""

import re
from collections import Counter, deque
from collections.abc import Iterable

from onword.documents.document import Document
from onword.documents.lexicon import Lexicon
from onword.models.vocabulary import Vocabulary, fold
from onword.text import formats, masks, tokens

FOREIGN, REMEMBERED, FRESH = b"\0", b"\1", b"\2"
LONGEST = 3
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

    def __init__(self, document: Document, lexicon: Lexicon) -> None:
        self._document, self._lexicon = document, lexicon
        self._marks = bytearray()  # only up to the last typed character
        self._cursor = -1
        self._waiting = False  # the last save left out the word at the cursor, and no edit has followed
        self._cut: dict[str, deque[bytes]] = {}  # the marks of the words removed since a letter was typed

    def edit(self, start: int, end: int, text: str, offered: str, remembering: bool) -> None:
        """Call this before the document changes. Text that is only moved or rewrapped keeps its marks."""
        if start < len(self._marks) and end - start <= MAX_MOVED:
            old = bytes(self._marks[start:end]).ljust(end - start, FOREIGN)
            for word in tokens.WORD.finditer(self._document.buffer.slice(start, end)):
                self._cut.setdefault(word[0], deque()).append(old[word.start() : word.end()])
        marks = self._moved(text) if 1 < len(text) <= MAX_MOVED and self._cut else None
        if marks is None:
            typed = remembering and self._is_typing(start, end, text, offered)
            marks = (FRESH if typed else FOREIGN) * len(text)
            if text.strip():
                self._cut.clear()
        if marks.strip(FOREIGN) or start < len(self._marks):
            self._marks.extend(bytes(max(start - len(self._marks), 0)))
            self._marks[start:end] = marks
        self._cursor, self._waiting = start + len(text), False

    def _is_typing(self, start: int, end: int, text: str, offered: str) -> bool:
        """One word at most, or some of the text that was `offered`. Away from the cursor, only a letter may replace."""
        piece = text.strip()
        small = len(piece) <= tokens.MAX_WORD and len(tokens.WORD.findall(piece)) <= 1
        at_cursor = start == end or len(piece) <= 1 or start <= self._cursor <= end
        return end - start <= tokens.MAX_WORD and at_cursor and (small or piece in offered)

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
        document, buffer = self._document, self._document.buffer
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
        return self.take() if self._waiting else Counter()

    def _take_block(self, index: int, start: int, end: int) -> Counter[str]:
        """What the block's typed text holds, less what it held at the last save."""
        masked, marks = self._document.masked(index), bytes(self._marks[start:end]).ljust(end - start, FOREIGN)
        self._marks[start:end] = self._marks[start:end].replace(FRESH, REMEMBERED)
        unquoted = formats.own_writing(self._document.buffer.blocks[index].text, self._document.format)
        now, before = list(masked), list(masked)
        for chunk in _CHUNK.finditer(masked):
            words = [word.span() for word in tokens.WORD.finditer(masked, *chunk.span())] or [chunk.span()]
            (first, _), (last, stop) = words[0], words[-1]
            own = marks[first:stop] if unquoted[first:stop].strip() else FOREIGN
            # A save can come in mid-word. What may be the start of a word waits until the cursor has left it.
            waits = start + stop == self._cursor and FRESH in own and not self._is_whole(masked[last:stop])
            if waits:
                self._waiting = True
                self._marks[start + first : start + stop] = own
            for copy, hidden in ((now, FOREIGN in own or waits), (before, FOREIGN in own or FRESH in own)):
                if hidden:
                    copy[first:stop] = masks.CODE * (stop - first)
        vocabulary = self._lexicon.vocabulary
        counts = [count_ngrams(vocabulary.tokenize("".join(copy)), vocabulary) for copy in (now, before)]
        return counts[0] - counts[1]

    def _is_whole(self, word: str) -> bool:
        """Whether it is a common word, and commoner than any that it begins: "the" is, and "pro" is not."""
        key = fold(tokens.normal_form(word))
        common = self._lexicon.vocabulary.common
        commonest = int(self._lexicon.starting_with(key).min(initial=common))
        return commonest < common and fold(self._lexicon.words[commonest]) == key
