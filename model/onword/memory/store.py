"""The one SQLite file that holds personal memory and the forgotten words."""

import hashlib
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

from onword.errors import OnwordError
from onword.text import tokens

FILE = "memory.sqlite"
SCHEMA_VERSION = 1
MAX_BYTES = 12_000_000
HALF_LIFE_SECONDS = 180 * 24 * 3600
_EPOCH = 1_800_000_000
_SCHEMA = (
    # A use weighs more the later it was. That fades the old ones without rewriting them.
    "CREATE TABLE grams (text TEXT PRIMARY KEY, times INTEGER NOT NULL, weight REAL NOT NULL) WITHOUT ROWID",
    "CREATE TABLE forgotten (hash BLOB PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE learned (hash BLOB PRIMARY KEY) WITHOUT ROWID",
    "CREATE TABLE salt (value BLOB NOT NULL)",
    "INSERT INTO salt VALUES (randomblob(16))",
    f"PRAGMA user_version = {SCHEMA_VERSION}",
)
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Busy(OnwordError):
    """Another process is writing."""


class Gram(NamedTuple):
    text: str  # one to three tokens, with spaces between
    times: int
    weight: float  # those times, faded


class Forgotten(NamedTuple):
    """The words that are never offered, as salted hashes."""

    salt: bytes = b""
    hashes: frozenset[bytes] = frozenset()

    def hash(self, text: str) -> bytes:
        return hashlib.blake2b(text.encode(errors="replace"), key=self.salt, digest_size=16).digest()

    def blocks(self, word: str) -> bool:
        return bool(self.hashes) and self.hash(_identity(word)) in self.hashes


class Store:
    """Each call is one transaction on its own connection, so any number of processes can share the file."""

    def __init__(self, folder: Path, warn: Callable[[str], None], patience: float = 10) -> None:
        self.path = folder / FILE
        self._warn, self._patience = warn, patience

    def stamp(self) -> tuple[int, ...]:
        """Changes whenever the file does; empty if there is none."""
        try:
            status = self.path.stat()  # opening and closing it would drop this process's locks on it
        except OSError:
            return ()
        return status.st_ino, status.st_mtime_ns, status.st_size

    def add(self, counts: Counter[str], source: str | None = None) -> bool:
        """Count n-grams. If they come from a text `source` that was added before, do nothing and say so."""
        with self._transaction() as db:
            forgotten = _forgotten(db)
            if source and not db.execute("INSERT OR IGNORE INTO learned VALUES (?)", [forgotten.hash(source)]).rowcount:
                return False
            blocked = {word for word in {word for text in counts for word in text.split()} if forgotten.blocks(word)}
            now = _weight_now()
            db.executemany(
                "INSERT INTO grams VALUES (?, ?, ?) ON CONFLICT DO UPDATE "
                "SET times = times + excluded.times, weight = weight + excluded.weight",
                (
                    (text, times, times * now)
                    for text, times in sorted(counts.items())
                    if blocked.isdisjoint(text.split())
                ),
            )
            while _bytes_used(db) > MAX_BYTES and db.execute(_DROP_FAINTEST).rowcount:
                pass
            return True

    def grams(self, min_times: int = 1) -> list[Gram]:
        if not self.stamp():
            return []
        with self._transaction("DEFERRED") as db:
            rows = db.execute("SELECT text, times, weight / ? FROM grams WHERE times >= ?", [_weight_now(), min_times])
            return list(map(Gram._make, rows))

    def forgotten(self) -> Forgotten:
        if not self.stamp():
            return Forgotten()
        with self._transaction("DEFERRED") as db:
            return _forgotten(db)

    def forget(self, word: str) -> None:
        identity = _identity(_one_word(word))
        with self._transaction(scrub=True) as db:
            db.create_function("holds_it", 1, lambda text: identity in map(_identity, text.split()))
            db.execute("DELETE FROM grams WHERE holds_it(text)")
            db.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", [_forgotten(db).hash(identity)])

    def allow(self, word: str) -> bool:
        """Undo `forget`, as far as offering the word goes. False if it was not forgotten."""
        identity = _identity(_one_word(word))
        with self._transaction() as db:
            return bool(db.execute("DELETE FROM forgotten WHERE hash = ?", [_forgotten(db).hash(identity)]).rowcount)

    def erase(self) -> None:
        if self.stamp():
            with self._transaction(scrub=True) as db:
                for table in ("grams", "forgotten", "learned"):
                    db.execute(f"DELETE FROM {table}")
                db.execute("UPDATE salt SET value = randomblob(16)")  # by which running servers see the erasure
        for aside in self.path.parent.glob(f"{FILE}.damaged-*"):
            aside.unlink()

    @contextmanager
    def _transaction(self, kind: str = "IMMEDIATE", scrub: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with closing(self._connect()) as db:
                db.execute(f"BEGIN {kind}")
                yield db
                db.execute("COMMIT")
                if scrub:
                    db.execute("VACUUM")  # deleted keys can live on in the tree's inner pages
        except (OSError, sqlite3.Error) as error:
            if getattr(error, "sqlite_errorcode", 0) & 0xFF in _DAMAGE:
                raise OnwordError(self._set_aside()) from error
            busy = getattr(error, "sqlite_errorcode", 0) & 0xFF == sqlite3.SQLITE_BUSY
            raise (Busy if busy else OnwordError)(f"Onword cannot use its memory, {self.path}: {error}.") from error

    def _connect(self) -> sqlite3.Connection:
        try:
            return self._open()
        except sqlite3.DatabaseError as error:
            if error.sqlite_errorcode & 0xFF not in _DAMAGE:
                raise
            self._warn(self._set_aside())
            return self._open()

    def _open(self) -> sqlite3.Connection:
        if not self.path.exists():
            self.path.parent.mkdir(0o700, parents=True, exist_ok=True)
            self.path.touch(0o600)
        with ExitStack() as on_failure:
            db = on_failure.enter_context(closing(sqlite3.connect(self.path, self._patience, isolation_level=None)))
            db.execute("PRAGMA secure_delete = ON")
            db.execute("PRAGMA temp_store = MEMORY")
            if not _version(db):
                db.execute("BEGIN IMMEDIATE")
                for statement in () if _version(db) else _SCHEMA:  # another process may have been first
                    db.execute(statement)
                db.execute("COMMIT")
            if _version(db) > SCHEMA_VERSION:
                raise OnwordError(f"{self.path} was written by a newer Onword. It is left alone; upgrade to use it.")
            on_failure.pop_all()
        return db

    def _set_aside(self) -> str:
        aside = self.path.with_name(f"{FILE}.damaged-{time.time_ns()}")
        with suppress(OSError):
            self.path.rename(aside)
        return f"Onword's memory was damaged. It is kept as {aside}, and a new one begins."


_DROP_FAINTEST = """DELETE FROM grams WHERE text IN
    (SELECT text FROM grams ORDER BY weight, length(text) DESC LIMIT (SELECT count(*) / 5 FROM grams))"""


def _version(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def _bytes_used(db: sqlite3.Connection) -> int:
    pages, free, size = (db.execute(f"PRAGMA {n}").fetchone()[0] for n in ("page_count", "freelist_count", "page_size"))
    return int((pages - free) * size)


def _forgotten(db: sqlite3.Connection) -> Forgotten:
    salt = db.execute("SELECT value FROM salt").fetchone()[0]
    return Forgotten(salt, frozenset(row[0] for row in db.execute("SELECT hash FROM forgotten")))


def _weight_now() -> float:
    return float(2 ** ((time.time() - _EPOCH) / HALF_LIFE_SECONDS))


def _identity(word: str) -> str:
    """A word is forgotten in every case, and with its possessive."""
    return tokens.normal_form(word).casefold().removesuffix("'s")


def _one_word(text: str) -> str:
    if not tokens.WORD.fullmatch(text.strip()):
        raise OnwordError(f"{text!r} is not one word. Forget the words of a phrase or a compound one at a time.")
    return text.strip()
