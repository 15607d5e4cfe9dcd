"""Turns whole texts into token ids in the background. No one text may crowd out the others."""

from collections.abc import Iterable, Iterator

import numpy as np

from onword.background import Background
from onword.documents.document import Document
from onword.documents.lexicon import Lexicon
from onword.text import formats
from onword.text.blocks import split_blocks

MAX_TEXT_TOKENS = 250_000
MAX_TEXT_NEW_WORDS = 20_000  # beyond the model's; a list of names has more, and a novel has not
TURN = 20_000  # characters tokenised in one turn


def ids_of_text(text: str, format: formats.Format, lexicon: Lexicon, background: Background) -> bytes:
    def parts() -> Iterator[bytes]:
        found, state, size = [format.start], None, 0
        for block in split_blocks(text):
            masked, state = format.mask(block, state)
            found += lexicon.vocabulary.tokenize(masked)
            background.give_way()
            if (size := size + len(block)) >= TURN:
                yield encoded(found)
                found, size = [], 0
        yield encoded(found)

    def encoded(found: list[str]) -> bytes:
        with background.turn():
            return lexicon.encode(found, in_bulk=True).tobytes()

    return _within_limits(parts(), lexicon)


def ids_of_document(document: Document, cursor: int | None, background: Background) -> bytes:
    """All but the text near the cursor, which is a source of its own and must not vote twice."""

    def parts() -> Iterator[bytes]:
        index = 0
        while True:
            with background.turn():
                if not document.settled:
                    document.settle()
                    continue
                blocks = range(index, min(index + 2, len(document.buffer.blocks)))
                near = range(0) if cursor is None else document.near(document.buffer.index_at(cursor))
                part = b"".join(document.ids(n) for n in blocks if n not in near)
                index = near.stop if blocks.stop in near else blocks.stop
            if not blocks:
                return
            yield part

    return _within_limits(parts(), document.lexicon)


def _within_limits(parts: Iterable[bytes], lexicon: Lexicon) -> bytes:
    kept, new_words = bytearray(), set[int]()
    for part in parts:
        ids = np.frombuffer(part, np.int32)
        new_words.update(ids[ids >= len(lexicon.vocabulary)].tolist())
        kept += part
        if len(kept) >= 4 * MAX_TEXT_TOKENS or len(new_words) >= MAX_TEXT_NEW_WORDS:
            break
    return bytes(kept)
