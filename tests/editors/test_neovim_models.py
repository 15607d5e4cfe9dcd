"""Adding a larger model from real Neovim."""

import psutil
import pytest
from harness import ENOUGH_FOR_THE_TIP, PROGRAM, is_alive, until
from model_stand_in import FAILURE, PROGRESS, StandIn
from neovim_driver import SETUP

RECORD_ECHO = """local echo = vim.api.nvim_echo
    vim.api.nvim_echo = function(chunks, ...) vim.g.echoed = chunks[1][1] return echo(chunks, ...) end"""
TIP = "Onword predicts better with a larger model: :Onword model"


@pytest.fixture
def program(tmp_path):
    return StandIn(tmp_path, PROGRAM)


@pytest.fixture
def nvim(start, program, tmp_path):
    editor = start(f'{RECORD_ECHO} require("onword").setup({{ cmd = {{ [[{program.path}]], "serve" }} }})')
    editor.edit(tmp_path / "note.md")
    return editor


def begin_adding(nvim, command="Onword model smollm2-135m"):
    nvim.command(command)
    until(lambda: nvim.api.vars.get("echoed"), f"Onword: {PROGRESS}")


def model_setting(nvim):
    return nvim.lua('return require("onword.options").settings.model')


def test_a_chosen_model_is_added_while_the_writer_goes_on_and_then_used(nvim, program):
    nvim.lua("vim.ui.select = function(items, _, choose) choose(items[2]) end")
    begin_adding(nvim, "Onword model")
    assert program.call()["arguments"] == ["model", "add", "smollm2-360m"]
    nvim.type("iPlease let me kn")
    nvim.ghost_from("ow")
    program.end("success")
    until(lambda: nvim.messages()[-1].endswith('settings = { model = "smollm2-360m" }'))
    nvim.wait_until_ready()
    nvim.command("Onword status")
    until(lambda: nvim.messages()[-1].endswith(", with smollm2-360m"))


def test_a_failure_shows_its_message_and_changes_nothing(nvim, program):
    begin_adding(nvim)
    program.end("failure")
    until(lambda: nvim.messages()[-1], f"Onword could not add smollm2-135m. {FAILURE}")
    assert model_setting(nvim) is None


def test_cancelling_ends_the_one_download(nvim, program):
    begin_adding(nvim)
    process = psutil.Process(program.call()["pid"])
    nvim.command("Onword model smollm2-360m")
    assert "still adding smollm2-135m" in nvim.messages()[-1]
    nvim.command("Onword cancel")
    until(lambda: nvim.messages()[-1], "Onword stopped adding smollm2-135m.")
    assert not is_alive(process) and model_setting(nvim) is None


def test_quitting_ends_the_download(nvim, program):
    begin_adding(nvim)
    process = psutil.Process(program.call()["pid"])
    nvim.api.input(":qa!<CR>")
    until(lambda: not is_alive(process))


def test_only_a_models_name_is_run(nvim):
    nvim.command("Onword model --help")
    names = nvim.api.call("getcompletion", "Onword model ", "cmdline")
    assert nvim.messages() == [f":Onword model takes one of {', '.join(names)}"]


def take_suggestions(nvim, count):
    for _ in range(count):
        nvim.type("<Esc>ccPlease let me kn")
        nvim.ghost_from("ow")
        nvim.type("<Tab>")


def leave_insert_mode(nvim):
    nvim.type("<Esc>")
    nvim.settle()
    return nvim.messages()


def test_the_tip_comes_once_ever_after_use_and_only_without_a_model(start, tmp_path):
    with_model = start()
    with_model.edit(tmp_path / "note.md")
    with_model.lua('require("onword.options").settings.model = "mine"')
    take_suggestions(with_model, ENOUGH_FOR_THE_TIP)
    assert leave_insert_mode(with_model) == []
    for expected in [TIP], []:
        nvim = start(SETUP)
        nvim.edit(tmp_path / "note.md")
        take_suggestions(nvim, ENOUGH_FOR_THE_TIP)
        assert nvim.messages() == []
        assert leave_insert_mode(nvim) == expected
