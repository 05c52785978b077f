"""What we need of the Spec: its title, and the base branches that 1.1 records there."""

import re
from typing import NamedTuple

from apm_tui.adapters.apm import frontmatter
from apm_tui.adapters.apm.names import ref
from apm_tui.adapters.apm.plan import project_title
from apm_tui.adapters.apm.tables import Tables
from apm_tui.adapters.apm.tracker import repository_of
from apm_tui.adapters.markup import prose_lines
from apm_tui.core.model import Repository

_IN_WORDS = (
    r"(?i)base[ -]branch(?:[*:： |]|is\b|will be\b){0,12}`([^`\n]{1,200})`"
    r"|base[ -]branch\*{0,2}(?::\*{0,2} ([\w./-]{1,200})| is (main|master|develop)\b)"
    r"|`([^`\s]{1,200})` (?:is |as )?\(?(?:the )?base branch"
)


class Spec(NamedTuple):
    title: str | None = None
    text: str = ""


def parse_spec(text: str) -> Spec:
    return Spec(project_title(frontmatter.split(text).keys), text)


def repositories(spec: Spec) -> tuple[Repository, ...]:
    lines = prose_lines(spec.text)
    tables = Tables(lines)
    rows = (tables.row(place) for place, line in enumerate(lines) if "|" in line)
    if found := tuple(filter(None, (repository_of(row) for row in rows if row and "base" in row))):
        return found
    said = (next(filter(None, one.groups())) for one in re.finditer(_IN_WORDS, "\n".join(lines)))
    bases = {ref(base) for base in said} - {""}
    # Two different ones belong to repositories that prose does not tell apart.
    return (Repository("", bases.pop()),) if len(bases) == 1 else ()
