"""Real VS Code and the packed extension against the real server.

The tests share one window, on a folder that starts untrusted and whose settings ask for more than they may.
"""

import itertools
import json
from pathlib import Path

import pytest
from harness import (
    COMMENTS,
    ENDING,
    LOG_ENDING,
    LOG_OPENING,
    OPENING,
    PROGRAM,
    REPEATED,
    is_alive,
    make_repository,
    remembered,
    run,
    servers_under,
    until,
)
from vscode_driver import open_vscode

USER = {"onword.exclude": ["private*.md"]}
NUMBERS = itertools.count()


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    folder = home / "project"
    make_repository(home, folder)
    (folder / "program").write_text(f"#!/bin/sh\ntouch {home / 'ran'}\n")
    (folder / "program").chmod(0o755)
    (folder / ".vscode").mkdir()
    overreach = {
        "onword.path": str(folder / "program"),
        "onword.model": str(folder),
        "onword.onword": {"model": str(folder)},
        "onword.memory": True,
        "onword.exclude": ["!private*.md", 5, "drafts.md"],
    }
    (folder / ".vscode/settings.json").write_text(json.dumps(overreach))
    with open_vscode(home, folder, folder / "staged.txt", USER) as editor:
        yield editor


@pytest.fixture
def code(shared):
    shared.wait_until_ready()
    yield shared
    shared.tidy_up()


@pytest.fixture
def settings(code):
    """Changes the user's settings. The status bar going off and on again shows that they have been read."""

    def change(values):
        code.save_settings(USER | values | {"onword.enabled": False})
        until(code.status, "Onword: off")
        code.save_settings(USER | values)
        code.wait_until_ready()

    yield change
    change({})


def new_name(suffix=".md"):
    return f"note{next(NUMBERS)}{suffix}"


def see_ghost(code, suffix=".md"):
    code.edit(new_name(suffix), REPEATED + OPENING[:-1])
    code.wait_until_ready()  # only now: just after a restart, the status bar may still show the old server
    code.type(OPENING[-1])
    code.wait_for_ghost(OPENING, ENDING)


def test_an_untrusted_workspace_chooses_neither_program_nor_model(code):
    code.page.locator(".statusbar").get_by_text("Restricted Mode").wait_for()
    code.command("Onword: Show Status")
    (message,) = until(code.messages)
    assert "Model: /" in message and str(code.folder) not in message
    assert not (code.home / "ran").exists()


@pytest.mark.parametrize("suffix", [".md", ".txt"])
def test_tab_takes_the_ghost_and_no_list_opens_unasked(code, suffix):
    see_ghost(code, suffix)
    assert code.words() == []
    code.press("Tab")
    code.wait_for_line(OPENING + ENDING)


def test_the_installed_program_gives_ghost_text_with_the_lstm(code):
    see_ghost(code)
    (server,) = servers_under(code.pid)
    assert PROGRAM.resolve() in [Path(argument).resolve() for argument in server.cmdline()]
    assert code.status() in ("Onword: CPU", "Onword: CUDA")  # without the LSTM it is "n-gram only"


def test_a_word_at_a_time(code):
    see_ghost(code)
    code.press("Control+ArrowRight")
    code.wait_for_ghost(OPENING + "eper", " counts")


def test_escape_dismisses_and_then_tab_indents(code):
    see_ghost(code)
    code.press("Escape")
    until(code.ghost, "")
    code.press("Tab")
    code.wait_for_line(OPENING + " ")
    assert code.line().rstrip() == OPENING


def test_enter_leaves_the_ghost(code):
    see_ghost(code)
    code.press("Enter")
    until(lambda: code.lines()[-2:], [OPENING, ""])


@pytest.mark.parametrize("keys", ["ep", "qz"])
def test_fast_typing_and_tab(code, keys):
    see_ghost(code)
    code.type(keys)
    code.press("Tab")
    code.type("$")
    until(lambda: code.line().endswith("$"))
    line = code.line().removesuffix("$").rstrip()
    assert line == OPENING + keys or (keys == "ep" and line.startswith(OPENING + ENDING))


def test_positions_after_an_emoji(code):
    code.edit(new_name(), REPEATED + "😀😀 ")
    code.type(OPENING)
    code.wait_for_ghost(f"😀😀 {OPENING}", ENDING)
    code.press("Tab")
    code.wait_for_line(f"😀😀 {OPENING}{ENDING}")


def test_the_list_keeps_the_servers_order_and_tab_takes_from_it(code):
    code.edit(new_name())
    words = code.open_list()
    assert words[0] == "know" and words != sorted(words)
    code.press("ArrowDown", "Tab")
    until(code.line, f"Please let me {words[1]}")


def test_enter_makes_a_new_line_with_the_list_open(code):
    code.edit(new_name())
    code.open_list()
    code.press("Enter")
    until(code.lines, ["Please let me kn", ""])


def test_the_ghost_goes_on_from_the_chosen_word(code):
    code.edit(new_name(), REPEATED)
    assert code.open_list(OPENING)[0] == "keeper"
    code.wait_for_ghost(OPENING, ENDING)


def test_a_list_that_opens_on_space_takes_neither_enter_nor_tab(code, settings):
    settings({"onword.listOnSpace": True})
    code.edit(new_name(), REPEATED)
    code.type(f"{OPENING}eper ")
    until(code.words)
    code.press("Enter")
    until(lambda: code.lines()[-2:], [f"{OPENING}eper ", ""])
    code.type(f"\n{OPENING}eper ")
    until(code.words)
    code.wait_for_ghost(f"{OPENING}eper ", "counts")
    code.press("Tab")
    code.wait_for_line(f"{OPENING}eper counts")


def test_comments_have_ghosts_and_code_keeps_its_completion(code):
    code.edit(new_name(".py"), f"lighthouse_count = 1\n{COMMENTS}")
    code.type(f"# {OPENING}")
    code.wait_for_ghost(f"# {OPENING}", ENDING)
    code.press("Tab")
    code.wait_for_line(f"# {OPENING}{ENDING}")
    code.type("\nlighthouse_c")
    until(lambda: code.words()[:1], ["lighthouse_count"])
    code.press("Enter")
    until(code.line, "lighthouse_count")


def test_an_untitled_file(code):
    code.command("File: New Untitled Text File")
    code.wait_for_editor("untitled:")
    code.type("Please let me kn")
    code.wait_for_ghost("Please let me kn", "ow")
    code.press("Tab")
    code.wait_for_line("Please let me know")


def test_a_notebooks_markdown_cell_suggests_and_teaches_memory(code):
    path = code.folder / "book.ipynb"
    path.write_text(json.dumps({"cells": [], "metadata": {}, "nbformat": 4, "nbformat_minor": 4}))
    code.show(path)
    code.page.locator(".notebook-toolbar-left").get_by_text("Markdown").click()
    code.wait_for_editor("vscode-notebook-cell:")
    code.type("We met Zorblatt today.\n" * 4 + "\nPlease let me kn")
    code.wait_for_ghost("Please let me kn", "ow")
    code.press("Tab")
    code.wait_for_line("Please let me know")
    code.press("Control+s")
    until(lambda: "Zorblatt" in remembered(code.home))


def test_a_workspace_cannot_turn_memory_on(code, settings):
    for memory, name in [(False, "Quibbleton"), (True, "Snorkelby")]:
        settings({"onword.memory": memory})
        code.edit(file := new_name())
        code.type(f"We met {name} today.\n" * 4)
        code.press("Control+s")
        until(lambda file=file, name=name: (code.folder / file).read_text().count(name), 4)
    until(lambda: "Snorkelby" in remembered(code.home))
    assert "Quibbleton" not in remembered(code.home)


@pytest.mark.parametrize("name", ["private.md", "drafts.md"])
def test_a_workspace_adds_exclusions_but_removes_none(code, name):
    code.assert_silent(name)


@pytest.mark.parametrize(
    ("command", "status"),
    [("Turn On or Off", "Onword: off"), ("Turn On or Off for This Language", "Onword: off for markdown")],
)
def test_toggling(code, command, status):
    code.edit(new_name())
    code.command(f"Onword: {command}")
    until(code.status, status)
    code.assert_silent(new_name())
    code.page.locator(".statusbar").get_by_text(status).click()
    code.wait_until_ready()
    see_ghost(code)


def test_forgetting_the_word_on_offer(code):
    see_ghost(code)
    code.command("Onword: Never Suggest This Word")
    assert code.answer() == "keeper"
    code.page.locator(".statusbar").get_by_text("never suggest").wait_for()
    words = code.open_list("")
    code.command("Onword: Suggest a Word Again")
    code.answer("keeper")
    assert "keeper" not in words
    code.page.locator(".statusbar").get_by_text("may suggest").wait_for()
    see_ghost(code)


def test_restart_leaves_one_new_server(code):
    (old,) = servers_under(code.pid)
    code.command("Onword: Restart")
    until(lambda: not is_alive(old))
    see_ghost(code)
    assert len(servers_under(code.pid)) == 1


def test_a_missing_program_gives_one_message(code):
    code.save_settings({"onword.path": "no-such-onword"}, "Remote")
    until(code.status, "Onword: not running")
    messages = until(code.messages)
    code.save_settings({}, "Remote")
    assert len(messages) == 1 and "pipx install ." in messages[0]


def test_the_commit_box_once_the_folder_is_trusted(code):
    (old,) = servers_under(code.pid)
    code.command("Workspaces: Manage Workspace Trust")
    code.page.get_by_role("button", name="Trust", exact=True).click()
    until(lambda: not is_alive(old))
    code.page.locator(".monaco-modal-editor-block .action-label.codicon-close:visible").first.click()
    code.wait_until_ready()
    assert not (code.home / "ran").exists()
    code.press("Control+Shift+g")
    code.page.locator(".scm-editor .view-lines").click()
    code.wait_for_editor("vscode-scm:")
    code.type(LOG_OPENING)
    code.wait_for_ghost(LOG_OPENING, LOG_ENDING)
    code.press("Control+ArrowRight")
    until(code.line, LOG_OPENING + LOG_ENDING)
    code.press("Enter", "Enter")
    code.open_list("Thank you very mu")
    code.press("Enter")
    until(lambda: code.lines()[-2:], ["Thank you very mu", ""])
    code.type("Please let me kn")
    code.wait_for_ghost("Please let me kn", "ow")
    code.press("Tab")
    code.wait_for_line("Please let me know")
    code.press("Control+Enter")
    until(lambda: "Please let me know" in run(code.home, "git", "-C", code.folder, "log", "-1"))
