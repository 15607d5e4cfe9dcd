"""A memory file as commit 788bd89 wrote it opens whole."""

import hashlib
import sqlite3
from contextlib import closing

import pytest

from onword import Predictor
from onword.memory.schema import VERSION
from support import is_offered, onword, type_and_save, words

SALT = bytes(range(16))
ROWS = [
    ("Aldwyth", 5, 5.0),
    ("asked Aldwyth", 5, 5.0),
    ("zorbing", 3, 3.0),
    ("asked zorbing", 3, 3.0),
    ("coat", 900, 900.0),
    ("the coat", 900, 900.0),
    ("fix the coat", 900, 900.0),
    ("once", 1, 0.25),
]
LEARNED = "<paragraph> \x07We asked Aldwyth ."  # a text was known by its tokens


def salted(text):
    return hashlib.blake2b(text.encode(), key=SALT, digest_size=16).digest()


@pytest.fixture(autouse=True)
def schema_1(home):
    home.mkdir()
    with closing(sqlite3.connect(home / "memory.sqlite")) as db, db:
        db.executescript("""
            CREATE TABLE grams (text TEXT PRIMARY KEY, times INTEGER NOT NULL, weight REAL NOT NULL) WITHOUT ROWID;
            CREATE TABLE forgotten (hash BLOB PRIMARY KEY) WITHOUT ROWID;
            CREATE TABLE learned (hash BLOB PRIMARY KEY) WITHOUT ROWID;
            CREATE TABLE salt (value BLOB NOT NULL);
            PRAGMA user_version = 1;""")
        db.executemany("INSERT INTO grams VALUES (?, ?, ?)", ROWS)
        for table, value in (("salt", SALT), ("forgotten", salted("know")), ("learned", salted(LEARNED))):
            db.execute(f"INSERT INTO {table} VALUES (?)", [value])


def test_every_row_is_kept(store):
    assert {gram.place for gram in store.grams()} == {"earlier"}
    assert store.forgotten().blocks("know")
    with closing(sqlite3.connect(store.path)) as db:
        assert db.execute("PRAGMA user_version").fetchone() == (VERSION,)
        assert db.execute("SELECT text, times, weight FROM grams").fetchall() == sorted(ROWS)
        assert db.execute("SELECT * FROM learned").fetchall() == [(salted(LEARNED),)]


def test_plain_words_go_on_helping_everywhere(writer, predictor):
    assert words(writer, "Fix the ‸")[0] == "coat" != words(predictor, "Fix the ‸")[0]


@pytest.mark.parametrize("word", ["Aldwyth", "zorbing"])
def test_names_and_rare_words_wait_until_they_are_typed_again(writer, tmp_path, word):
    here, there = tmp_path / "here/a.md", tmp_path / "there/a.md"
    assert not is_offered(writer, word, here)
    type_and_save(writer, here, f"So {word} came. ")
    assert (is_offered(writer, word, here), is_offered(writer, word, there)) == (True, False)


def test_learning_the_same_file_brings_them_back(tmp_path, model):
    (tmp_path / "old.md").write_text("We asked Aldwyth.")
    onword("learn", tmp_path / "old.md", "--model", model)
    assert is_offered(Predictor(model, "cpu", memory=True), "Aldwyth", tmp_path / "there/a.md")
