"""Imports point one way, and core does no I/O."""

import ast
import sys
from pathlib import Path

import pytest

import apm_tui

PACKAGE = Path(apm_tui.__file__).parent
BELOW = ["core", "system", "adapters", "mediator"]
MAY_IMPORT = {
    **{layer: BELOW[:place] for place, layer in enumerate(BELOW)},
    "ui": BELOW,
    "demo": BELOW,
    "cli": [*BELOW, "ui", "demo"],
}
IMPURE = {"os", "io", "time", "datetime", "random", "subprocess", "socket", "sqlite3", "shutil"}
IMPURE |= {"tempfile", "threading", "asyncio", "glob", "logging"}
TOUCHES_FILES = {"open", "print", "input", "read_text", "read_bytes", "write_text", "write_bytes", "stat"}
TOUCHES_FILES |= {"exists", "is_file", "is_dir", "iterdir", "glob", "rglob", "mkdir", "unlink", "cwd"}


def nodes(layer):
    files = sorted((PACKAGE / layer).rglob("*.py"))
    assert files
    return [(path.name, node) for path in files for node in ast.walk(ast.parse(path.read_bytes()))]


def imports(layer):
    for file, node in nodes(layer):
        if isinstance(node, ast.Import):
            yield from ((file, alias.name.split(".")) for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{file} hides its import's layer behind a relative name"
            yield from ((file, [*node.module.split("."), alias.name]) for alias in node.names)


def test_every_package_is_a_layer():
    assert {path.parent.name for path in PACKAGE.glob("*/__init__.py")} == set(MAY_IMPORT)


@pytest.mark.parametrize("layer", MAY_IMPORT)
def test_a_layer_imports_only_those_below_it(layer):
    allowed = {layer, *MAY_IMPORT[layer], "__version__"}
    assert [one for one in imports(layer) if one[1][0] == "apm_tui" and one[1][1] not in allowed] == []


@pytest.mark.parametrize("layer", sorted(MAY_IMPORT.keys() - {"ui"}))
def test_only_the_ui_draws(layer):
    assert [(file, name) for file, name in imports(layer) if name[0] in ("textual", "rich")] == []


def test_core_has_no_io_and_no_clock():
    allowed = {"apm_tui", *sys.stdlib_module_names} - IMPURE
    assert [(file, name) for file, name in imports("core") if name[0] not in allowed] == []
    calls = [(file, node.func) for file, node in nodes("core") if isinstance(node, ast.Call)]
    names = [(file, getattr(called, "attr", None) or getattr(called, "id", "")) for file, called in calls]
    assert [(file, name) for file, name in names if name in TOUCHES_FILES] == []
