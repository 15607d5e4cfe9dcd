"""Adding a larger model from real VS Code. The tests share a window, and the last one leaves a model set."""

import json

import psutil
import pytest
from harness import ENOUGH_FOR_THE_TIP, PROGRAM, is_alive, until
from model_stand_in import FAILURE, PROGRESS, StandIn
from vscode_driver import open_vscode


@pytest.fixture(scope="module")
def program(tmp_path_factory):
    return StandIn(tmp_path_factory.mktemp("home"), PROGRAM)


@pytest.fixture(scope="module")
def shared(program):
    home = program.path.parent
    for folder in ("project", "data/Machine"):
        (home / folder).mkdir(parents=True)
    (home / "project/first.txt").write_text("")
    (home / "data/Machine/settings.json").write_text(json.dumps({"onword.path": str(program.path)}))
    with open_vscode(home, home / "project", home / "project/first.txt", {}) as editor:
        yield editor


@pytest.fixture
def code(shared):
    shared.wait_until_ready()
    yield shared
    shared.tidy_up()


def model_setting(code):
    """In a remote window, the user's settings for the machine lie in a file of their own."""
    return json.loads((code.home / "data/Machine/settings.json").read_text()).get("onword.model")


def begin_adding(code, name="smollm2-135m"):
    code.command("Onword: Add a Larger Model")
    code.page.locator(".quick-input-list .label-name", has_text=name).click()
    until(lambda: f"Adding {name}: {PROGRESS}" in code.messages())


def take_suggestions(code, count):
    for _ in range(count):
        code.press("Control+a", "Delete")
        until(code.ghost, "")
        code.page.keyboard.insert_text("Please let me k")
        code.type("n")
        code.wait_for_ghost("Please let me kn", "ow")
        code.press("Tab")
        code.wait_for_line("Please let me know")


def test_the_tip_comes_once_after_use_and_takes_no_focus(code):
    code.edit("tip.md")
    take_suggestions(code, ENOUGH_FOR_THE_TIP - 1)
    assert code.messages() == []
    code.type("\n\n")
    code.open_list()
    code.press("Tab")
    (message,) = until(code.messages)
    assert "larger model" in message
    code.type("!")
    until(code.line, "Please let me know!")
    code.command("Notifications: Clear All Notifications")
    code.edit("more.md")
    take_suggestions(code, 3)
    assert code.messages() == []


def test_a_failure_shows_its_message_as_text_and_changes_nothing(code, program):
    begin_adding(code)
    program.end("failure")
    until(code.messages, [f"Could not add smollm2-135m. {FAILURE.replace('](', '] (')}"])
    assert model_setting(code) is None


def test_cancelling_ends_the_download(code, program):
    begin_adding(code)
    process = psutil.Process(program.call()["pid"])
    code.page.locator(".notifications-toasts").get_by_role("button", name="Cancel").click()
    until(lambda: not is_alive(process))
    until(code.messages, [])
    assert model_setting(code) is None


def test_a_chosen_model_is_added_while_the_writer_goes_on_and_then_used(code, program):
    begin_adding(code, "smollm2-360m")
    assert program.call()["arguments"] == ["model", "add", "smollm2-360m"]
    code.edit("note.md")
    take_suggestions(code, 1)
    program.end("success")
    until(lambda: code.status().endswith(", smollm2-360m"))
    assert model_setting(code) == "smollm2-360m"
