"""The text that a larger model reads: the document as it is written, less its secrets, up to the cursor's word."""

import re
from collections.abc import Callable, Hashable
from functools import lru_cache
from weakref import WeakKeyDictionary

import numpy as np

from onword.documents.document import Document
from onword.models.vocabulary import Ids
from onword.network.pieces import Pieces
from onword.text import formats
from onword.text.cursor import Cursor

AFTER_JUMP = 2400  # characters that are read before the cursor
MAX_SPAN = 60_000  # from where the reading began
MAX_CODE = 160  # characters of a block without prose; the rest would take long to read, and tell little
WRAP_COLUMN = 50  # a shorter line was ended on purpose
_WRAP = re.compile(r"(?<=[^\s\x03-\x06])[ \x06]*+\r?\n[ \t\x06]*+(?=[^\s\x03-\x06])")
_HIDDEN = re.compile("\x01+(?: \x01+)*")
_LETTER = re.compile(r"[^\W\d]")


class Contexts:
    def __init__(self, pieces: Pieces) -> None:
        self._pieces = pieces
        self._starts: WeakKeyDictionary[Document, tuple[int, Ids]] = (
            WeakKeyDictionary()
        )  # kept, so that a context only grows
        self._of_block = lru_cache(maxsize=1024)(self._cut_block)
        self._masked: WeakKeyDictionary[object, tuple[object, str]] = WeakKeyDictionary()

    def at(self, document: Document, offset: int, cursor: Cursor, lead_in: Callable[[], str]) -> tuple[Ids, str]:
        """The pieces before the word at the cursor, and the space, if any, that belongs to that word's first piece."""
        buffer, index = document.buffer, document.buffer.index_at(offset)
        start, opening = self._starts.get(document, (-1, np.zeros(0, np.int32)))
        if not (0 <= start <= max(offset - AFTER_JUMP // 4, 0) and offset - start < MAX_SPAN):
            start = buffer.start_of(buffer.index_at(max(offset - AFTER_JUMP, 0)))
            passage = self._pieces.before_word(lead_in() if offset < AFTER_JUMP // 2 else "")
            opening = np.insert(passage, 0, self._pieces.start)
            self._starts[document] = start, opening
        parts = [opening]
        for n in range(buffer.index_at(start), index):
            block = buffer.blocks[n]
            if (known := self._masked.get(block)) is None or known[0] != block.states:
                known = self._masked[block] = block.states, document.masked(n)
            parts.append(self._of_block(block.text, known[1], document.state_before(n)))
        # With a letter in the word's place, so that a line end just before it is seen to be a wrap.
        text = buffer.blocks[index].text[: len(cursor.before)] + cursor.lead
        head = readable(f"{text}x", f"{cursor.before}{cursor.lead}x", document.state_before(index)).removesuffix("x")
        return np.concatenate([*parts, self._pieces.before_word(head)]), " " * head.endswith(" ")

    def _cut_block(self, text: str, masked: str, state: Hashable) -> Ids:
        text = readable(text, masked, state)
        if len(text) > MAX_CODE and not _LETTER.search(masked):
            text = text[:MAX_CODE].rpartition("\n")[0] + "\n```" * ("```" in text) + "\n\n"
        return self._pieces.before_word(text)


def readable(text: str, masked: str, state: Hashable) -> str:
    """A block without its secrets, and with hard wraps undone, after which the model would expect no space."""
    letters = list(formats.without_secrets(text, masked, state))
    for wrap in _WRAP.finditer(masked):
        if wrap.start() - text.rfind("\n", 0, wrap.start()) > WRAP_COLUMN:
            marks = "".join(c for c in text[wrap.start() : wrap.end()].partition("\n")[0] if not c.isspace())
            letters[wrap.start() : wrap.end()] = [f"{marks} ", *[""] * (len(wrap[0]) - 1)]
    return _HIDDEN.sub("***", "".join(letters)).replace("\r\n", "\n").replace("\ufeff", "")
