"""The pages of the Memory view, and the parts of files that some of them show."""

import re
from collections.abc import Iterator, Mapping, Sequence

from apm_tui.adapters.apm import frontmatter
from apm_tui.adapters.apm.home import Home, value_of
from apm_tui.adapters.apm.markdown import sections
from apm_tui.adapters.apm.memory import Folders
from apm_tui.adapters.apm.project import Outline
from apm_tui.adapters.apm.stage_labels import stage_label
from apm_tui.adapters.apm.tracker import Tracker, parse_tracker
from apm_tui.adapters.markup import prose_lines
from apm_tui.core.model import Document
from apm_tui.core.text import natural
from apm_tui.system.files import Files

RULES_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
NOTES, RULES = "#notes", "#rules"
SUMMARIES = ("session-summary.md", "session.summary.md")
_GROUPS = ("Memory", "Stage summaries", "Task Logs", "Handoff Logs", "Other")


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
    text = body_of(text)
    written = text.split("\n")
    return {
        label.ids[0]: "\n".join(written[part.start + 1 : part.end]).strip()
        for part in sections(prose_lines(text))
        if (label := stage_label(part.title))
    }


def document(files: Files, path: str) -> str:
    if path.endswith(NOTES):
        return value_of(files, path.removesuffix(NOTES), parse_tracker, Tracker()).notes
    if path.endswith(RULES):
        return value_of(files, path.removesuffix(RULES), parse_rules, "")
    return value_of(files, path, body_of, "")


def project_documents(home: Home, tracker: Tracker, *, with_rules: bool) -> Iterator[Document]:
    for name in ("spec", "plan"):
        if f"{name}.md" in home.names:
            yield Document(home.path(f"{name}.md"), name.title(), "Project", scope=True)
    # One rules file is often a copy of another, or a link to it.
    rules = {document(home.files, name + RULES): name for name in RULES_FILES[::-1] if with_rules}
    names = sorted(name for text, name in rules.items() if text)
    for name in names:
        yield Document(name + RULES, "Rules" if len(names) == 1 else f"Rules ({name})", "Project", scope=True)
    if tracker.notes:
        yield Document(home.path("tracker.md") + NOTES, "Tracker notes", "Project")
    for name in SUMMARIES:
        if name in home.names:
            yield Document(home.path(name), "Session summary", "Project")


def stray_documents(home: Home) -> Iterator[Document]:
    for lowered, name in home.names.items():
        if lowered.endswith(".md") and lowered not in ("spec.md", "plan.md", "tracker.md", *SUMMARIES):
            yield Document(home.path(lowered), name[: -len(".md")], "Other")


def stage_summaries(files: Files, pages: Sequence[Document]) -> dict[str, str]:
    """From the pages of `memory_documents`: a Stage's own file, or else its part of the Index."""
    summaries: dict[str, str] = {}
    for page in pages:
        if page.group == "Memory":
            summaries.update(value_of(files, page.path, parse_index, dict[str, str]()))
        elif page.group == "Stage summaries":
            summaries[summary_stage(page.path)] = document(files, page.path)
        else:
            break
    return summaries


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
