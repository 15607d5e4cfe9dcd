"""Real Neovim against the real server."""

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
from neovim_driver import SETUP


@pytest.fixture
def ghost(nvim, tmp_path):
    """The ghost text that shows after the opening of a repeated phrase: several words."""
    nvim.edit(tmp_path / "note.md", REPEATED + OPENING[:-1])
    nvim.type(OPENING[-1])
    return nvim.ghost_from(ENDING)


@pytest.fixture
def words(nvim, tmp_path):
    nvim.edit(tmp_path / "note.md")
    nvim.type("Please let me kn<C-Space>")
    return until(nvim.words)


def test_tab_takes_the_ghost_and_nothing_comes_unasked(nvim, ghost):
    assert nvim.line() == OPENING
    nvim.type("<Tab>")
    assert nvim.line() == OPENING + ghost


def test_the_installed_program_gives_ghost_text_with_the_lstm(nvim, ghost):
    (server,) = servers_under(nvim.pid)
    assert str(PROGRAM) in server.cmdline()
    assert nvim.status()["lstm"] is True


def test_a_word_at_a_time(nvim, ghost):
    nvim.type("<C-Right>")
    assert nvim.line() == OPENING + "eper"
    nvim.type("<M-Right>")
    assert nvim.line() == OPENING + "eper counts"


@pytest.mark.parametrize("key", ["<Esc>", "<C-c>", "<C-e>"])
def test_dismissing(nvim, ghost, key):
    nvim.type(key)
    nvim.settle()
    assert (nvim.ghost(), nvim.line()) == ("", OPENING)
    nvim.type("<Tab>" if key == "<C-e>" else "a<Tab>")
    assert nvim.line().rstrip() == OPENING != nvim.line()


def test_enter_leaves_the_ghost(nvim, ghost):
    nvim.type("<CR>")
    assert nvim.lines()[-2:] == [OPENING, ""]


def test_fast_typing_along_the_ghost(nvim, ghost):
    nvim.type("ep<Tab>")
    assert nvim.line() == OPENING + ghost


@pytest.mark.parametrize(("keys", "line"), [("th", OPENING + "th"), ("<BS><BS>x", OPENING[:-2] + "x")])
def test_fast_typing_away_from_the_ghost(nvim, ghost, keys, line):
    nvim.type(keys + "<Tab>")
    assert nvim.line().rstrip() == line != nvim.line()


def test_the_ghost_goes_when_the_server_has_none(nvim, ghost):
    nvim.type(" `x")
    nvim.settle()
    assert nvim.ghost() == ""


def test_the_ghost_covers_no_text_and_counts_bytes(nvim, tmp_path):
    nvim.edit(tmp_path / "note.md", REPEATED)
    nvim.type(f"😀 Café. {OPENING} (soon)" + "<Left>" * 7)
    ghost = nvim.ghost_from(ENDING)
    (mark,) = nvim.api.api.buf_get_extmarks(0, nvim.api.api.create_namespace("onword"), 0, -1, {"details": True})
    assert mark[3]["virt_text_pos"] == "inline"
    nvim.type("<Tab>")
    assert nvim.line() == f"😀 Café. {OPENING}{ghost} (soon)"


def test_taken_text_wraps_like_typed_text(nvim, ghost):
    nvim.api.command("setlocal textwidth=28")
    nvim.type("<Tab>")
    assert max(map(len, nvim.lines()[REPEATED.count("\n") :])) <= 28
    assert " ".join(nvim.lines()[REPEATED.count("\n") :]) == OPENING + ghost


def test_one_undo_takes_back_the_typing_and_the_ghost(nvim, ghost):
    nvim.type("<Tab><Esc>u")
    assert nvim.line() == OPENING[:-1]


@pytest.mark.parametrize("scope", ["", "<buffer>"])
def test_the_users_own_tab_mapping_works_without_a_ghost(nvim, tmp_path, scope):
    nvim.edit(tmp_path / "code.py", COMMENTS)
    nvim.api.command(f"inoremap {scope} <expr> <Tab> 'mine'")
    nvim.type(f"# {OPENING}")
    ghost = nvim.ghost_from(ENDING)
    nvim.type("<Tab><CR>x = <Tab>")
    nvim.settle()
    assert nvim.lines()[-2:] == [f"# {OPENING}{ghost}", "x = mine"]
    assert nvim.api.call("maparg", "<Tab>", "i") == "'mine'"
    nvim.api.command(f"iunmap {scope} <Tab>")


def test_code_completion_is_left_alone(nvim, tmp_path):
    nvim.edit(tmp_path / "style.css", "/* Please let me know. */")
    nvim.type("Please let me kn<C-Space>")
    nvim.settle()
    assert (nvim.ghost(), nvim.words()) == ("", [])
    assert nvim.api.eval("[&omnifunc, &l:completeopt]") == ["csscomplete#CompleteCSS", ""]
    assert nvim.api.api.buf_get_keymap(0, "i") == []


def test_taking_the_ghost_closes_another_menu(nvim, ghost):
    nvim.api.command("setlocal completeopt=menuone,noselect")
    nvim.type("<C-n>")
    until(nvim.words)
    nvim.ghost_from(ENDING)
    nvim.type("<Tab>")
    assert (nvim.words(), nvim.line()) == ([], OPENING + ghost)


def test_the_list_is_in_the_servers_order_and_inserts_nothing(nvim, tmp_path):
    nvim.edit(tmp_path / "note.md")
    nvim.api.command("setlocal completeopt=menu,fuzzy")
    nvim.type("Please let me k<C-Space>")
    shown = until(nvim.words)
    answer = nvim.request("textDocument/completion", nvim.lua("return vim.lsp.util.make_position_params(0, 'utf-8')"))
    assert shown == [item["label"] for item in answer["items"]] != sorted(shown)
    assert nvim.line() == "Please let me k"
    nvim.type("<C-e>")
    assert nvim.api.eval("&completeopt") == "menu,fuzzy"


def test_the_list_takes_over_from_the_ghost(nvim, ghost):
    nvim.type("<C-Space>")
    until(nvim.words)
    nvim.settle()
    assert nvim.ghost() == ""
    nvim.type("<Tab>")
    assert nvim.line() == OPENING + ENDING


def test_the_list_follows_the_letters(nvim, words):
    nvim.type("i")
    until(lambda: nvim.words() not in ([], words))
    assert nvim.line() == "Please let me kni"


@pytest.mark.parametrize(("keys", "index"), [("", 0), ("o", 0), ("<C-n><C-n>", 1), ("<Down><Down>", 1)])
def test_tab_takes_a_word_from_the_list(nvim, words, keys, index):
    assert words[0] == "know"
    nvim.type(keys + "<Tab>!")
    assert (nvim.line(), nvim.words()) == (f"Please let me {words[index]}!", [])


def test_a_list_that_is_out_of_date_replaces_nothing(nvim, words):
    nvim.type("qzx<Tab>")
    assert nvim.line().rstrip() == "Please let me knqzx"


@pytest.mark.parametrize(("keys", "word"), [("", "kn"), ("o", "kno"), ("<Down>", "kn"), ("<C-n>", "know")])
def test_enter_makes_a_new_line_with_the_list_open(nvim, words, keys, word):
    nvim.type(keys + "<CR>")
    assert nvim.lines() == [f"Please let me {word}", ""]


def test_a_word_from_the_list_replaces_the_whole_word(nvim, tmp_path):
    nvim.edit(tmp_path / "note.md")
    nvim.type("Please let me knw soon" + "<Left>" * 6 + "<C-Space>")
    first = until(nvim.words)[0]
    nvim.type("<Tab>")
    assert nvim.line() == f"Please let me {first} soon"


def test_unnamed_buffers_do_not_overwrite_each_other(nvim):
    nvim.api.current.buffer[:] = REPEATED.split("\n")
    nvim.type(f"Gi{OPENING}")
    nvim.ghost_from(ENDING)
    nvim.command("new")
    nvim.type("iPlease let me kn")
    nvim.ghost_from("ow")
    nvim.command("wincmd p")
    nvim.type("A")
    ghost = nvim.ghost_from(ENDING)
    nvim.type("<Tab>")
    assert nvim.line() == OPENING + ghost


def test_an_unnamed_buffer_goes_on_once_it_is_saved(nvim, tmp_path):
    nvim.command("set filetype=markdown")
    nvim.type("iPlease let me kn")
    nvim.ghost_from("ow")
    nvim.command(f"write {tmp_path / 'saved.md'}")
    nvim.type("A")
    nvim.ghost_from("ow")
    assert nvim.lua("return #vim.lsp.get_clients({ bufnr = 0 })") == 1


def test_a_new_filetype_is_followed(nvim, ghost):
    nvim.command("set filetype=python")
    nvim.type("A")
    nvim.settle()
    assert nvim.ghost() == ""
    nvim.command("set filetype=text")
    nvim.type("A")
    nvim.ghost_from(ENDING)


@pytest.mark.parametrize("name", ["empty.tex", "note.txt", "note.rst", "letter.eml"])
def test_neovims_own_language_ids(nvim, tmp_path, name):
    nvim.edit(tmp_path / name, "Subject: Hello\n\n" if name.endswith("eml") else "")
    nvim.type("Please let me kn")
    assert nvim.ghost_from("ow")


@pytest.mark.parametrize(("command", "status"), [("toggle", ", off"), ("toggle-language", ", off for markdown")])
def test_toggling(nvim, ghost, command, status):
    nvim.command(f"Onword {command}")
    nvim.command("Onword status")
    nvim.type("A")
    nvim.settle()
    found = nvim.ghost(), nvim.messages()[-1]
    nvim.command(f"Onword {command}")
    assert found[0] == "" and "LSTM on " in found[1] and found[1].endswith(status)
    nvim.type("A")
    nvim.ghost_from(ENDING)


def test_forgetting_the_word_at_the_cursor(nvim, ghost):
    nvim.command("call search('keeper', 'b') | Onword forget")
    until(lambda: nvim.messages()[-1:], ['Onword will never suggest "keeper".'])
    nvim.type("GA")
    nvim.settle()
    forgotten = nvim.ghost()
    nvim.command("Onword allow keeper")
    assert not forgotten.startswith("eper")
    nvim.type("A")
    nvim.ghost_from(ENDING)


def test_restart_leaves_one_new_server(nvim, ghost):
    (old,) = servers_under(nvim.pid)
    nvim.command("Onword restart")
    nvim.type("A")
    nvim.ghost_from(ENDING)
    until(lambda: not is_alive(old))
    assert len(servers_under(nvim.pid)) == 1


def test_health_and_help(nvim, ghost):
    nvim.command("checkhealth onword")
    until(lambda: "LSTM on " in "\n".join(nvim.lines()))
    nvim.command("help onword")
    assert nvim.api.current.buffer.name.endswith("doc/onword.txt")


def test_saving_teaches_the_memory_of_that_place(start, tmp_path):
    nvim = start()
    nvim.edit(tmp_path / "note.md")
    for key in "We met Zorblatt today.\r" * 4:  # all at once would count as a paste
        nvim.type(key)
    nvim.command("write | bwipeout")
    until(lambda: "met Zorblatt" in remembered(tmp_path))
    (tmp_path / "note.md").unlink()
    nvim = start()
    nvim.edit(tmp_path / "other.md")
    nvim.type("We met Zorb")
    assert nvim.ghost_from("latt")


def test_saving_and_quitting_teaches_the_last_word_too(start, tmp_path):
    nvim = start()
    nvim.edit(tmp_path / "note.md")
    for key in "Love from Zorblatt":
        nvim.type(key)
        nvim.settle()
    nvim.api.input("<Esc>:wq<CR>")
    until(lambda: "from Zorblatt" in remembered(tmp_path))


def test_git_commit_learns_from_the_log(start, tmp_path):
    repository = tmp_path / "project"
    make_repository(tmp_path, repository)
    draft = tmp_path / "draft"
    run(tmp_path, "git", "-C", repository, "-c", f"core.editor=tee <$1 {draft}; echo Draft >", "commit")
    (message := repository / ".git/COMMIT_EDITMSG").write_text(draft.read_text())
    nvim = start(SETUP, str(message))
    nvim.type(f"i{LOG_OPENING}")
    ghost = nvim.ghost_from(LOG_ENDING)
    nvim.type("<Tab>")
    assert nvim.lines()[0] == LOG_OPENING + ghost


def test_options(start, tmp_path):
    settings = '{ listSize = 3, listOnSpace = true, languages = { fountain = "text" } }'
    nvim = start(f'require("onword").setup({{ keys = {{ accept = "<C-l>" }}, settings = {settings} }})')
    nvim.lua("vim.filetype.add({ extension = { fountain = 'fountain' } })")
    nvim.edit(tmp_path / "scene.fountain")
    nvim.type("Please let me ")
    words = until(nvim.words)
    assert (len(words), nvim.line()) == (3, "Please let me ")
    nvim.type("<C-l>")
    assert nvim.line() == f"Please let me {words[0]}"


def test_neovims_own_ghost_text_does_not_double_ours(start, tmp_path):
    nvim = start(f"{SETUP} vim.lsp.inline_completion.enable()")
    nvim.edit(tmp_path / "note.md")
    nvim.type("Please let me kn")
    nvim.ghost_from("ow")
    assert nvim.lua("return #vim.lsp.get_clients({ method = 'textDocument/inlineCompletion' })") == 0


def test_the_config_works_alone(start, tmp_path):
    nvim = start('vim.lsp.enable("onword") vim.lsp.inline_completion.enable()')
    nvim.edit(tmp_path / "note.md")
    nvim.type("Please let me kn")
    until(lambda: nvim.lua("return vim.lsp.inline_completion.get()"))
    until(lambda: nvim.line().startswith("Please let me know"))


def test_a_missing_program_gives_one_message(start, tmp_path):
    nvim = start(f"vim.env.PATH = '' {SETUP}", "one.md")
    nvim.command("edit two.md")
    nvim.type("iPlease let me kn<Tab><C-Space>")
    (message,) = until(nvim.messages)
    assert "pipx install ." in message
    assert nvim.line().rstrip() == "Please let me kn"
    nvim.command("checkhealth onword")
    until(lambda: "pipx install ." in "\n".join(nvim.lines()))
