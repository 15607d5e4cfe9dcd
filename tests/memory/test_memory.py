"""Personal memory: what it takes, what it gives, and what it survives."""

import json
import sqlite3
import subprocess
import sys
import time
from collections import Counter
from contextlib import ExitStack, closing

import pytest

from onword import OnwordError, Predictor
from onword.memory import store as store_module
from support import ONWORD, Wire, onword, repository, times, type_and_save, type_in, words


def test_it_takes_what_was_typed_and_saved_once(writer, store):
    document = writer.desk.open("Already there. ")
    writer.desk.edit(document, 15, 15, "Pasted from some place. ")
    type_in(writer, document, "We met Aldwyth at `dawn` ")
    assert times(store) == {}
    for _ in range(2):
        writer.desk.saved(document)
    phrases = {"we", "met", "Aldwyth", "at", "we met", "met Aldwyth", "Aldwyth at", "we met Aldwyth", "met Aldwyth at"}
    phrases |= {". we", ". we met"}
    assert times(store) == dict.fromkeys(phrases, 1)
    type_in(writer, document, "with joy ")
    writer.desk.saved(document)
    assert times(store) == dict.fromkeys(phrases | {"with", "joy", "with joy"}, 1)
    assert store.path.stat().st_mode & 0o077 == 0


@pytest.mark.parametrize(("start", "rest"), [("Aldw", "yth"), ("pro", "fessors")])
def test_a_word_that_is_half_typed_at_a_save_waits(writer, store, start, rest):
    document = writer.desk.open("")
    type_in(writer, document, f"we met {start}")
    writer.desk.saved(document)
    type_in(writer, document, f"{rest} today")
    writer.desk.saved(document)
    assert {text: n for text, n in times(store).items() if " " not in text} == dict.fromkeys(
        ["we", "met", start + rest, "today"], 1
    )
    assert times(store)[f"we met {start}{rest}"] == 1


@pytest.mark.parametrize(
    ("unsaved", "kept"), [("", {"Aldwyth", "from Aldwyth", "love from Aldwyth"}), ("e too ", set())]
)
def test_the_last_word_saved_is_taken_on_closing_and_no_later_one(writer, store, unsaved, kept):
    document = writer.desk.open("")
    type_in(writer, document, "love from Aldwyth")
    writer.desk.saved(document)
    before = times(store)
    type_in(writer, document, unsaved)
    writer.desk.close(document)
    assert times(store) == before | dict.fromkeys(kept, 1)


def test_the_last_word_saved_is_taken_when_the_editor_quits(store):
    with Wire() as server:
        server.open("file:///mail.md")
        server.type("file:///mail.md", 0, "Aldwyth")
        server.notify("textDocument/didSave", {"textDocument": {"uri": "file:///mail.md"}})
        server.request("shutdown")
    assert times(store)["Aldwyth"] == 1


def test_deleted_reloaded_quoted_and_commit_text_is_not_taken(writer, store):
    document = writer.desk.open("")
    type_in(writer, document, "some words here ")
    writer.desk.edit(document, 0, len(document.buffer), "Other text from the disk.")
    writer.desk.saved(document)
    for language, text in (("gitcommit", "Fix the parser "), ("mail", "> they wrote this ")):
        document = writer.desk.open("", language)
        type_in(writer, document, text)
        writer.desk.saved(document)
    assert times(store) == {}


def test_rewrapped_moved_and_redone_text_counts_once(writer, store):
    document = writer.desk.open("Already there.\n")
    type_in(writer, document, "We met Aldwyth at dawn.\nThen rain came.\n")
    writer.desk.edit(document, 0, len(document.buffer), "Already there. We met\nAldwyth at dawn.\nThen rain came.\n")
    for _ in range(2):
        at = document.buffer.text.index("Then")
        writer.desk.edit(document, at, at + 16, "")
        writer.desk.edit(document, 0, 0, "Then rain came.\n")
        writer.desk.saved(document)
    assert (times(store)["met Aldwyth at"], times(store)["rain came"], times(store).get("there")) == (1, 1, None)


def test_replace_all_passwords_and_text_typed_with_memory_off_are_not_taken(writer, store):
    document = writer.desk.open("Oldco and Oldco.\n\n")
    for at in (10, 0):
        writer.desk.edit(document, at, at + 5, "Newco")
    writer.desk.edit(document, 18, 18, "correct-horse-battery ")
    writer.desk.edit(document, 40, 40, "Quillfeather ")  # one pasted word
    writer.desk.edit(document, 5, 5, " reloaded")
    type_in(writer, document, "walrus77 ")
    writer.desk.set_memory(False)
    type_in(writer, document, "private diary ")
    writer.desk.set_memory(True)
    writer.desk.saved(document)
    assert times(store) == {}


def test_a_word_forgotten_while_the_file_is_locked_goes_when_it_is_free(writer, store):
    store.forget("know")
    with closing(sqlite3.connect(store.path, isolation_level=None)) as db:
        db.execute("BEGIN EXCLUSIVE")
        assert words(writer, "Please let me ‸")
    assert "know" not in words(writer, "Please let me ‸")


def test_an_accepted_phrase_is_taken(writer, store):
    text = "Oil the amber sluice gate now. " * 3 + "Oil the am"
    document = writer.desk.open(text)
    phrase = writer.phrase(document).text
    assert phrase.startswith("ber sluice gate")
    writer.desk.edit(document, len(text), len(text), phrase)
    writer.desk.saved(document)
    assert times(store)["sluice gate"] == 1


def test_with_memory_off_nothing_is_stored(model, home):
    predictor = Predictor(model, "cpu")
    document = predictor.desk.open("")
    type_in(predictor, document, "some words ")
    predictor.desk.saved(document)
    assert not home.exists()


def test_old_counts_fade_and_the_size_is_bounded(store, monkeypatch):
    monkeypatch.setattr(store_module, "MAX_BYTES", 100_000)
    store.add(Counter({"old": 8}), "unnamed")
    later = time.time() + 2 * store_module.HALF_LIFE_SECONDS
    monkeypatch.setattr(time, "time", lambda: later)
    assert store.grams()[0].weight == pytest.approx(2, rel=1e-3)
    for batch in range(20):
        store.add(Counter({f"word{batch} number{n}": 1 for n in range(500)}), "unnamed")
    assert store.path.stat().st_size < 150_000
    assert "old" in times(store)


def test_four_servers_write_at_once_and_lose_nothing(store):
    saves, uri = 25, "file:///notes.md"
    with ExitStack() as stack:
        servers = [stack.enter_context(Wire()) for _ in range(4)]
        for server in servers:
            server.open(uri)
        for line in range(saves):
            for server in servers:
                server.type(uri, line, "Aldwyth\n")
                server.notify("textDocument/didSave", {"textDocument": {"uri": uri}})
        for server in servers:
            server.process.stdin.close()  # saving and quitting at once
        for server in servers:
            server.process.wait(60)
    assert times(store)["Aldwyth"] == 4 * saves


def test_a_kill_in_mid_write_loses_no_earlier_data(store, home):
    store.add(Counter({"earlier": 3}), "unnamed")
    size = store.path.stat().st_size
    script = f"""
import collections, os, pathlib, signal
from onword.memory import store
store._bytes_used = lambda db: os.kill(os.getpid(), signal.SIGKILL)  # it is called just before the commit
counts = collections.Counter({{f"later number{{n}}": 1 for n in range(200_000)}})
store.Store(pathlib.Path({str(home)!r}), print).add(counts, "unnamed")
"""
    assert subprocess.run([sys.executable, "-c", script]).returncode == -9
    assert store.path.stat().st_size > size, "part of the write had reached the file"
    assert times(store) == {"earlier": 3}


def test_a_damaged_file_is_set_aside(model, home):
    home.mkdir()
    (home / "memory.sqlite").write_bytes(b"not a database" * 100)
    warnings = []
    predictor = Predictor(model, "cpu", memory=True, warn=warnings.append)
    assert "know" in words(predictor, "Please let me ‸")
    assert [path.read_bytes() for path in home.glob("*.damaged-*")] == [b"not a database" * 100]
    assert len(warnings) == 1


def test_a_newer_file_is_left_alone(store):
    store.add(Counter({"word": 1}), "unnamed")
    with closing(sqlite3.connect(store.path)) as db:
        db.execute("PRAGMA user_version = 99")
    before = store.path.read_bytes()
    with pytest.raises(OnwordError, match="newer"):
        store.add(Counter({"more": 1}), "unnamed")
    assert store.path.read_bytes() == before


def test_a_disk_that_refuses_leaves_prediction_working(model, home, store):
    home.write_text("a file where the folder should be")
    warnings = []
    predictor = Predictor(model, "cpu", memory=True, warn=warnings.append)
    document = predictor.desk.open("")
    for text in ("Aldwyth said: ", "please let me "):
        type_in(predictor, document, text)
        predictor.desk.saved(document)
    assert predictor.suggest(document)[0].word == "know"
    assert len(warnings) == 1
    home.unlink()
    predictor.desk.saved(document)
    assert times(store)["Aldwyth"] == 1


def test_learn_forget_undo_and_erase(tmp_path, home, model):
    notes = tmp_path / "notes"
    notes.mkdir()
    filler = " ".join(f"Then filler{n} met Zanzibrook." for n in range(3000))
    (notes / "a.md").write_text(f"{filler} ZANZIBROOK and Zanzibrook's boat. Ask Aldwyth and Aldwyth.")
    (notes / "b.eml").write_text("Subject: x\n\n> Brannoch wrote this\n\nMy answer.\n")
    assert "from 2 files" in onword("learn", notes, "--model", model)
    assert "2 were learned before" in onword("learn", notes, "--model", model)
    exported = {gram["text"]: gram["times"] for gram in json.loads(onword("memory", "--json"))}
    assert (exported["Aldwyth"], exported["answer"], exported.get("Brannoch")) == (2, 1, None)

    with Wire() as server:
        server.open("untitled:1", "We met Zanzibrook.\nAsk Zanzibr\nAsk Aldw")
        server.ready()
        assert "Zanzibrook" in server.words("untitled:1", 1, 11)
        onword("forget", "zanzibrook")
        assert not any(b"anzibrook" in path.read_bytes().lower() for path in home.iterdir())
        assert not any("anzibrook" in word for word in server.words("untitled:1", 1, 11))
        onword("forget", "--undo", "Zanzibrook")
        assert "Zanzibrook" in server.words("untitled:1", 1, 11)

        server.ready()
        assert "Aldwyth" in server.words("untitled:1", 2, 8)
        onword("forget", "--all")
        assert b"Aldwyth" not in (home / "memory.sqlite").read_bytes()
        server.words("untitled:1", 2, 8)
        server.ready()
        assert "Aldwyth" not in server.words("untitled:1", 2, 8)


def test_a_forgotten_word_is_not_learned_again(store):
    store.forget("Aldwyth")
    store.add(Counter({"Aldwyth": 1, "met aldwyth": 1, "met": 1}), "unnamed")
    assert times(store) == {"met": 1}


def test_learn_refuses_a_secret_file(tmp_path, home):
    (tmp_path / "passwords.txt").write_text("bank: something")
    assert "secrets" in onword("learn", tmp_path / "passwords.txt", check=False)
    assert not home.exists()


def test_a_word_taken_from_the_list_is_stored(writer, store):
    document = writer.desk.open("")
    type_in(writer, document, "Thanks for the inf")
    best = writer.suggest(document)[0]
    writer.desk.edit(document, best.start, best.end, best.insertion)
    writer.desk.saved(document)
    assert times(store)["the information"] == 1


def test_a_commit_message_that_the_editor_calls_text_is_not_stored(writer, store, tmp_path):
    type_and_save(writer, repository(tmp_path / "a") / ".git/COMMIT_EDITMSG", "Fix the parser ", "text")
    assert times(store) == {}


@pytest.mark.parametrize("order", ["close, open", "close, open, save", "open, save, close"])
def test_what_was_typed_before_a_buffer_had_a_name_is_stored_where_it_is_saved(writer, store, tmp_path, order):
    unnamed, path = writer.desk.open("Pasted words. "), tmp_path / "new.md"
    type_in(writer, unnamed, "We met Aldwyth at dawn.")
    writer.desk.close(unnamed)
    unnamed = writer.desk.open(unnamed.buffer.text, "plaintext")  # as when its language is changed
    for step in order.split(", "):
        if step == "close":
            writer.desk.close(unnamed)
        elif step == "open":
            path.write_text("" if "save" in order else unnamed.buffer.text)
            named = writer.desk.open(unnamed.buffer.text + "\n", path=path)
        else:
            writer.desk.saved(named)
    assert (times(store)["met Aldwyth"], times(store).get("words")) == (1, None)
    assert {gram.place for gram in store.grams()} == {str(tmp_path)}


@pytest.mark.parametrize("span", [(8, 2), (-1, 2), (3, 99)])
def test_an_edit_outside_the_text_raises_and_changes_nothing(writer, span):
    document = writer.desk.open("Some words here")
    with pytest.raises(OnwordError, match="no range"):
        writer.desk.edit(document, *span, "x")
    assert document.buffer.text == "Some words here"


def test_a_journal_that_has_grown_counts_only_for_its_new_lines(tmp_path, store, model):
    journal = tmp_path / "journal.md"
    for text in ("We met Aldwyth.\nIt rained.\n", "We met Aldwyth.\nIt rained.\nIt rained.\nThen Brannoch came.\n"):
        journal.write_text(text)
        onword("learn", journal, "--model", model)
    assert [times(store)[text] for text in ("met Aldwyth", "rained", "Brannoch came")] == [1, 2, 1]


def test_learn_names_the_files_that_it_skips(tmp_path, store, model):
    (tmp_path / "good.md").write_text("We met Aldwyth.")
    for encoding in ("utf-16", "utf-16-le", "cp1252"):
        (tmp_path / f"{encoding}.md").write_text("A café" if encoding != "utf-16-le" else "A cafe", encoding=encoding)
    done = subprocess.run([*ONWORD, "learn", tmp_path, "--model", model], capture_output=True, text=True, check=True)
    assert "from 1 files" in done.stdout
    assert [("UTF-8" in line, ".md " in line) for line in done.stderr.splitlines()] == [(True, True)] * 3


def test_no_open_or_save_waits_for_a_locked_file(store, model):
    store.add(Counter({"earlier": 1}), "unnamed")
    with closing(sqlite3.connect(store.path, isolation_level=None)) as db, Wire() as server:
        server.ready()
        db.execute("BEGIN EXCLUSIVE")
        server.open("untitled:1")
        server.type("untitled:1", 0, "Aldwyth said: please let me ")
        server.notify("textDocument/didSave", {"textDocument": {"uri": "untitled:1"}})
        assert server.words("untitled:1", 0, 28)[0] == "know"
        assert server.shown == [], "the answer came before any wait had run out"
        db.execute("COMMIT")
        server.request("shutdown")
    assert times(store)["Aldwyth"] == 1


def test_one_bad_byte_costs_one_row(store, model):
    store.add(Counter({"Aldwyth": 2, "Brannoch": 2, "Corwenna": 2}), "learned")
    store.path.write_bytes(store.path.read_bytes().replace(b"Brannoch", b"Bran\xffoch"))
    assert "Aldwyth" in onword("memory")
    onword("forget", "Corwenna")
    predictor = Predictor(model, "cpu", memory=True)
    assert [words(predictor, f"Ask {start}‸") for start in ("Aldw", "Corw")] == [["Aldwyth"], []]


def test_an_upsert_names_its_target_as_older_sqlite_needs(store, monkeypatch):
    statements, connect = [], sqlite3.connect

    def traced(*arguments, **options):
        (db := connect(*arguments, **options)).set_trace_callback(statements.append)
        return db

    monkeypatch.setattr(sqlite3, "connect", traced)
    store.add(Counter({"word": 1}), "unnamed")
    assert [text.split("ON CONFLICT ")[1][0] for text in statements if "ON CONFLICT" in text] == ["("]


@pytest.mark.parametrize("between", [" ", "\n"])
def test_a_recovery_phrase_is_not_stored_by_saves_along_the_way(writer, store, between):
    document = writer.desk.open("")
    type_in(writer, document, "My wallet.\n\n")
    for word in "zebra ozone velvet tackle giraffe pudding mango walrus oyster kitten lunar sphere".split():  # noqa: SIM905
        type_in(writer, document, word + between)
        writer.desk.saved(document)
    writer.desk.close(document)
    assert {text for text in times(store) if text.isalpha()} == {"My", "wallet"}
