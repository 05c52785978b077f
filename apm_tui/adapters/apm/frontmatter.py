"""The keys at the top of a file: valid YAML, broken YAML, or what a formatter left of either."""

import re
from typing import Any, NamedTuple

from apm_tui.system.files import Unreadable

MAX_KEY_LINES = 5_000

Keys = dict[str, str]

_KEY = re.compile(r"([ \t]*)(?:#{1,6} )?([-*] +)?(?:\*\*)?([^\W\d_][\w\\-]{0,40})(?:\*\*)?[:：](?:\*\*)?(.*)")
# Without fences, only these open a block of keys: `Note: ...` is a sentence.
_OPENERS = ("title", "stage", "task", "tasks", "task_id", "agent", "worker", "owner", "status", "batch")
_NULLS = ("null", "~")


class Front(NamedTuple):
    keys: Keys  # by lower-case name
    tasks: tuple[Keys, ...]  # the items of a `tasks` list
    body: str
    offset: int  # how many lines stand above the body


def split(text: str) -> Front:
    if "\x1b" in text:
        text = re.sub("\x1b\\[[0-9;]{0,40}m", "", text)  # colours pasted from a terminal
    lines = text.replace("\xa0", " ").replace("\u202f", " ").split("\n")
    start, wrapper = _start(lines)
    fenced = start < len(lines) and _is_rule(lines[start])
    first = start + fenced
    end, closed = _end(lines, first, fenced or bool(wrapper))
    block = lines[first:end]
    if not (fenced and closed) and not _has_keys(block, fenced or bool(wrapper)):
        return Front({}, (), "\n".join(_unwrapped(lines, start, wrapper)), start if wrapper else 0)
    if len(block) > MAX_KEY_LINES:
        raise Unreadable(f"has more than {MAX_KEY_LINES:,} lines of frontmatter, which is the limit", first)
    keys, tasks = (_load(block, first) if closed and _is_nested(block) else None) or _scan(block)
    above = end + (closed and _is_rule(lines[end]))
    if wrapper and lines[above : above + 1] == [wrapper]:
        above, wrapper = above + 1, ""
    title = [line for line in lines[:start] if line.startswith("#")]
    body = title + (_unwrapped(lines, above, wrapper) if wrapper else lines[above:])
    return Front(keys, tasks, "\n".join(body), above - len(title))


def _start(lines: list[str]) -> tuple[int, str]:
    """Where keys could begin, past blank lines, a comment or a title; and the code fence around them."""
    filled = [place for place, line in enumerate(lines[:40]) if line.strip()]
    if not filled:
        return 0, ""
    if len(filled) > 2 and lines[filled[0]].startswith(("# ", "<!--")):
        opener, key = lines[filled[1]], _KEY.match(lines[filled[2]])
        if (
            (_is_rule(opener) or opener.startswith("```y"))
            and key
            and key[0].lstrip("# ").startswith(_OPENERS)
        ):
            filled = filled[1:]
    line = lines[filled[0]].strip()
    if line.startswith("```") and line.lstrip("`").lower() in ("", "yaml", "yml", "markdown", "md"):
        return filled[0] + 1, "`" * line.count("`")
    return filled[0], ""


def _unwrapped(lines: list[str], start: int, wrapper: str) -> list[str]:
    if not wrapper:
        return lines
    last = max((place for place in range(start, len(lines)) if lines[place].strip()), default=0)
    return lines[start : last if lines[last].strip() == wrapper else None]


def _is_rule(line: str) -> bool:
    return len(line := line.strip()) >= 3 and not line.strip("-")


def _end(lines: list[str], first: int, fenced: bool) -> tuple[int, bool]:
    """The end of the keys, and whether a rule closes them. A rule below a heading closes nothing."""
    stray = None
    for place in range(first, len(lines)):
        line = lines[place]
        if _is_rule(line) or line.startswith("```"):
            return (place, True) if stray is None or place - stray <= 20 else (stray, False)
        if not line.strip():
            if not fenced or stray is not None:
                return place if stray is None else stray, False
        elif line.startswith("#") and not (place <= first + 2 and _is_mangled_key(line)):
            above, below = lines[place - 1].strip(), "".join(lines[place + 1 : place + 2])
            if not (fenced and above and _KEY.match(below)):  # a YAML comment stands tight between keys
                return place if stray is None else stray, False
        elif stray is None and not _KEY.match(line) and not line.startswith((" ", "\t", "- ")):
            if not fenced:
                return place, False
            stray = place
    return len(lines) if stray is None else stray, False


def _is_mangled_key(line: str) -> bool:
    key = _KEY.match(line)
    return bool(key and key[3].islower())


def _has_keys(block: list[str], fenced: bool) -> bool:
    key = _KEY.match(next(filter(str.strip, block), ""))
    return bool(key and (fenced or key[0].startswith(_OPENERS)))


def _is_nested(block: list[str]) -> bool:
    """Flat keys are read by the line: that spares loading YAML at start-up, and keeps `fix #12` whole."""
    keys = (_KEY.match(line) for line in block if line.strip())
    return any(not key or key[1] or key[2] or key[4].lstrip()[:1] in tuple("[{&") for key in keys)


def _load(block: list[str], first: int) -> tuple[Keys, tuple[Keys, ...]] | None:
    from frontmatter import parse
    from frontmatter.default_handlers import YAMLHandler

    from apm_tui.system.yaml_text import InvalidYaml, load_yaml

    class TextHandler(YAMLHandler):
        def load(self, fm: str, **kwargs: object) -> Any:
            return load_yaml(fm)

    try:
        loaded, _ = parse("\n".join(["---", *block, "---"]), handler=TextHandler())
    except InvalidYaml:
        return None
    except Unreadable as error:
        raise Unreadable(str(error), first + (error.line or 1) - 1) from error
    items = next((value for key, value in loaded.items() if _name(key) in ("tasks", "task")), None)
    tasks = [_texts(one if isinstance(one, dict) else {"task": one}) for one in _listed(items)]
    return (_texts(loaded), tuple(tasks)) if loaded else None


def _listed(value: object) -> list[object]:
    return value if isinstance(value, list) else []


def _texts(table: dict[str, Any]) -> Keys:
    return {_name(key): _value(value) for key, value in table.items() if isinstance(value, str)}


def _scan(block: list[str]) -> tuple[Keys, tuple[Keys, ...]]:
    keys: Keys = {}
    tasks: list[Keys] = []
    parent = ""
    for line in block:
        key = _KEY.match(line)
        if not key:
            if parent == "tasks" and line.lstrip().startswith("- "):
                tasks.append({"task": _value(line.lstrip()[2:])})
            continue
        name, value = _name(key[3]), _value(key[4])
        # A formatter takes the indent from an item's later keys.
        in_item = key[1] or (tasks and name in ("task", "status", "log_path") and name not in tasks[-1])
        if parent == "tasks" and (key[2] or (tasks and in_item)):
            tasks += [{}] if key[2] else []
            tasks[-1][name] = value
        elif not (key[1] or key[2]) or not parent:
            keys.setdefault(name, value)
            parent = "" if value else name
            if name == "tasks" and value.startswith("[") and "{" not in value:
                tasks += [{"task": _value(one)} for one in value.strip("[]").split(",")]
    return keys, tuple(tasks)


def _name(key: str) -> str:
    return key.lower().replace("\\", "").replace("-", "_")


def _value(text: str) -> str:
    text = text.strip()
    quoted = re.fullmatch(r"""(["'])(.*)\1(?: +#[^"']*)?""", text) if text[:1] in ('"', "'") else None
    if quoted:
        return quoted[2].replace('\\"', '"') if quoted[1] == '"' else quoted[2].replace("''", "'")
    return "" if text.lower() in _NULLS or text.startswith("# ") else text
