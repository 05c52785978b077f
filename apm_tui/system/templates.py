"""The wording of what we say to agents. A file of the same name in the user's folder wins."""

import os
from string import Template

from apm_tui.core.errors import UsageError
from apm_tui.system.files import Files
from apm_tui.system.folders import shipped, user_config


def render(template: str, /, **fields: str) -> str:
    own = user_config() / "templates" / f"{template}.txt"
    path = own.resolve() if os.path.exists(own) else shipped("templates") / f"{template}.txt"
    files = Files(path.parent)
    text = files.text(path.name) or ""
    if not text.strip():
        cause = next((problem.text for problem in files.take_problems()), "is empty")
        raise UsageError(f"The template {path} {cause}")
    wording = Template(text)
    # The user's own words must never be dropped by a template that forgot them.
    if fields.get("words") and "words" not in wording.get_identifiers():
        wording = Template(f"{text.rstrip()}\n\n$words")
    return wording.safe_substitute(fields).strip()
