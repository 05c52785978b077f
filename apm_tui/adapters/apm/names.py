"""Agents' names, and the branches and paths that agents write down."""

import posixpath
import re
import unicodedata
from functools import lru_cache

from apm_tui.adapters.apm.markdown import plain, without_comments
from apm_tui.adapters.apm.vocabulary import split_at, words

_NOTHING = (
    "",
    "none",
    "n-a",
    "na",
    "null",
    "tbd",
    "unassigned",
    "ninguno",
    "ninguna",
    "nenhum",
    "无",
    "なし",
)
_PROSE = ("merged", "deleted", "removed", "done", "same", "pending", "cleaned", "root", "yes", "no")
_JOINTS = (",", "+", "&", "/", "→", "->", " and ", " y ", " e ", " und ", " et ", "、", "和")
_LONGEST_NAME = 120


def slug(name: str) -> str:
    return "-".join(words(name))


def is_nothing(text: str) -> bool:
    """Empty, a dash, a word for none, or a template's placeholder."""
    return slug(text) in _NOTHING or (text.startswith("<") and text.endswith(">"))


def agent_slugs(text: str) -> tuple[str, ...]:
    """The agents of a cell or field. `Stats & Maps Agent` is one; `Field Agent and Scale Agent` are two."""
    return _agent_slugs(text[:_LONGEST_NAME])


@lru_cache(maxsize=1024)
def _agent_slugs(text: str) -> tuple[str, ...]:
    name = split_at(without_comments(plain(text)), ";", ". ", " - ", " – ", " — ")[0].strip()
    if is_nothing(name):
        return ()
    parts = [slug(part) for part in split_at(name, *_JOINTS)]
    if "→" in name or "->" in name:  # handed on: the last one has it now
        return tuple(filter(sounds_like_agent, parts[::-1])) or tuple(filter(None, parts[::-1]))
    if len(parts) > 1 and (", " in name or all(map(sounds_like_agent, parts))):
        return tuple(filter(None, parts))
    return (slug(name),)


def sounds_like_agent(name: str) -> bool:
    parts = name.split("-")
    ends = {parts[0], parts[-1]}
    return name in ("user", "manager") or (len(parts) <= 6 and bool(ends & {"agent", "agente", "worker"}))


@lru_cache(maxsize=1024)
def identity(name: str) -> str:
    """What the spellings of one agent share: `Integração Agent`, `integracao-agent` and `integracao`."""
    letters = "".join(one for one in unicodedata.normalize("NFKD", name) if not unicodedata.combining(one))
    return "".join(word for word in words(letters) if word not in ("agent", "agente", "and")) or name


def is_plain_word(name: str) -> bool:
    return bool(re.fullmatch(r"[^\W_][\w.-]*", name))


def ref(cell: str) -> str:
    """The branch or folder that a cell names. Prose names none; a comment may follow the name."""
    if not cell:
        return ""
    first, _, rest = plain(cell[:500]).partition(" ")
    name = first.rstrip(",;").removesuffix(".")
    commented = not rest or rest[0] in "(（[@—–-→#✅" or name != first or cell.startswith("`")
    if not commented or is_nothing(name) or name.lower() in _PROSE or ".." in name:
        return ""
    return name if re.fullmatch(r"[\w./][\w./+#@:\\-]*", name) else ""


def inside(path: str, home: str) -> str:
    """A log's path from the workspace root, however it was written; empty if it leads out."""
    path = posixpath.normpath(path.replace("\\", "/"))
    if not path.isprintable():
        return ""
    # Agents in worktrees are given absolute paths. Only the part from `.apm/` on is used.
    _, found, rest = f"/{path}".rpartition("/.apm/")
    if found or path.lower().startswith("memory/"):
        return f"{home}/{rest if found else path}"
    return "" if path == "." or path.startswith(("/", "~", "..")) or ":" in path else path
