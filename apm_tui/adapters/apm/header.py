"""What the top of a message or a log states, in frontmatter or in lines such as `**Status:** Done`."""

from collections.abc import Sequence

from apm_tui.adapters.apm import frontmatter
from apm_tui.adapters.apm.markdown import Section, fields, first_fields, plain
from apm_tui.adapters.apm.statuses import is_only_a_status, outcome_of
from apm_tui.adapters.apm.vocabulary import role, split_at, words


def by_role(keys: frontmatter.Keys) -> frontmatter.Keys:
    return {role(name) or name: value for name, value in reversed(keys.items()) if value} | {
        name: value for name, value in keys.items() if value and role(name) == name
    }


def header_keys(front: frontmatter.Front, lines: Sequence[str], parts: Sequence[Section]) -> frontmatter.Keys:
    """The frontmatter, over the `**Status:** Done` lines at the top and a Status section."""
    end = next((part.start for part in parts[1:] if part.level > 1), len(lines))
    told = first_fields(lines[: min(end, 40)])
    for part in parts:
        if "status" not in told and part.level <= max(2, parts[0].level + 1):
            told |= {name: value for name, value in fields(part.title) if name == "status"}
            if role(part.title) == "status":
                told["status"] = next(filter(str.strip, lines[part.start + 1 : part.end]), "")
    if "status" not in told and (stated := _opening_status(lines)):
        told["status"] = stated
    keys = told | by_role(front.keys)
    return keys | {"status": status} if (status := status_in(keys)) else keys


def _opening_status(lines: Sequence[str]) -> str:
    """The end of a first line such as `Task 2.1 — Status: Failed` or `Task 2.1 Report (Partial)`."""
    opening = plain(next(filter(str.strip, lines), "")[:300])
    *before, last = split_at(opening, *":：(—–", " - ")
    announced = any(role(word) == "status" or word == "report" for word in words(" ".join(before)))
    return last.strip(" )") if announced and is_only_a_status(last) and outcome_of(last) else ""


def status_in(keys: frontmatter.Keys) -> str:
    return keys.get("status") or keys.get("result", "")
