"""The tables of the memory file, and the steps that bring a file of any earlier schema up to them."""

import sqlite3

# Rows that no place holds: those from schema 1, and what `onword learn` was given. Other places' ids are higher.
EARLIER, LEARNED = "earlier", "learned"
EARLIER_ID, LEARNED_ID = 1, 2

_STEPS = (
    (
        "CREATE TABLE grams (text TEXT PRIMARY KEY, times INTEGER NOT NULL, weight REAL NOT NULL) WITHOUT ROWID",
        "CREATE TABLE forgotten (hash BLOB PRIMARY KEY) WITHOUT ROWID",
        "CREATE TABLE learned (hash BLOB PRIMARY KEY) WITHOUT ROWID",
        "CREATE TABLE salt (value BLOB NOT NULL)",
        "INSERT INTO salt VALUES (randomblob(16))",
    ),
    (
        "CREATE TABLE places (id INTEGER PRIMARY KEY, name BLOB NOT NULL UNIQUE)",
        f"INSERT INTO places VALUES ({EARLIER_ID}, CAST('{EARLIER}' AS BLOB))",
        f"INSERT INTO places VALUES ({LEARNED_ID}, CAST('{LEARNED}' AS BLOB))",
        "ALTER TABLE grams RENAME TO old_grams",
        # A use weighs more the later it was. That fades the old ones without rewriting them.
        """CREATE TABLE grams (text TEXT, place INTEGER, times INTEGER NOT NULL, weight REAL NOT NULL,
            PRIMARY KEY (text, place)) WITHOUT ROWID""",
        f"INSERT INTO grams SELECT text, {EARLIER_ID}, times, weight FROM old_grams",
        "DROP TABLE old_grams",
        "CREATE TABLE erased (at REAL NOT NULL)",
        "INSERT INTO erased VALUES (0)",
    ),
)
VERSION = len(_STEPS)


def version_of(db: sqlite3.Connection) -> int:
    return int(db.execute("PRAGMA user_version").fetchone()[0])


def upgrade(db: sqlite3.Connection) -> None:
    """Call this inside a transaction, so that it happens whole or not at all."""
    for step in _STEPS[version_of(db) :]:
        for statement in step:
            db.execute(statement)
        db.execute(f"PRAGMA user_version = {version_of(db) + 1}")
