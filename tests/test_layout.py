"""Imports run one way."""

import ast
from pathlib import Path

import onword

ROOT = Path(onword.__file__).parent
LOOSE = ["errors", "options", "results", "background"]
PACKAGES = ["text", "files", "models", "network", "documents", "memory", "sources", "mixing", "suggest", "editing"]
ORDER = [*LOOSE, *PACKAGES, "training"]


def imports(path):
    for node in ast.walk(ast.parse(path.read_bytes())):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def test_a_package_imports_only_from_those_before_it():
    modules = [path for path in ROOT.rglob("*.py") if path != ROOT / "__init__.py"]
    backward = []
    for path in modules:
        allowed = ORDER[: ORDER.index(path.relative_to(ROOT).parts[0].removesuffix(".py")) + 1]
        for name in imports(path):
            top, second, *_ = [*name.split("."), ""]
            if (top == "onword" and second not in allowed) or top in ("onword_server", "pygls", "lsprotocol"):
                backward.append(f"{path.relative_to(ROOT)} imports {name}")
    assert len(modules) > 50
    assert backward == []


def test_the_architecture_page_lists_the_packages_in_that_order():
    page = (Path(__file__).parents[1] / "docs/architecture.md").read_text(encoding="utf-8")
    places = [page.index(f"| `{name}/` |") for name in (*PACKAGES, "training")]
    assert places == sorted(places)
