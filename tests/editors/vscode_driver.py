"""Drives real VS Code, as code-server on loopback in headless Chromium, with the packed extension."""

import json
import os
import re
import shutil
import subprocess
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from urllib.parse import urlencode

from harness import EDITORS, PATIENCE, PROGRAM, TOOLS, end_tree, environment, until
from playwright.sync_api import Page, sync_playwright
from playwright.sync_api import TimeoutError as PlaywrightTimeout

QUIET = {
    "chat.disableAIFeatures": True,
    "extensions.autoCheckUpdates": False,
    "extensions.ignoreRecommendations": True,
    "files.autoSave": "off",
    "json.schemaDownload.enable": False,
    "security.workspace.trust.startupPrompt": "never",
    "typescript.disableAutomaticTypeAcquisition": True,
    "workbench.editor.useModal": "off",
    "workbench.secondarySideBar.defaultVisibility": "hidden",
    "workbench.startupEditor": "none",
}
OFFLINE = [
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-quic",
    "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
]
# The focused editor's lines from top to bottom, each split into its real text and its ghost text.
READ_EDITOR = """() => [...document.querySelectorAll('.monaco-editor.focused .view-lines > .view-line')]
    .sort((a, b) => a.offsetTop - b.offsetTop)
    .map(line => [false, true].map(ghost => [...line.querySelectorAll(':scope > span > span')]
        .filter(span => span.className.includes('ghost-text') === ghost)
        .map(span => span.textContent.replaceAll('\\u00a0', ' ')).join('')))"""


class VSCode:
    def __init__(self, page: Page, home: Path, folder: Path, pid: int) -> None:
        self.page, self.home, self.folder, self.pid = page, home, folder, pid

    def type(self, text: str) -> None:
        self.page.keyboard.type(text)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.page.keyboard.press(key)

    def pick(self, query: str, label: str) -> None:
        whole_label = re.compile(rf"^{re.escape(label)}( \([\d.:]+\))?$")  # some end in the server's address
        row = self.page.locator(".quick-input-list .label-name").filter(has_text=whole_label).first

        def attempt() -> bool:
            """The palette closes if an editor that is still opening or closing takes the focus."""
            with suppress(PlaywrightTimeout):
                self.press("F1")
                self.page.locator(".quick-input-box input").fill(query, timeout=5000)
                row.wait_for(timeout=5000)
                row.click(timeout=20000)
                return True
            return False

        until(attempt)

    def command(self, title: str) -> None:
        self.pick(f">{title}", title)

    def answer(self, text: str | None = None) -> str:
        """Submit the input box, and return what it proposed."""
        self.page.locator(".quick-input-message", has_text="Onword").wait_for()
        box = self.page.locator(".quick-input-box input")
        proposed = box.input_value()
        box.fill(text or proposed)
        self.press("Enter")
        return proposed

    def show(self, path: Path) -> None:
        self.pick(str(path), path.name)
        self.page.locator(".tab.active", has_text=path.name).wait_for()

    def edit(self, name: str, text: str = "") -> None:
        """Open a new file with the cursor at its end."""
        (self.folder / name).write_text(text)
        self.show(self.folder / name)
        self.wait_for_editor(f"/{Path(name).name}")
        self.press("Control+End")

    def save_as(self, path: Path) -> None:
        self.press("Control+s")
        box = self.page.locator(".quick-input-box input")
        until(lambda: box.is_visible() and box.input_value().startswith(str(self.home)))

        def attempt() -> bool:
            """The dialog rewrites its text as it lists a folder, and ignores Enter meanwhile."""
            with suppress(PlaywrightTimeout):
                box.fill(str(path), timeout=2000)
                self.page.wait_for_timeout(500)
                if box.input_value() == str(path):
                    box.press("Enter", timeout=2000)
                    box.wait_for(state="hidden", timeout=3000)
            return path.exists()

        until(attempt)

    def wait_for_editor(self, part_of_uri: str) -> None:
        self.page.locator(f'.monaco-editor.focused[data-uri*="{part_of_uri}"]').wait_for()
        # A new editor sets up its ghost text only when the page is next idle.
        self.page.evaluate("new Promise(done => requestIdleCallback(() => done()))")

    def close_editors(self) -> None:
        """All but the first. A half-typed word in an open file would be learnt, and then not completed."""
        tabs = self.page.locator(".tabs-container .tab")
        while (count := tabs.count()) > 1:
            tabs.last.click()
            self.command("View: Revert and Close Editor")
            until(lambda: tabs.count() < count)

    def tidy_up(self) -> None:
        self.press("Escape")
        if self.messages():
            self.command("Notifications: Clear All Notifications")
        self.close_editors()

    def save_settings(self, settings: dict, scope: str = "User") -> None:
        """code-server's window is a remote one, where the program's path is among the Remote settings."""
        self.command(f"Preferences: Open {scope} Settings (JSON)")
        self.wait_for_editor("/User/settings.json" if scope == "User" else "/Machine/settings.json")
        self.press("Control+a", "Delete")
        self.page.keyboard.insert_text(json.dumps(QUIET | settings))
        self.page.locator(".tab.active.dirty").wait_for()
        self.press("Control+s")
        self.page.locator(".tab.active:not(.dirty)").wait_for()

    def lines(self) -> list[str]:
        return [text for text, _ in self.page.evaluate(READ_EDITOR)]

    def line(self) -> str:
        return "".join(self.lines()[-1:])

    def ghost(self) -> str:
        return "".join(ghost for _, ghost in self.page.evaluate(READ_EDITOR))

    def wait_for_ghost(self, typed: str, beginning: str) -> None:
        until(lambda: (self.line(), self.ghost()[: len(beginning)]), (typed, beginning))

    def wait_for_line(self, beginning: str) -> None:
        until(lambda: self.line()[: len(beginning)], beginning)

    def words(self) -> list[str]:
        return self.page.locator(".suggest-widget.visible .monaco-list-row .label-name").all_inner_texts()

    def open_list(self, typed: str = "Please let me kn") -> list[str]:
        self.type(typed)
        self.press("Control+Space")
        return until(self.words)

    def assert_silent(self, name: str) -> None:
        """The list is asked for, so that there is an answer to wait for: VS Code's own words."""
        self.edit(name, "knapsack\n\n")
        assert (self.open_list("Please let me kna"), self.ghost()) == (["knapsack"], "")

    def status(self) -> str:
        return "".join(self.page.locator('[id="onword.onword.status"]').all_inner_texts()).strip()

    def wait_until_ready(self) -> None:
        until(lambda: re.fullmatch("Onword: (CPU|CUDA|MPS)(, .+)?", self.status()))

    def messages(self) -> list[str]:
        return self.page.locator(".notifications-toasts .notification-list-item-message").all_inner_texts()


@contextmanager
def open_vscode(home: Path, folder: Path, first_file: Path, settings: dict) -> Iterator[VSCode]:
    """`folder` may be a `.code-workspace` file. Names of files then start from the folder that holds it."""
    (home / "data/User").mkdir(parents=True)
    (home / "data/User/settings.json").write_text(json.dumps(QUIET | settings))
    (home / ".local/bin").mkdir(parents=True)
    (home / ".local/bin/onword").symlink_to(PROGRAM)  # as pipx does; VS Code takes its PATH from a login shell
    tool = TOOLS / "code-server/bin"
    variables = environment(home) | {"EXTENSIONS_GALLERY": "{}"}
    variables["PATH"] = f"{tool}{os.pathsep}{variables['PATH']}"
    program = [tool / "code-server", "--user-data-dir", home / "data", "--extensions-dir", home / "extensions"]
    program += ["--disable-telemetry", "--disable-update-check"]
    subprocess.run([*program, "--install-extension", EDITORS / "vscode/onword.vsix"], env=variables, check=True)
    log = home / "code-server.log"
    with ExitStack() as stack:
        serving = ["--auth", "none", "--bind-addr", "127.0.0.1:0", "--disable-proxy"]
        output = stack.enter_context(log.open("w"))
        process = stack.enter_context(subprocess.Popen([*program, *serving], env=variables, stdout=output))
        stack.callback(end_tree, process.pid)
        address = until(lambda: re.search(r"listening on http://(127\.0\.0\.1:\d+)", log.read_text()))[1]
        chromium = stack.enter_context(sync_playwright()).chromium
        browser = chromium.launch(executable_path=shutil.which("chromium"), args=OFFLINE)
        stack.callback(browser.close)
        page = browser.new_page(viewport={"width": 1100, "height": 750}, reduced_motion="reduce")
        page.set_default_timeout(PATIENCE * 1000)
        payload = json.dumps([["openFile", f"vscode-remote://{address}{first_file}"]])
        kind = "folder" if folder.is_dir() else "workspace"
        page.goto(f"http://{address}/?{urlencode({kind: folder, 'payload': payload})}")
        yield VSCode(page, home, folder if folder.is_dir() else folder.parent, process.pid)
