"""The clients and the manual repeat some of what the server defines. These tests keep them in step with it."""

import json
import re

from harness import EDITORS

from onword.options import DEVICES, EAGERNESS
from onword.text import formats, tokens
from onword_server.lsp.settings import MAX_LIST_SIZE, NAMES, Settings

SOURCE = [name for name in formats.LANGUAGE_IDS if formats.for_language(name).start == tokens.COMMENT]
PROSE = [name for name in formats.LANGUAGE_IDS if name not in SOURCE]
DEFAULTS = {name: getattr(Settings(), field) for name, field in NAMES.items()}
CONTRIBUTES = json.loads((EDITORS / "vscode/package.json").read_text())["contributes"]
SETTINGS_UI = {name.removeprefix("onword."): row for name, row in CONTRIBUTES["configuration"]["properties"].items()}


def test_neovims_languages():
    text = (EDITORS / "neovim/lua/onword/languages.lua").read_text()
    found = {kind: ids.split() for kind, ids in re.findall(r"(\w+) = ids\(\[\[(.*?)\]\]", text, re.S)}
    assert found == {"prose": PROSE, "source": SOURCE}


def test_vs_codes_languages():
    assert json.loads((EDITORS / "vscode/src/languages.json").read_text()) == {"prose": PROSE, "source": SOURCE}


def test_vs_codes_defaults_change_for_prose_alone():
    """One id with a dot, which only Neovim has, would make VS Code ignore them all."""
    assert list(CONTRIBUTES["configurationDefaults"]) == ["".join(f"[{name}]" for name in PROSE if "." not in name)]


def test_the_settings_ui_has_every_setting_with_its_default():
    assert {name: row["default"] for name, row in SETTINGS_UI.items()} == DEFAULTS | {"path": "onword"}
    assert all(row.get("description") or row.get("markdownDescription") for row in SETTINGS_UI.values())
    assert SETTINGS_UI["eagerness"]["enum"] == list(EAGERNESS)
    assert SETTINGS_UI["device"]["enum"] == list(DEVICES)
    assert SETTINGS_UI["listSize"]["maximum"] == MAX_LIST_SIZE


def test_the_extension_passes_on_every_setting():
    source = (EDITORS / "vscode/src/settings.ts").read_text()
    assert [name for name in NAMES if f'"{name}"' not in source] == []


def test_the_manual_has_every_setting_with_its_default():
    table = (EDITORS.parent / "docs/settings.md").read_text().split("\n## ")[0]
    rows = re.findall(r"^\| `(\w+)` \| `(.*?)` \|", table, re.M)
    assert {name: json.loads(default) for name, default in rows} == DEFAULTS
