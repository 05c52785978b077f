"""A Task Log: its claim, its outputs, the commands that it ran and what it flags."""

import re
from collections.abc import Iterator, Sequence
from typing import NamedTuple

from apm_tui.adapters.apm import frontmatter
from apm_tui.adapters.apm.header import header_keys
from apm_tui.adapters.apm.markdown import code_spans, is_bullet, plain, sections
from apm_tui.adapters.apm.names import agent_slugs, is_nothing
from apm_tui.adapters.apm.statuses import outcome_of
from apm_tui.adapters.apm.vocabulary import narrow, role, words
from apm_tui.adapters.markup import prose_lines
from apm_tui.core.model import USER, TaskLog

_MOST_LISTED = 5_000  # lines; what follows is pasted output
_RUNNERS = (
    "pytest python python3 py uv uvx poetry tox nox ruff mypy pyright flake8 black npm npx pnpm yarn bun "
    "bunx node deno tsc eslint vitest jest playwright cargo go make just cmake ctest mvn gradle dotnet "
    "flutter dart swift xcodebuild bundle rake rspec composer php phpunit mix bash sh shellcheck docker"
)
_RUN_ALONE = ("pytest", "make", "tox", "nox", "mypy", "pyright", "tsc", "jest", "rspec", "ctest", "phpunit")
_MADE = {
    "created",
    "added",
    "new",
    "modified",
    "updated",
    "changed",
    "edited",
    "wrote",
    "rewrote",
    "extended",
}
_FILLER = {"file", "files", "and"}
# A line with one of these words may name a file that the work rightly lacks.
_DOUBT = (
    r"(?i)\b(?:no|not|never|un(?:changed|touched|modified|tracked|committed)|existing|already|delet\w+"
    r"|remov\w+|renam\w+|moved?|revert\w*|\w*ignored?|generated|local\w*|temp\w*|outside|would|will"
    r"|should|planned|todo|read|review\w*|reference\w*|verified|não|sin|nicht|pas)\b|n't|→|->|未|删除|无"
)
_FILE = r"(?:[\w@.+\[\]()-]+/)*[\w@.+\[\]-]*[\w\]]\.[A-Za-z][A-Za-z0-9]{0,9}"
_EXTENSIONS = (
    "py js jsx ts tsx mjs cjs go rs java kt dart rb php c h cpp cs swift md txt json yaml yml toml "
    "ini cfg html css scss sql sh vue svelte xml csv"
)


class Log(NamedTuple):
    log: TaskLog  # without its path and Task, which the text does not decide
    author: str
    taken_over: bool


def parse_log(text: str) -> Log:
    front = frontmatter.split(text)
    lines, written = prose_lines(front.body), front.body.split("\n")
    parts = sections(lines)
    keys = header_keys(front, lines, parts)
    outputs: list[str] = []
    commands: list[str] = []
    flagged: list[str] = []
    for part in parts:
        known, below = role(part.title), slice(part.start + 1, part.end)
        head = slice(below.start, min(below.stop, below.start + _MOST_LISTED))
        if known == "output":
            outputs += _outputs(lines[head])
        elif known == "validation":
            commands += _commands(written[head], lines[head])
        elif known == "findings" and not _says_none(said := "\n".join(written[below]).strip()):
            flagged.append(said)
    for flag in ("important_findings", "compatibility_issues"):
        if not flagged and narrow(front.keys.get(flag, "")).lower() in ("true", "yes"):
            flagged.append(f"The log sets `{flag}` and has no section for it.")
    status = plain(keys.get("status", ""))
    log = TaskLog(
        "",
        "",
        front.body.strip("\n"),
        outcome_of(status),
        status,
        tuple(dict.fromkeys(outputs)),
        tuple(dict.fromkeys(commands)),
        tuple(flagged),
    )
    author = next(iter(agent_slugs(keys.get("agent", ""))), "")
    taken_over = narrow(keys.get("takeover", "")).lower() == "true" and author != USER
    return Log(log, author, taken_over)


def _says_none(text: str) -> bool:
    said = words(text[:80])
    denies = said[:1] == ["no"] and not {"findings", "concerns", "issues"}.isdisjoint(said[:4])
    return is_nothing(text[:40]) or said[:1] == ["none"] or (denies and len(text) < 80)


def _outputs(lines: Sequence[str]) -> Iterator[str]:
    """Only the paths that open an entry count: one in its description may be anything."""
    doubted = False
    for line in lines:
        prose = " ".join(line[:2000].split("`")[::2])
        doubt = bool(re.search(_DOUBT, prose if "`" in line else prose.lstrip("-*+ ").partition(" ")[2]))
        names = list(_opening_paths(line[:2000]))
        if not names and line.strip() and not line[0].isspace():
            # A line such as `Left unchanged:` speaks for the list below it.
            doubted = bool(re.search(_DOUBT, prose)) and (
                not is_bullet(line) or line.rstrip("* ").endswith(":")
            )
        elif not doubt and not doubted:
            yield from names


def _opening_paths(line: str) -> Iterator[str]:
    pieces = line.split("`")
    if len(pieces) < 3:
        names = [word for word in plain(line).split() if words(word) and words(word)[0] not in _MADE][:1]
        yield from (name for one in names if "/" in one and _is_file(name := one.rstrip(":,.")))
        return
    for before, span in zip(pieces[::2], code_spans(line), strict=False):
        if not {word for word in words(before) if not word.isdigit()} <= _MADE | _FILLER:
            return
        if before is not pieces[0] and before.strip(" ,*+&") not in ("", "and"):
            return
        if _is_file(span):
            yield span


def _is_file(name: str) -> bool:
    if len(name) > 300 or name.startswith((".apm/", "../")) or "..." in name or not re.fullmatch(_FILE, name):
        return False
    return "/" in name or name.rpartition(".")[2] in _EXTENSIONS.split()


def _commands(written: Sequence[str], prose: Sequence[str]) -> Iterator[str]:
    runners = _RUNNERS.split()
    for line, visible in zip(written, prose, strict=True):
        for span in code_spans(line) if visible else [line.strip().removeprefix("$ ")]:
            parts = span.split()
            program = next((part for part in parts if "=" not in part), "")
            is_runner = program in runners or program.startswith(("./", ".venv/")) or program == "cd"
            if is_runner and (len(parts) > 1 or program in _RUN_ALONE or program.endswith(".sh")):
                yield span.strip()
