"""Markdown that any adapter needs: finding its prose, and putting it together from structured files."""

from collections.abc import Iterable

from apm_tui.core.text import fenced


def prose_lines(text: str) -> list[str]:
    """The lines, with fenced code and comments blanked. What is never closed hides nothing."""
    lines = text.split("\n")
    if "｜" in text:  # a table drawn with full-width bars
        lines = [line.replace("｜", "|") if line.lstrip().startswith("｜") else line for line in lines]
    if "```" not in text and "~~~" not in text and "<!--" not in text:
        return lines
    closer, opened = "", 0
    for place, line in enumerate(lines):
        line = line.strip()
        if not closer:
            opened = place
            if line.startswith(("```", "~~~")) and "`" not in line.lstrip("`"):
                closer = line[: len(line) - len(line.lstrip(line[0]))]
                continue
            if not line.startswith("<!--"):
                continue
            closer = "-->"
        if closer in line if closer == "-->" else line.startswith(closer) and not line.strip(closer[0]):
            lines[opened : place + 1] = [""] * (place + 1 - opened)
            closer = ""
    return lines


def blocks(*parts: str) -> str:
    return "\n\n".join(filter(None, parts))


def bullets(items: Iterable[str]) -> str:
    return "\n".join("- " + item.replace("\n", "\n  ") for item in items)


def section(heading: str, body: str) -> str:
    return f"## {heading}\n\n{body}" if body else ""


def labelled(*pairs: tuple[str, str]) -> str:
    return bullets(f"**{name}:** {value}" for name, value in pairs if value)


def as_markdown(path: str, text: str) -> str:
    """A Markdown file as it is, any other as a block of code."""
    suffix = path.rpartition(".")[2].lower()
    if suffix == "md":
        return text
    return fenced(text.rstrip(), suffix if suffix.isalnum() else "")
