"""Personal memory: counts of short runs of words, each with the place where it was typed."""

import os
import sqlite3
import time
from collections import Counter
from collections.abc import Callable, Collection, Sequence
from typing import NamedTuple

from onword.memory.database import Database, read_forgotten
from onword.memory.forgotten import Forgotten, identity, one_word
from onword.memory.schema import EARLIER_ID, LEARNED, LEARNED_ID

MAX_BYTES = 12_000_000
HALF_LIFE_SECONDS = 180 * 24 * 3600
HABIT = 3  # what was typed in so many places is offered everywhere
RECURRING = 2  # a phrase that was written once is not worth loading
_EPOCH = 1_800_000_000

_FOR_PLACE = f"""
    WITH habits AS (SELECT text FROM grams WHERE place > {LEARNED_ID} GROUP BY text HAVING count(*) >= {HABIT})
    SELECT text, sum(weight) / :now FROM grams
    WHERE place = {LEARNED_ID} OR place = (SELECT id FROM places WHERE name = :place)
        OR (place > {LEARNED_ID} AND text IN habits)
    GROUP BY text HAVING sum(times) >= {RECURRING} OR NOT instr(text, ' ')"""
_EARLIER = f"SELECT text, weight / :now FROM grams WHERE place = {EARLIER_ID} AND times >= {RECURRING}"
_ADD = """INSERT INTO grams VALUES (?, ?, ?, ?)
    ON CONFLICT (text, place) DO UPDATE SET times = times + excluded.times, weight = weight + excluded.weight"""
_DROP_FAINTEST = """DELETE FROM grams WHERE (text, place) IN
    (SELECT text, place FROM grams ORDER BY weight, length(text) DESC LIMIT (SELECT count(*) / 5 FROM grams))"""


class Gram(NamedTuple):
    text: str  # one to three tokens, with spaces between
    times: int
    weight: float  # those times, faded
    place: str


class Store(Database):
    def add(self, counts: Counter[str], place: str, saved_at: float | None = None) -> None:
        """Count n-grams, unless memory has been erased since they were saved."""
        with self.transaction() as db:
            if saved_at is None or saved_at > read_forgotten(db).erased_at:
                _add(db, counts, place)

    def learn(self, whole: str, parts: Sequence[str], count: Callable[[list[bool]], Counter[str]]) -> bool:
        """Add what `count` finds, told which parts of a text are new. False if none is, or the whole is known."""
        with self.transaction() as db:
            hashed = read_forgotten(db).hash

            def is_new(text: str) -> bool:
                # Short, as there is one for each line. The whole texts of schema 1 have long ones, and never match.
                return bool(db.execute("INSERT OR IGNORE INTO learned VALUES (?)", [hashed(text)[:8]]).rowcount)

            whole_is_new, new = is_new(whole), list(map(is_new, parts))
            if whole_is_new and any(new):
                _add(db, count(new), LEARNED)
            return whole_is_new and any(new)

    def grams(self) -> list[Gram]:
        if not self.stamp():
            return []
        with self.transaction("DEFERRED") as db:
            places = _places(db)
            rows = db.execute("SELECT text, times, weight / ?, place FROM grams", [_weight_now()])
            return [Gram(text, times, weight, places.get(place, "")) for text, times, weight, place in rows]

    def weights_for(self, place: str) -> tuple[dict[str, float], dict[str, float]]:
        """The n-grams that may be offered in a place, and apart from them those of schema 1, which have none."""
        if not self.stamp():
            return {}, {}
        with self.transaction("DEFERRED") as db:
            values = {"now": _weight_now(), "place": os.fsencode(place)}
            return dict(db.execute(_FOR_PLACE, values)), dict(db.execute(_EARLIER, values))

    def places(self) -> list[str]:
        if not self.stamp():
            return []
        with self.transaction("DEFERRED") as db:
            return list(_places(db).values())

    def forgotten(self) -> Forgotten:
        if not self.stamp():
            return Forgotten.from_copy(self.path.parent)
        with self.transaction("DEFERRED") as db:
            return read_forgotten(db)

    def forget(self, word: str) -> None:
        word = identity(one_word(word))
        with self.transaction(erasing=True) as db:
            db.create_function("holds_it", 1, lambda data: word in map(identity, db.text_factory(data).split()))
            db.execute("DELETE FROM grams WHERE holds_it(CAST(text AS BLOB))")
            db.execute("INSERT OR IGNORE INTO forgotten VALUES (?)", [read_forgotten(db).hash(word)])
            read_forgotten(db).save_copy(self.path.parent)

    def allow(self, word: str) -> bool:
        """Undo `forget`, as far as offering the word goes. False if it was not forgotten."""
        word = identity(one_word(word))
        with self.transaction() as db:
            was_forgotten = db.execute("DELETE FROM forgotten WHERE hash = ?", [read_forgotten(db).hash(word)]).rowcount
            read_forgotten(db).save_copy(self.path.parent)
            return bool(was_forgotten)

    def erase(self, places: Collection[str] | None = None) -> None:
        """Erase what was typed in these places or, by default, everything and the forgotten words too."""
        with self.transaction(erasing=True) as db:
            for number, name in _places(db).items():
                if places is None or name in places:
                    db.execute("DELETE FROM grams WHERE place = ?", [number])
                    db.execute("DELETE FROM places WHERE id = ? AND id > ?", [number, LEARNED_ID])
            if places is None or LEARNED in places:
                db.execute("DELETE FROM learned")
            if places is None:
                db.execute("DELETE FROM grams")
                db.execute("DELETE FROM forgotten")
                Forgotten().save_copy(self.path.parent)
            db.execute("UPDATE erased SET at = ?", [time.time()])  # running servers drop what they hold


def _add(db: sqlite3.Connection, counts: Counter[str], place: str) -> None:
    forgotten, now = read_forgotten(db), _weight_now()
    blocked = {word for word in {word for text in counts for word in text.split()} if forgotten.blocks(word)}
    db.execute("INSERT OR IGNORE INTO places (name) VALUES (?)", [os.fsencode(place)])
    (number,) = db.execute("SELECT id FROM places WHERE name = ?", [os.fsencode(place)]).fetchone()
    allowed = ((text, times) for text, times in sorted(counts.items()) if blocked.isdisjoint(text.split()))
    db.executemany(_ADD, ((text, number, times, times * now) for text, times in allowed))
    while _bytes_used(db) > MAX_BYTES and db.execute(_DROP_FAINTEST).rowcount:
        pass


def _places(db: sqlite3.Connection) -> dict[int, str]:
    return {number: os.fsdecode(name) for number, name in db.execute("SELECT id, name FROM places")}


def _bytes_used(db: sqlite3.Connection) -> int:
    pages, free, size = (db.execute(f"PRAGMA {n}").fetchone()[0] for n in ("page_count", "freelist_count", "page_size"))
    return int((pages - free) * size)


def _weight_now() -> float:
    return float(2 ** ((time.time() - _EPOCH) / HALF_LIFE_SECONDS))
