"""Which files are private, and which are excluded."""

import os
from pathlib import Path, PurePosixPath, PureWindowsPath

import pytest

from onword.files import history, places
from onword.files.exclusions import Exclusions, from_the_root
from onword.files.walking import Walk
from onword.sources.workspace_files import Scope
from support import git, repository


def seen(root, *names):
    """Those of the files that a walk finds. An open file must be judged the same way."""
    for name in names:
        (root / name).parent.mkdir(parents=True, exist_ok=True)
        (root / name).write_text("Words.")
    found = {file.path for file in Walk(Exclusions()).prose_files(root)}
    assert places.private_among([root / name for name in names], [root]) == {root / name for name in names} - found
    return [name for name in names if root / name in found]


@pytest.mark.parametrize("is_repository", [True, False])
@pytest.mark.parametrize(
    ("rules", "public"),
    [
        ({".": "*\n!*/\n!*.md\n"}, ["a.md", "top/b.md", "top/sub/c.md", ":odd [name].md"]),
        ({".": "top/\n", "top": "!sub/\n"}, ["a.md", "d.txt", ":odd [name].md"]),
        ({".": "top/*\n!top/b.md\n:odd*\r\n"}, ["a.md", "top/b.md", "d.txt"]),
    ],
)
def test_nested_and_negated_rules(tmp_path, is_repository, rules, public):
    if is_repository:
        repository(tmp_path)
    for folder, text in rules.items():
        (tmp_path / folder).mkdir(exist_ok=True)
        (tmp_path / folder / ".gitignore").write_bytes(text.encode())
    assert seen(tmp_path, "a.md", "top/b.md", "top/sub/c.md", "d.txt", ":odd [name].md") == public


def test_the_users_own_rules_and_ignorecase(tmp_path, monkeypatch):
    (tmp_path / "config/git").mkdir(parents=True)
    (tmp_path / "config/git/ignore").write_text("scratch.md\n")
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "config"))
    root = repository(tmp_path / "work", gitignore="diary.md\n")
    git(root, "config", "core.ignorecase", "true")
    assert seen(root, "a.md", "scratch.md", "Diary.md") == ["a.md"]


def test_a_linked_work_tree_heeds_the_shared_exclude_file(tmp_path):
    root = repository(tmp_path / "work")
    git(root, "commit", "--allow-empty", "-m", "Start")
    git(root, "worktree", "add", tmp_path / "linked")
    (root / ".git/info/exclude").write_text("diary.md\n")
    assert seen(tmp_path / "linked", "a.md", "diary.md") == ["a.md"]
    assert places.repository_of(root / ".git/worktrees/linked") == tmp_path / "linked"


def test_without_git_all_that_it_might_ignore_is_private(tmp_path, monkeypatch):
    repository(tmp_path / "work")
    monkeypatch.setenv("PATH", "")
    assert seen(tmp_path, "a.md", "work/b.md") == ["a.md"]


def test_a_git_in_the_project_is_not_run(tmp_path, monkeypatch):
    root = repository(tmp_path, gitignore="diary.md\n")
    (root / "git").write_text(f"#!/bin/sh\ntouch {root / 'ran'}\n")
    (root / "git").chmod(0o755)
    monkeypatch.chdir(root)
    monkeypatch.setenv("PATH", os.pathsep.join([".", "", os.environ["PATH"]]))
    assert seen(root, "a.md", "diary.md") == ["a.md"]
    assert not (root / "ran").exists()


def test_exclude_holds_in_a_submodules_staged_changes(tmp_path):
    inner, root = repository(tmp_path / "inner"), repository(tmp_path / "work")
    git(inner, "commit", "--allow-empty", "-m", "Start")
    git(root, "-c", "protocol.file.allow=always", "submodule", "add", inner, "sub")
    for name, text in (("a.md", "Aldwyth"), ("b.md", "Brannoch")):
        (root / "sub" / name).write_text(text)
    git(root / "sub", "add", ".")
    staged = "".join(
        history.staged_changes(root / ".git/modules/sub", Scope([root], Exclusions(["/sub/a.md"], [root])).allows)
    )
    assert ("Aldwyth" in staged, "Brannoch" in staged) == (False, True)


@pytest.mark.parametrize(
    ("pattern", "home", "whole"),
    [
        ("~/diary", PurePosixPath("/home/a[1]"), r"/home/a\[1\]/diary"),
        ("~/diary", PureWindowsPath("C:/Users/ann"), "/Users/ann/diary"),
        ("~\\diary", PureWindowsPath("C:/Users/ann"), "/Users/ann/diary"),
        ("D:\\notes\\*.md", PureWindowsPath("C:/Users/ann"), "/notes/*.md"),
        ("*.private.md", PureWindowsPath("C:/Users/ann"), "*.private.md"),
    ],
)
def test_whole_paths_in_patterns(pattern, home, whole):
    assert from_the_root(pattern, home) == whole


def test_a_pattern_in_the_home_folder(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path / "a[1]"))
    assert [Path.home() / name in Exclusions(["~/diary"]) for name in ("diary/a.md", "work/diary/a.md")] == [
        True,
        False,
    ]


def test_a_pattern_holds_for_the_folder_that_a_link_points_to(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    (tmp_path / "synced/diary").mkdir(parents=True)
    (tmp_path / "diary").symlink_to(tmp_path / "synced/diary")
    assert [tmp_path / "synced" / name in Exclusions(["~/diary/*.md"]) for name in ("diary/a.md", "a.md")] == [
        True,
        False,
    ]


def test_staged_changes_hold_no_secret_and_nothing_private_or_disabled(tmp_path):
    root, table = repository(tmp_path), "| Site | Password |\n|---|---|\n" + "| mail | x |\n" * 9
    (root / "sites.md").write_text(table)
    (root / "diary.md").write_text("Aldwyth")
    git(root, "add", ".")
    git(root, "commit", "-m", "Start")
    for name, text in (
        (".gitignore", "diary.md"),
        ("sites.md", f"{table}| Corwenna | Sunshine |\n"),
        ("log.txt", "Brannoch"),
    ):
        (root / name).write_text(text)
    git(root, "rm", "--cached", "diary.md")
    git(root, "add", ".")
    staged = "".join(history.staged_changes(root / ".git", Scope(disabled_languages=["plaintext", "unknown"]).allows))
    assert [word for word in ("Aldwyth", "Brannoch", "Corwenna", "Sunshine", "mail") if word in staged] == ["Corwenna"]
