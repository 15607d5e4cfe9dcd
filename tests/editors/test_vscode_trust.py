"""Real VS Code loses no text, and holds on to its guards. The tests share a window on several folders."""

import json

import lines
import pytest
from harness import ENDING, OPENING, REPEATED, remembered, until
from vscode_driver import open_vscode

DIARY = "diary [2024]"  # brackets mean something in a pattern
FOLDER_SETTINGS = {DIARY: ["hidden*.md", "/top.md", "!user.md"], "work": {"salary.md": True}, "later": ["late.md"]}
USER = {"onword.exclude": {"user.md": True}}


def save_workspace(home, folders=(DIARY, "work"), settings=None):
    path = home / "all.code-workspace"
    path.write_text(json.dumps({"folders": [{"path": name} for name in folders], "settings": settings or {}}))
    return path


@pytest.fixture(scope="module")
def shared(tmp_path_factory):
    home = tmp_path_factory.mktemp("home")
    for name, exclude in FOLDER_SETTINGS.items():
        for folder in (".vscode", "sub"):
            (home / name / folder).mkdir(parents=True)
        (home / name / ".vscode/settings.json").write_text(json.dumps({"onword.exclude": exclude}))
    (home / "work/first.txt").write_text("")
    with open_vscode(home, save_workspace(home), home / "work/first.txt", USER) as editor:
        yield editor


@pytest.fixture
def code(shared):
    shared.wait_until_ready()
    yield shared
    shared.tidy_up()


def open_list_between(code, name, before, after):
    code.edit(f"work/{name}.md", after)
    code.press("Control+Home")
    return code.open_list(before)


@pytest.mark.parametrize(("before", "after", "line"), lines.KNOWN)
def test_letters_after_the_cursor_are_replaced_only_if_they_belong_to_the_word(code, before, after, line):
    open_list_between(code, f"known{len(line)}", before, after)
    code.press("Tab")
    until(code.line, line)


def test_the_ghost_keeps_the_marks_after_the_cursor(code):
    code.edit("work/bold.md", "It is **very im**")
    code.press("ArrowLeft", "ArrowLeft")
    code.type("p")
    code.wait_for_ghost("It is **very imp**", "ortant")
    code.press("Tab")
    until(code.line, "It is **very important**")


def test_what_was_on_the_line_is_still_there(code):
    for index, (before, after) in enumerate(lines.generated(5, "code")):
        words = open_list_between(code, f"generated{index}", before, after)
        code.press(*["ArrowDown"] * (index % 2), "Tab")
        until(code.line, lines.with_word(before, words[index % 2] + " ", after))


@pytest.mark.parametrize("name", [f"{DIARY}/hidden.md", f"{DIARY}/sub/hidden-too.md", f"{DIARY}/top.md"])
def test_a_folders_exclusions_hold_in_it(code, name):
    code.assert_silent(name)


@pytest.mark.parametrize("name", ["work/hidden.md", f"{DIARY}/sub/top.md"])
def test_a_folders_exclusions_hold_nowhere_else(code, name):
    code.edit(name, REPEATED)
    code.type(OPENING)
    code.wait_for_ghost(OPENING, ENDING)


@pytest.mark.parametrize("name", ["work/salary.md", f"{DIARY}/user.md"])
def test_an_object_in_place_of_a_list_still_excludes(code, name):
    code.assert_silent(name)


def test_a_folder_that_is_added_brings_its_exclusions(code):
    save_workspace(code.home, FOLDER_SETTINGS)
    code.page.locator(".explorer-folders-view").get_by_text("later", exact=True).wait_for()
    code.assert_silent("later/late.md")


def test_what_is_typed_in_an_untitled_file_is_remembered_when_it_is_saved(code):
    code.command("File: New Untitled Text File")
    code.wait_for_editor("untitled:")
    code.type("We met Zorblatt today.\n")
    assert "Zorblatt" not in remembered(code.home)
    code.save_as(code.folder / "work/saved.md")
    until(lambda: "met Zorblatt" in remembered(code.home))


def test_a_workspaces_bad_value_for_memory_turns_it_off(code):
    for memory, name in [("false", "Quibbleton"), (True, "Snorkelby")]:
        # The status bar going off and on again shows that the settings have been read.
        save_workspace(code.home, settings={"onword.memory": memory, "onword.enabled": "no"})
        until(code.status, "Onword: off")
        save_workspace(code.home, settings={"onword.memory": memory})
        code.wait_until_ready()
        code.edit(file := f"work/{name}.md")
        code.type(f"We met {name} today.\n")
        code.press("Control+s")
        until(lambda file=file: (code.folder / file).read_text())
    until(lambda: "Snorkelby" in remembered(code.home))
    assert "Quibbleton" not in remembered(code.home)
