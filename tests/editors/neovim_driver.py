"""Drives a real, headless Neovim with the plugin on its runtime path."""

from contextlib import suppress
from pathlib import Path

import psutil
import pynvim
from harness import EDITORS, TOOLS, end_tree, environment, until

SETUP = 'require("onword").setup()'
RECORD_MESSAGES = "_G.messages = {} vim.notify = function(text) table.insert(messages, text) end"


class Neovim:
    def __init__(self, version: str, home: Path, config: str = SETUP, *arguments: str) -> None:
        self.home = home
        init = home / "init.lua"
        init.write_text(f"vim.opt.runtimepath:append([[{EDITORS / 'neovim'}]])\n{RECORD_MESSAGES}\n{config}\n")
        variables = [f"{name}={value}" for name, value in environment(home).items()]
        program = str(TOOLS / f"nvim-{version}/bin/nvim")
        flags = ["--embed", "--headless", "-n", "-i", "NONE", "-u", str(init), "--cmd", f"cd {home}"]
        self.api = pynvim.attach("child", argv=["env", "-i", *variables, program, *flags, *arguments])
        self.pid = self.api.call("getpid")

    def close(self) -> None:
        with suppress(psutil.NoSuchProcess):  # a test may have quit it
            end_tree(self.pid)
        self.api.close()

    def lua(self, code: str, *arguments):
        return self.api.exec_lua(code, *arguments)

    def command(self, command: str) -> None:
        """From Normal mode, as a user would give it."""
        self.type("<C-\\><C-n>")
        self.api.command(command)

    def edit(self, path: Path, text: str = "") -> None:
        """Open a file, and start inserting at its end."""
        path.write_text(text + "\n")
        self.command(f"edit {path}")
        until(lambda: self.lua("return #vim.lsp.get_clients({ bufnr = 0 })"), 1)
        self.wait_until_ready()
        self.type("GA")

    def wait_until_ready(self) -> None:
        until(lambda: self.status().get("ready"))

    def status(self) -> dict:
        return self.request("workspace/executeCommand", {"command": "onword.status"})

    def request(self, method: str, params: dict) -> dict:
        code = """local method, params = ...
            local client = require("onword.server").client()
            local answer = client and client:request_sync(method, params, 60000)
            return answer and answer.result"""
        return self.lua(code, method, params) or {}

    def type(self, keys: str) -> None:
        """All at once, which is faster than any typist. Returns when Neovim has used them up."""
        self.api.input(keys)
        self.api.eval("0")

    def type_quickly(self, text: str) -> None:
        """Each key is an edit of its own, but Neovim is never idle between two."""
        self.type("<Ignore>".join(text))

    def settle(self) -> None:
        """The server answers in order, so after this all that was asked has been answered."""
        for _ in range(2):  # an answer may lead to one more question
            self.wait_until_ready()

    def ghost(self) -> str:
        marks = self.api.api.buf_get_extmarks(0, self.api.api.create_namespace("onword"), 0, -1, {"details": True})
        return "".join(mark[3]["virt_text"][0][0] for mark in marks)

    def ghost_from(self, beginning: str) -> str:
        until(lambda: self.ghost()[: len(beginning)], beginning)
        self.settle()
        return self.ghost()

    def words(self) -> list[str]:
        menu = self.api.call("complete_info", ["pum_visible", "items"])
        return [item["word"] for item in menu["items"]] if menu["pum_visible"] else []

    def line(self) -> str:
        return self.api.current.line

    def lines(self) -> list[str]:
        return self.api.current.buffer[:]

    def messages(self) -> list[str]:
        return list(self.lua("return messages"))
