"""The variables that make a command test one checkout's code with the project's own tools."""

import os
import shlex
import sys
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path

_PROGRAMS = "Scripts" if sys.platform == "win32" else "bin"
_NOT_INHERITED = ("GIT_DIR", "GIT_WORK_TREE", "GIT_INDEX_FILE", "APM_TUI_")


def project_virtualenv(*folders: Path) -> Path | None:
    candidates = (folder / name for folder in folders for name in (".venv", "venv"))
    return next((one for one in candidates if os.path.isfile(one / "pyvenv.cfg")), None)


def environment_for(checkout: Path, main: Path, scratch: Path) -> dict[str, str]:
    """`main` is the repository's own folder, where tools are installed. Caches go to `scratch`."""
    variables = {name: value for name, value in os.environ.items() if not name.startswith(_NOT_INHERITED)}
    path = _without_our_virtualenv(variables, main)
    sources = [checkout, checkout / "src"]
    if virtualenv := project_virtualenv(checkout, main):
        variables["VIRTUAL_ENV"] = str(virtualenv)
        path.insert(0, str(virtualenv / _PROGRAMS))
        sources += _editable_sources(virtualenv, main, checkout)
    modules = [
        folder / "node_modules" for folder in (checkout, main) if os.path.isdir(folder / "node_modules")
    ]
    if modules:
        variables["NODE_PATH"] = _joined(*modules, variables.get("NODE_PATH", ""))
    cache = shlex.quote(f"cache_dir={scratch / 'pytest'}")
    return variables | {
        "PATH": _joined(*(folder / ".bin" for folder in modules), *path),
        "PWD": str(checkout),
        # An editable install points at the main directory, whose code is not the code under review.
        "PYTHONPATH": _joined(*filter(os.path.isdir, sources), variables.get("PYTHONPATH", "")),
        "CI": "true",  # turns watch modes off
        "NO_COLOR": "1",
        "PYTHONUNBUFFERED": "1",
        "PYTHONDONTWRITEBYTECODE": "1",
        "PYTEST_ADDOPTS": f"{variables.get('PYTEST_ADDOPTS', '')} -o {cache}",
        "HYPOTHESIS_STORAGE_DIRECTORY": str(scratch / "hypothesis"),
        "MYPY_CACHE_DIR": str(scratch / "mypy"),
        "RUFF_CACHE_DIR": str(scratch / "ruff"),
        "COVERAGE_FILE": str(scratch / "coverage"),
    }


def _without_our_virtualenv(variables: dict[str, str], main: Path) -> list[str]:
    """Its programs go last, where they can only stand in for one that is found nowhere else."""
    path = variables.get("PATH", os.defpath).split(os.pathsep)
    ours = Path(sys.prefix).resolve()
    if sys.prefix == sys.base_prefix or ours.is_relative_to(main.resolve()):
        return path
    if "VIRTUAL_ENV" in variables and Path(variables["VIRTUAL_ENV"]).resolve() == ours:
        del variables["VIRTUAL_ENV"]
    return sorted(path, key=lambda folder: os.path.realpath(folder) == str(ours / _PROGRAMS))


def _editable_sources(virtualenv: Path, main: Path, checkout: Path) -> Iterator[Path]:
    files = [*virtualenv.glob("lib/*/site-packages/*.pth"), *virtualenv.glob("Lib/site-packages/*.pth")]
    for file in filter(os.path.isfile, files):
        with suppress(OSError, ValueError):
            for folder in map(Path, file.read_text(encoding="utf-8").splitlines()):
                if folder.is_relative_to(main) and not folder.is_relative_to(checkout):
                    yield checkout / folder.relative_to(main)


def _joined(*folders: Path | str) -> str:
    return os.pathsep.join(dict.fromkeys(str(folder) for folder in folders if folder))
