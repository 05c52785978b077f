"""The pages of the Memory view, and the parts of files that some of them show."""

import re
from collections.abc import Iterator, Mapping
from typing import NamedTuple

from apm_tui.adapters.apm import frontmatter
from apm_tui.adapters.apm.markdown import prose_lines, sections
from apm_tui.adapters.apm.memory import Folders
from apm_tui.adapters.apm.names import ref
from apm_tui.adapters.apm.plan import project_title
from apm_tui.adapters.apm.project import Outline
from apm_tui.adapters.apm.stage_labels import stage_label
from apm_tui.adapters.apm.tables import Tables
from apm_tui.adapters.apm.tracker import repository_of
from apm_tui.core.model import Document, Repository
from apm_tui.core.text import natural

RULES_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
NOTES, RULES = "#notes", "#rules"
SUMMARIES = ("session-summary.md", "session.summary.md")
_GROUPS = ("Memory", "Stage summaries", "Task Logs", "Handoff Logs", "Other")


class Spec(NamedTuple):
    title: str | None = None
    repositories: tuple[Repository, ...] = ()


def body_of(text: str) -> str:
    return frontmatter.split(text).body.strip("\n")


def parse_rules(text: str) -> str:
    """Only the APM_RULES block: the rest of the file is the user's own."""
    opening = re.search(r"APM_RULES\s{0,8}\{", text)
    if not opening:
        return ""
    block = re.split(r"\}\s{0,8}// ?APM_RULES", text[opening.end() :], maxsplit=1)
    return (block[0] if len(block) > 1 else block[0].rpartition("}")[0] or block[0]).strip()


def parse_index(text: str) -> dict[str, str]:
    """The Index's summary of each Stage."""
    written = text.split("\n")
    return {
        label.ids[0]: "\n".join(written[part.start + 1 : part.end]).strip()
        for part in sections(prose_lines(text))
        if (label := stage_label(part.title))
    }


def parse_spec(text: str) -> Spec:
    return Spec(project_title(frontmatter.split(text).keys), _repositories(text))


def _repositories(text: str) -> tuple[Repository, ...]:
    """The base branches that a 1.1 Spec records, in a table or in words."""
    lines = prose_lines(text)
    tables = Tables(lines)
    rows = (tables.row(place) for place, line in enumerate(lines) if "|" in line)
    if found := tuple(filter(None, (repository_of(row) for row in rows if row and "base" in row))):
        return found
    said = re.search(
        r"(?i)base[ -]branch(?:[*:： |]|is\b|will be\b){0,12}`([^`\n]{1,200})`"
        r"|base[ -]branch\*{0,2}(?::\*{0,2} ([\w./-]{1,200})| is (main|master|develop)\b)"
        r"|`([^`\s]{1,200})` (?:is |as )?\(?(?:the )?base branch",
        text,
    )
    base = ref(next(filter(None, said.groups()))) if said else ""
    return (Repository("", base),) if base else ()


def summary_stage(path: str) -> str:
    """The Stage of `stage-02.summary.md`, or of a `summary.md` in its folder."""
    folder, _, name = path.lower().rpartition("/")
    if "summary" not in name or name.startswith("task"):
        return ""
    label = stage_label(name.replace(".", " ")) or stage_label(folder.rpartition("/")[2])
    return label.ids[0] if label else ""


def memory_documents(
    folders: Folders, shape: Outline, logs: Mapping[str, tuple[str, ...]]
) -> tuple[Document, ...]:
    found = {one.path: one for one in _task_logs(shape, logs)}
    others = [
        path for folder, names in folders for name in names if (path := f"{folder}/{name}") not in found
    ]
    documents = [*found.values(), *(_document(path, folders[0][0]) for path in sorted(others, key=natural))]
    return tuple(sorted(documents, key=lambda one: _GROUPS.index(one.group)))


def _task_logs(shape: Outline, logs: Mapping[str, tuple[str, ...]]) -> Iterator[Document]:
    for key, task, _ in shape.order:
        title = f"{task} {shape.planned[task].title}" if task in shape.planned else task
        for attempt, path in enumerate(logs.get(key, ()), 1):
            yield Document(path, title if attempt == 1 else f"{title} (log {attempt})", "Task Logs")


def _document(path: str, memory: str) -> Document:
    name = path[len(memory) + 1 : -len(".md")].removesuffix(".log")
    if name.lower() == "index":
        return Document(path, "Index", "Memory")
    if stage := summary_stage(path):
        return Document(path, f"Stage {stage}", "Stage summaries")
    if name.lower().startswith("handoffs/"):
        return Document(path, name.partition("/")[2].replace("/", " "), "Handoff Logs")
    return Document(path, name, "Other")
