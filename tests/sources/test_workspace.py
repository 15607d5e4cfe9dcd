"""What is learned from the workspace and the repository, and what must not be."""

import os
import random
import subprocess
import sys
import time

import pytest

from onword import Predictor
from onword.documents import lexicon
from onword.sources import bulk, workspace_files
from support import git, words


def write(path, word):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"We asked {word} about it. Later {word} agreed.\n", encoding="utf-8")
    return path


def knows(predictor, word, **options):
    return word in words(predictor, f"We asked {word[:-2]}‸", **options)


@pytest.fixture
def fresh(model):
    return Predictor(model, "cpu")


def test_only_the_writers_own_prose_is_read(fresh, tmp_path):
    root = tmp_path / "project"
    read = {"a.md": "Aldwyth", "deep/b.rst": "Brannoch", "out/keep.md": "Corwenna", "c.tex": "Dunstable"}
    skipped = {
        "out/built.md": "Elspethan",
        "deep/draft.md": "Fenwicke",
        "node_modules/x/README.md": "Gwendolar",
        ".cache/d.md": "Halvardin",
        "passwords.txt": "Isembard",
        "diary/2020.md": "Jocastine",
        "../outside/e.md": "Kerensaya",
    }
    for name, word in (read | skipped).items():
        write(root / name, word)
    (root / ".gitignore").write_text("out/*\n!out/keep.md\n[\n\\\n")
    (root / "deep/.gitignore").write_text("draft.md\r\n")
    (root / "binary.txt").write_bytes(b"Lysandrix Lysandrix \0")
    (root / "link").symlink_to(tmp_path / "outside")
    (root / "link.md").symlink_to(tmp_path / "outside/e.md")
    (root / "loop").symlink_to(root)
    os.mkfifo(root / "pipe.md")
    fresh.desk.set_workspace([root, tmp_path / "missing"], exclude=["/diary"])
    assert [word for word in read.values() if not knows(fresh, word)] == []
    assert [word for word in (*skipped.values(), "Lysandrix") if knows(fresh, word)] == []


def test_a_repositorys_ignore_rules_hold_in_its_subfolders(fresh, tmp_path):
    git(tmp_path, "init")
    (tmp_path / ".gitignore").write_text("docs/private.md\n")
    write(tmp_path / "docs/private.md", "Aldwyth")
    write(tmp_path / "docs/public.md", "Brannoch")
    fresh.desk.set_workspace([tmp_path / "docs"])
    assert (knows(fresh, "Aldwyth"), knows(fresh, "Brannoch")) == (False, True)


def test_a_save_refreshes_it(fresh, tmp_path):
    path = write(tmp_path / "a.md", "Aldwyth")
    fresh.desk.set_workspace([tmp_path])
    write(path, "Brannoch")
    fresh.desk.saved(None)
    assert (knows(fresh, "Aldwyth"), knows(fresh, "Brannoch")) == (False, True)


def test_the_newest_files_are_kept_when_there_are_too_many(model, tmp_path, monkeypatch):
    monkeypatch.setattr(workspace_files, "MAX_TOKENS", 10)
    os.utime(write(tmp_path / "a.md", "Aldwyth"), (0, 0))
    write(tmp_path / "b.md", "Brannoch")
    warnings = []
    predictor = Predictor(model, "cpu", warn=warnings.append)
    predictor.desk.set_workspace([tmp_path])
    predictor.desk.saved(None)
    assert (knows(predictor, "Aldwyth"), knows(predictor, "Brannoch")) == (False, True)
    assert len(warnings) == 1


def test_open_documents_teach_each_other_until_they_close(fresh):
    other, mine = fresh.desk.open("We asked Aldwyth about it."), fresh.desk.open("Call Aldw")
    assert "Aldwyth" in [candidate.word for candidate in fresh.suggest(mine)]
    fresh.desk.close(other)
    assert "Aldwyth" not in [candidate.word for candidate in fresh.suggest(mine)]


def test_the_saved_copy_of_the_open_file_is_no_evidence(fresh, tmp_path):
    path = write(tmp_path / "a.md", "Aldwyth")
    fresh.desk.set_workspace([tmp_path])
    document = fresh.desk.open("We asked Aldw", path=path)
    assert "Aldwyth" not in [candidate.word for candidate in fresh.suggest(document)]


def test_far_parts_of_a_long_document_count(fresh):
    document = fresh.desk.open(
        "We asked Aldwyth about it.\n\n" + "Nothing much happened that day.\n\n" * 9000 + "Call Aldw"
    )
    assert "Aldwyth" in [candidate.word for candidate in fresh.suggest(document)]


def test_secret_and_excluded_files_are_not_opened(fresh, tmp_path):
    fresh.desk.set_workspace([tmp_path], exclude=["*.private.md"])
    assert fresh.desk.open("text", "plaintext", tmp_path / ".env") is None
    assert fresh.desk.open("text", "markdown", tmp_path / "a/b.private.md") is None
    (tmp_path / "link.md").symlink_to(write(tmp_path / "c.private.md", "Aldwyth"))
    assert fresh.desk.open("text", "markdown", tmp_path / "link.md") is None


@pytest.fixture
def repository(tmp_path):
    root = tmp_path / "repository"
    root.mkdir()
    git(root, "init")
    git(
        root,
        "commit",
        "--allow-empty",
        "-m",
        "Speed up the Quernstone importer\n\nSigned-off-by: Zebulonia <z@example.invalid>",
    )
    (root / "cache.py").write_text("def evict_oldest(store):\n    store.prunewood(key = 'Hx7Qp2Lm9Zt4Wv8R')\n")
    (root / ".env").write_text("OWNER=Wintergrave\n")
    git(root, "add", ".")
    return root


def commit_words(predictor, root, text):
    document = predictor.desk.open(text, "gitcommit", root / ".git/COMMIT_EDITMSG")
    found = [candidate.word for candidate in predictor.suggest(document, n=10)]
    predictor.desk.close(document)
    return found


def test_commit_messages_learn_from_the_log_and_the_staged_changes(fresh, repository):
    fresh.desk.set_workspace([repository])
    for word in ("Quernstone", "evict_oldest", "prunewood"):
        assert word in commit_words(fresh, repository, f"Fix {word[:4]}")
    for word in ("Wintergrave", "Hx7Qp2Lm9Zt4Wv8R", "Zebulonia"):
        assert word not in commit_words(fresh, repository, f"Fix {word[:4]}")


@pytest.mark.parametrize("how", [[], ["--all"]])
def test_in_an_editor_that_git_started(repository, tmp_path, how):
    git(repository, "commit", "-m", "Add the cache")
    (repository / "cache.py").write_text("def zorblax(): pass\n")
    if not how:
        git(repository, "add", ".")
    (tmp_path / "editor.py").write_text(
        "import pathlib, sys, onword\n"
        "path, predictor = pathlib.Path(sys.argv[1]), onword.Predictor()\n"
        "predictor.desk.set_workspace([])\n"
        "path.write_text(predictor.suggest(predictor.desk.open('Add zorb', 'gitcommit', path))[0].word)\n"
    )
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("GIT_EDITOR", f"{sys.executable} {tmp_path / 'editor.py'}")
        git(repository, "commit", *how)
    assert (repository / ".git/COMMIT_EDITMSG").read_text() == "zorblax"


def test_an_untrusted_repository_is_not_read(fresh, repository):
    fresh.desk.set_workspace([repository], git=False)
    assert "Quernstone" not in commit_words(fresh, repository, "Fix Quern")


def test_reading_runs_nothing_that_the_repository_names(fresh, repository, tmp_path):
    program = tmp_path / "program"
    program.write_text(f"#!/bin/sh\ntouch {tmp_path / 'ran'}\n")
    program.chmod(0o755)
    (repository / ".gitattributes").write_text("* diff=own filter=own\n")
    names = ["core.fsmonitor", "core.pager", "pager.rev-list", "diff.external", "diff.own.command", "diff.own.textconv"]
    for name in (*names, "filter.own.clean", "filter.own.process", "gpg.program"):
        git(repository, "config", name, str(program))
    git(repository, "config", "log.showSignature", "true")
    fresh.desk.set_workspace([repository])
    assert "evict_oldest" in commit_words(fresh, repository, "Fix evic")
    assert not (tmp_path / "ran").exists()
    subprocess.run(["git", "diff", "--cached"], cwd=repository, capture_output=True)
    assert (tmp_path / "ran").exists(), "an ordinary git command does run it"


def test_without_git_a_commit_message_still_gets_words(fresh, repository, monkeypatch):
    monkeypatch.setenv("PATH", "")
    fresh.desk.set_workspace([repository])
    assert "documentation" in commit_words(fresh, repository, "Update the docum")


def test_after_a_checkout_and_a_save_the_old_branchs_words_are_gone(fresh, tmp_path):
    path = write(tmp_path / "a.md", "Aldwyth")
    fresh.desk.set_workspace([tmp_path])
    document = fresh.desk.open("We asked Aldw", path=tmp_path / "new.md")
    assert fresh.suggest(document)[0].word == "Aldwyth"
    path.unlink()
    fresh.desk.saved(document)
    assert fresh.suggest(document) == []


def names(count, seed=0):
    draw = random.Random(seed)
    return "".join("Q" + "".join(draw.choices("aeioulmnrst", k=9)) + "\n" for _ in range(count))


def test_large_tables_and_lists_do_not_crowd_out_notes(fresh, tmp_path, monkeypatch):
    monkeypatch.setattr(workspace_files, "MAX_TOKENS", 20_000)
    monkeypatch.setattr(bulk, "MAX_TEXT_NEW_WORDS", 1000)
    os.utime(write(tmp_path / "notes.md", "Aldwyth"), (0, 0))
    (tmp_path / "table.txt").write_text("12.5 13.5 14.5\n" * 40_000)
    (tmp_path / "users.txt").write_text(names(50_000))
    fresh.desk.set_workspace([tmp_path])
    assert knows(fresh, "Aldwyth")
    assert len(fresh.lexicon.words) - len(fresh.model.vocabulary) < 5000


def test_a_full_table_of_new_words_is_renewed(fresh, tmp_path, monkeypatch):
    monkeypatch.setattr(lexicon, "MAX_BULK_WORDS", 500)
    (tmp_path / "users.txt").write_text(names(1000))
    fresh.desk.set_workspace([tmp_path])
    document = fresh.desk.open("We asked Brannoch. We asked Brann", path=tmp_path / "new.md")
    assert fresh.suggest(document)[0].word == "Brannoch", "the text at the cursor has room of its own"
    (tmp_path / "users.txt").unlink()
    write(tmp_path / "notes.md", "Aldwyth")
    later = time.monotonic() + 1000
    monkeypatch.setattr(time, "monotonic", lambda: later)
    fresh.desk.saved(None)
    assert knows(fresh, "Aldwyth")
    assert fresh.suggest(document)[0].word == "Brannoch"
