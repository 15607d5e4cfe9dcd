"""Erasing erases, from every copy and pending write, or says that it did not."""

import json
import os
import sqlite3
import subprocess
import sys
from collections import Counter
from contextlib import closing

import pytest

from onword import OnwordError, Predictor
from onword.memory.store import Store
from support import ONWORD, is_offered, onword, repository, times, type_and_save, type_in, words


def test_a_place_is_shown_and_erased(writer, store, tmp_path):
    diary, work = repository(tmp_path / "diary"), repository(tmp_path / "work")
    (diary / "deep").mkdir()
    type_and_save(writer, diary / "a.md", "We met Aldwyth. ")
    type_and_save(writer, work / "a.md", "We met Brannoch. ")
    assert all(str(place) in onword("memory") for place in (diary, work))
    assert {row["place"] for row in json.loads(onword("memory", "--json", "--place", diary / "deep"))} == {str(diary)}
    assert is_offered(writer, "Aldwyth", diary / "b.md")
    assert onword("forget", "--place", diary) == f"Erased {diary}\n"
    assert not any(gone in store.path.read_bytes() for gone in (b"Aldwyth", bytes(diary)))
    assert (is_offered(writer, "Aldwyth", diary / "b.md"), is_offered(writer, "Brannoch", work / "b.md")) == (
        False,
        True,
    )
    assert "Nothing was erased" in onword("forget", "--place", diary, check=False)


def test_a_folder_that_cannot_be_read_is_not_reported_erased(home):
    home.symlink_to(home)  # fails as a folder without permissions does, and for root too
    assert "not finished" in onword("forget", "--all", check=False)


def test_after_damage_forgotten_words_stay_so_and_the_damaged_copy_goes(store, home, model):
    store.add(Counter({"Aldwyth": 2}), "unnamed")
    store.forget("know")
    store.path.write_bytes(b"damage" + store.path.read_bytes())
    assert "know" not in words(Predictor(model, "cpu", memory=True), "Please let me ‸")
    assert len(list(home.glob("*.damaged-*"))) == 1
    onword("forget", "Aldwyth")
    assert not any(b"Aldwyth" in path.read_bytes() for path in home.iterdir())
    assert store.forgotten().blocks("know")


def test_a_forgotten_word_is_blocked_while_the_file_is_locked(store, model):
    store.forget("know")
    with closing(sqlite3.connect(store.path, isolation_level=None)) as db:
        db.execute("BEGIN EXCLUSIVE")
        assert "know" not in words(Predictor(model, "cpu"), "Please let me ‸")


@pytest.mark.parametrize("what", [["--all"], ["--place", "unnamed"], ["Aldwyth"]])
def test_a_save_that_is_still_pending_is_erased_too(writer, store, monkeypatch, what):
    store.add(Counter({"earlier": 1}), "unnamed")
    document = writer.desk.open("")
    type_in(writer, document, "Aldwyth met Aldwyth")

    def fail(*_):
        raise OnwordError("The disk is full.")

    with monkeypatch.context() as patch:
        patch.setattr(Store, "add", fail)
        writer.desk.saved(document)
    onword("forget", *what)
    writer.desk.close_all()
    assert "Aldwyth" not in times(store)


@pytest.mark.skipif(sys.platform != "linux", reason="Snap and Flatpak are Linux's")
def test_the_memories_of_sandboxed_editors_are_erased_too(tmp_path):
    names = (".local/share/onword", "snap/code/181/.local/share/onword", ".var/app/io.neovim.nvim/data/onword")
    stores = [Store(tmp_path / name, print) for name in names]
    for store in stores:
        store.add(Counter({"Aldwyth": 1, "Brannoch": 1}), "unnamed")
    environment = {name: value for name, value in os.environ.items() if name != "ONWORD_HOME"}
    environment |= {"HOME": str(tmp_path), "XDG_DATA_HOME": str(stores[1].path.parents[1])}
    for what, left in (("Aldwyth", {"Brannoch": 1}), ("--all", {})):
        subprocess.run([*ONWORD, "forget", what], env=environment, check=True, capture_output=True)
        assert [times(store) for store in stores] == [left] * 3


@pytest.mark.parametrize("name", ["mail", "maill"])
def test_an_unknown_place_does_not_stand_for_the_current_repository(writer, store, tmp_path, monkeypatch, name):
    monkeypatch.chdir(repository(tmp_path / "work"))
    type_and_save(writer, tmp_path / "work/a.md", "We met Aldwyth. ")
    assert "Nothing was erased" in onword("forget", "--place", name, check=False)
    store.add(Counter({"Aldwyth": 1}), "learned")
    assert "forget --place learned" in onword("forget", "--place", ".")
    assert [gram.place for gram in store.grams()] == ["learned"]
