"""Opens the memory file: it is made, upgraded or set aside as needed, and every failure becomes a message."""

import sqlite3
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager, suppress
from pathlib import Path

from onword.errors import OnwordError
from onword.memory import schema
from onword.memory.forgotten import Forgotten

FILE = "memory.sqlite"
_DAMAGE = (sqlite3.SQLITE_CORRUPT, sqlite3.SQLITE_NOTADB)


class Busy(OnwordError):
    """Another process is writing."""


class Database:
    """Each transaction has its own connection, so any number of processes and threads can share the file."""

    def __init__(self, folder: Path, warn: Callable[[str], None], patience: float = 10) -> None:
        self.path = folder / FILE
        self._warn, self._patience = warn, patience

    def stamp(self) -> tuple[int, ...]:
        """Changes whenever the file does; empty if there is none."""
        try:
            status = self.path.stat()  # opening and closing it would drop this process's locks on it
        except (FileNotFoundError, NotADirectoryError):
            return ()
        except OSError as error:
            return (error.errno or 0,)  # there may be one, and using it will say what is wrong
        return status.st_ino, status.st_mtime_ns, status.st_size

    @contextmanager
    def transaction(self, kind: str = "IMMEDIATE", erasing: bool = False) -> Iterator[sqlite3.Connection]:
        try:
            with closing(self._connect()) as db:
                db.execute(f"BEGIN {kind}")
                yield db
                db.execute("COMMIT")
                if erasing:
                    db.execute("VACUUM")  # deleted keys can live on in the tree's inner pages
                    self._delete_damaged_copies()
        except (OSError, sqlite3.Error) as error:
            code = getattr(error, "sqlite_errorcode", 0) & 0xFF
            cause = self._set_aside() if code in _DAMAGE else f"Onword cannot use its memory, {self.path}: {error}."
            outcome = " The erasing was not finished; try it again." if erasing else ""
            raise (Busy if code == sqlite3.SQLITE_BUSY else OnwordError)(cause + outcome) from error

    def _delete_damaged_copies(self) -> None:
        """Nothing can be erased from part of one."""
        for path in self.path.parent.iterdir():
            if path.name.startswith(f"{FILE}.damaged-"):
                path.unlink()
                self._warn(f"Deleted the damaged copy {path}, which may have held the same words.")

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
            db.text_factory = lambda data: data.decode(errors="replace")  # one bad byte must cost one row at most
            db.execute("PRAGMA secure_delete = ON")
            db.execute("PRAGMA temp_store = MEMORY")
            if schema.version_of(db) < schema.VERSION:
                self._upgrade(db)
            if schema.version_of(db) > schema.VERSION:
                raise OnwordError(f"{self.path} was written by a newer Onword. It is left alone; upgrade to use it.")
            on_failure.pop_all()
        return db

    def _upgrade(self, db: sqlite3.Connection) -> None:
        db.execute("BEGIN IMMEDIATE")
        is_new = not schema.version_of(db)  # asked again, as another process may have been first
        schema.upgrade(db)
        if is_new and (kept := Forgotten.from_copy(self.path.parent)).hashes:
            db.execute("UPDATE salt SET value = ?", [kept.salt])
            db.executemany("INSERT INTO forgotten VALUES (?)", zip(kept.hashes))
        read_forgotten(db).save_copy(self.path.parent)
        db.execute("COMMIT")

    def _set_aside(self) -> str:
        aside = self.path.with_name(f"{FILE}.damaged-{time.time_ns()}")
        with suppress(OSError):
            self.path.rename(aside)
        return f"Onword's memory was damaged. It is kept as {aside}, and a new one begins."


def read_forgotten(db: sqlite3.Connection) -> Forgotten:
    salt, erased_at = db.execute("SELECT value, at FROM salt, erased").fetchone()
    return Forgotten(salt, frozenset(row[0] for row in db.execute("SELECT hash FROM forgotten")), erased_at)
