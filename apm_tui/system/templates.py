"""The wording of what we say to agents. A file of the same name in the user's folder wins."""

from string import Template

from apm_tui.core.errors import UsageError
from apm_tui.system.files import Files
from apm_tui.system.folders import shipped, user_config


def render(template: str, /, **fields: str) -> str:
    own = (user_config() / "templates" / f"{template}.txt").resolve()
    path = own if own.exists() else shipped("templates") / f"{template}.txt"
    text = Files(path.parent).text(path.name)
    if text is None:
        raise UsageError(f"The template {path} cannot be read")
    wording = Template(text)
    # The user's own words must never be dropped by a template that forgot them.
    if fields.get("words") and "words" not in wording.get_identifiers():
        wording = Template(f"{text.rstrip()}\n\n$words")
    return wording.safe_substitute(fields).strip()
