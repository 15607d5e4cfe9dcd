"""Tells what the user typed from what was opened, pasted or reloaded, and counts it once."""

import re
from collections import Counter
from collections.abc import Iterable

from onword.document import Document
from onword.text import formats, masks, tokens
from onword.vocabulary import COMMON_WORDS, RESERVED, Vocabulary

FOREIGN, REMEMBERED, FRESH = b"\0", b"\1", b"\2"
LONGEST = 3
_CHUNK = re.compile(r"[^\s\x03-\x06]+")


def count_ngrams(found: Iterable[str], vocabulary: Vocabulary) -> Counter[str]:
    """The n-grams that end in a word or a mark, and reach across no inline code or secret."""
    counts: Counter[str] = Counter()
    recent: list[str] = []
    for token in map(vocabulary.usual_form, found):
        recent = [] if token == tokens.CODE else [*recent[1 - LONGEST :], token]
        if token not in tokens.PLACEHOLDERS:
            counts.update(" ".join(recent[start:]) for start in range(len(recent)))
    return counts


class Typing:
    """One mark for each character of a document."""

    def __init__(self, document: Document) -> None:
        self._document = document
        self._marks = bytearray()  # only up to the last typed character
        self._cursor = -1

    def edit(self, start: int, end: int, text: str, offered: str) -> None:
        """A small edit is typing, and so is taking some or all of the text that was `offered`."""
        piece = text.strip()
        small = len(piece.split()) <= 1 and len(piece) <= tokens.MAX_WORD
        typed = end - start <= tokens.MAX_WORD and (small or piece in offered)
        if typed or start < len(self._marks):
            self._marks.extend(bytes(max(start - len(self._marks), 0)))
            self._marks[start:end] = (FRESH if typed else FOREIGN) * len(text)
        self._cursor = start + len(text)

    def take(self, vocabulary: Vocabulary) -> Counter[str]:
        """The n-grams that were typed since the last call."""
        document, buffer = self._document, self._document.buffer
        counts: Counter[str] = Counter()
        at = self._marks.find(FRESH)
        while at >= 0 and not document.settled:
            document.settle()
        while at >= 0:
            index = buffer.index_at(at)
            start, end = buffer.start_of(index), buffer.start_of(index + 1)
            counts += self._take_block(index, start, end, vocabulary)
            at = self._marks.find(FRESH, end)
        return counts

    def _take_block(self, index: int, start: int, end: int, vocabulary: Vocabulary) -> Counter[str]:
        """What the block's typed text holds, less what it held at the last save."""
        masked, marks = self._document.masked(index), bytes(self._marks[start:end]).ljust(end - start, FOREIGN)
        self._marks[start:end] = self._marks[start:end].replace(FRESH, REMEMBERED)
        unquoted = formats.own_writing(self._document.buffer.blocks[index].text, self._document.format)
        now, before = list(masked), list(masked)
        for chunk in _CHUNK.finditer(masked):
            words = [word.span() for word in tokens.WORD.finditer(masked, *chunk.span())] or [chunk.span()]
            (first, _), (last, stop) = words[0], words[-1]
            own = marks[first:stop] if unquoted[first:stop].strip() else FOREIGN
            # A save can come in mid-word. An unknown word waits until the cursor has left it.
            waits = start + stop == self._cursor and FRESH in own and not _is_known(masked[last:stop], vocabulary)
            if waits:
                self._marks[start + first : start + stop] = own
            for copy, hidden in ((now, FOREIGN in own or waits), (before, FOREIGN in own or FRESH in own)):
                if hidden:
                    copy[first:stop] = masks.CODE * (stop - first)
        counts = [count_ngrams(tokens.tokenize("".join(copy)), vocabulary) for copy in (now, before)]
        return counts[0] - counts[1]


def _is_known(word: str, vocabulary: Vocabulary) -> bool:
    return vocabulary.id_of(tokens.OPENER + tokens.normal_form(word)) in range(len(RESERVED), COMMON_WORDS)
