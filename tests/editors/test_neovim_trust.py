"""Real Neovim loses no text, keeps words in their place, and holds on to its guards."""

import lines
import pytest
from harness import ENDING, OPENING, REPEATED, is_alive, remembered, run, servers_under, until

from onword.text.buffer import Buffer

# Passes what the plugin sends to the real server, and keeps a copy.
RECORD_CHANGES = """
    local client = require("onword.server").client()
    local notify = client.notify
    _G.sent = {}
    function client.notify(self, method, params)
      vim.list_extend(sent, params.contentChanges or {})
      return notify(self, method, params)
    end"""


def open_list_between(nvim, before, after):
    nvim.command("call setline(1, '')")
    nvim.type(f"i{before}{after}{'<Left>' * len(after)}<C-Space>")
    return until(nvim.words)


@pytest.mark.parametrize(("before", "after", "line"), lines.KNOWN)
def test_letters_after_the_cursor_are_replaced_only_if_they_belong_to_the_word(nvim, tmp_path, before, after, line):
    nvim.edit(tmp_path / "note.md")
    open_list_between(nvim, before, after)
    nvim.type("<Tab>")
    assert nvim.line() == line


def test_the_ghost_keeps_the_marks_after_the_cursor(nvim, tmp_path):
    nvim.edit(tmp_path / "note.md")
    nvim.type("It is **very imp**<Left><Left>")
    nvim.ghost_from("ortant")
    nvim.type("<Tab>")
    assert nvim.line() == "It is **very important**"


def test_each_word_of_the_list_has_its_own_range(nvim, tmp_path):
    nvim.edit(tmp_path / "note.md")
    words = open_list_between(nvim, "For more infor", "maton")
    other = next(index for index, word in enumerate(words) if word.endswith(" "))
    nvim.type("<C-n>" * (other + 1) + "<C-y>")
    assert (words[0], nvim.line()) == ("information", f"For more {words[other]}maton")


@pytest.mark.parametrize(
    ("keys", "text"),
    [
        ("<C-n><C-y>", "information"),
        ("<C-n>,", "information,"),
        ("<C-n><Esc>", "information"),
        ("<C-n><CR>", "information\n"),
        ("<C-n><C-e>", "informaton"),
        ("<C-n><C-p><Esc>", "informaton"),
        ("<Down><Esc>", "informaton"),
        ("<Esc>", "informaton"),
    ],
)
def test_the_rest_of_a_word_goes_only_when_the_word_is_taken(nvim, tmp_path, keys, text):
    nvim.edit(tmp_path / "note.md")
    open_list_between(nvim, "For more infor", "maton")
    nvim.type(keys)
    assert "\n".join(nvim.lines()) == f"For more {text}"


@pytest.mark.parametrize(
    ("keys", "index", "typed"),
    [("<Tab>", 0, ""), ("<C-n><C-n><C-y>", 1, ""), ("<C-n>x", 0, "x"), ("<C-n><Esc>", 0, ""), ("<Esc>", None, "")],
)
def test_what_was_on_the_line_is_still_there(nvim, tmp_path, keys, index, typed):
    nvim.edit(tmp_path / "note.md")
    for before, after in lines.generated(6, keys):
        words = open_list_between(nvim, before, after)
        nvim.type(keys)
        if index is None:
            assert nvim.line() == before + after
        else:
            assert words[index].endswith(" ")
            assert nvim.line() == lines.with_word(before, words[index] + typed, after)


@pytest.mark.parametrize("save", ["write new.md", "saveas new.txt", "file new.md | filetype detect | w", "wq new.md"])
def test_what_is_typed_in_an_unnamed_buffer_is_remembered_when_it_is_saved(start, tmp_path, save):
    nvim = start()
    nvim.api.current.buffer[:] = ["A line that was put here by Quibbleton.", ""]
    nvim.type("Gi")
    nvim.type_quickly("We met Zorblatt today.\r")  # while the server starts
    nvim.wait_until_ready()
    nvim.type_quickly("We met Snorkelby today.\r")
    nvim.settle()
    assert "Zorblatt" not in remembered(tmp_path)
    nvim.api.input(f"<Esc>:{save}<CR>")
    until(lambda: "met Snorkelby" in remembered(tmp_path))
    assert "met Zorblatt" in remembered(tmp_path) and "Quibbleton" not in remembered(tmp_path)


def test_the_servers_copy_of_an_unnamed_buffer_follows_every_edit(nvim):
    nvim.type("i")
    nvim.wait_until_ready()
    nvim.lua(RECORD_CHANGES)
    copy = Buffer("\n", "utf-8")
    edits = ["ié è😀<CR>two<CR>three", "gg0rè", "ggJ", "yyp", ":1m$<CR>", ":%s/e/\\r/g<CR>", "u", "ggdG", "u", "<C-r>"]
    for keys in [*edits, "ione<CR><CR><BS>", "ggOtop", "Gdd", "<C-v>Ià", ":g/o/d<CR>", "iagain"]:
        nvim.type(f"<Esc>{keys}<Esc>")
        for change in nvim.lua("local all = sent; sent = {}; return all"):
            start, end = (copy.offset(at["line"], at["character"]) for at in map(change["range"].get, ("start", "end")))
            copy.replace(start, end, change["text"])
        assert copy.text == "\n".join(nvim.lines()) + "\n", keys


def test_one_server_offers_each_repositorys_words_only_there(start, tmp_path):
    names = {"diary": "Zorblatt", "work": "Zorquith"}
    nvim = start()
    for place, name in names.items():
        run(tmp_path, "git", "init", tmp_path / place)
        (tmp_path / place / "unopened.md").write_text(f"We met {name}son today.\n\n" * 8)
        nvim.edit(tmp_path / place / "open.md", f"We met {name} today.\n\n" * 8)
        nvim.command("set hidden")

    def offered():
        return {word for word in open_list_between(nvim, "We met Zor", "") if word.startswith(("Zorb", "Zorq"))}

    for place, name in names.items():
        nvim.edit(tmp_path / place / "new.md")
        until(offered, {name, f"{name}son"})
    assert len(servers_under(nvim.pid)) == 1


@pytest.mark.parametrize(
    "settings",
    [
        '{ exclude = { ["private.md"] = true }, memory = "false" }',
        '{ exclude = { "private.md", also = "other.md" }, memory = 0, languages = "text", listSize = print }',
        '{ onword = { exclude = "private.md", memory = false, disabledLanguages = "lua" } }',
    ],
)
def test_a_bad_value_drops_no_guard(start, tmp_path, settings):
    nvim = start(f'require("onword").setup({{ settings = {settings} }})')
    for _ in range(2):
        nvim.command("Onword toggle-language")
    nvim.edit(tmp_path / "private.md", REPEATED)
    nvim.type(f"{OPENING}<C-Space>")
    nvim.settle()
    assert (nvim.ghost(), nvim.words()) == ("", [])
    nvim.edit(tmp_path / "note.md", REPEATED)
    nvim.type_quickly(f"We met Quibbleton today.\r\r{OPENING}")
    nvim.ghost_from(ENDING)
    nvim.command("write")
    (server,) = servers_under(nvim.pid)
    nvim.api.input(":qa!<CR>")
    until(lambda: not is_alive(server))
    assert "Quibbleton" not in remembered(tmp_path)
