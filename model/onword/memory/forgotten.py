"""The words that the user has told Onword never to offer."""

import hashlib
import json
from contextlib import suppress
from pathlib import Path
from typing import NamedTuple

from onword.errors import OnwordError
from onword.files.streams import replacing
from onword.text import tokens

COPY = "forgotten.json"  # beside the memory file, for when that is locked or damaged


class Forgotten(NamedTuple):
    """The words are held as salted hashes."""

    salt: bytes = b""
    hashes: frozenset[bytes] = frozenset()
    erased_at: float = 0  # when memory, or a place in it, was last erased

    def hash(self, text: str) -> bytes:
        return hashlib.blake2b(text.encode(errors="replace"), key=self.salt, digest_size=16).digest()

    def blocks(self, word: str) -> bool:
        return bool(self.hashes) and self.hash(identity(word)) in self.hashes

    def save_copy(self, folder: Path) -> None:
        if not self.hashes:
            (folder / COPY).unlink(missing_ok=True)
            return
        with replacing(folder / COPY) as scratch:
            scratch.touch(0o600)
            scratch.write_text(json.dumps([part.hex() for part in (self.salt, *sorted(self.hashes))]))

    @staticmethod
    def from_copy(folder: Path) -> "Forgotten":
        with suppress(OSError, ValueError, TypeError):
            salt, *hashes = map(bytes.fromhex, json.loads((folder / COPY).read_bytes()))
            return Forgotten(salt, frozenset(hashes))
        return Forgotten()


def identity(word: str) -> str:
    """A word is forgotten in every case, and with its possessive."""
    return tokens.normal_form(word).casefold().removesuffix("'s")


def one_word(text: str) -> str:
    if not tokens.WORD.fullmatch(text.strip()):
        raise OnwordError(f"{text!r} is not one word. Forget the words of a phrase or a compound one at a time.")
    return text.strip()
