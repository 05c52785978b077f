"""The Markdown that adapters put together from structured files."""

from collections.abc import Iterable

from apm_tui.core.text import fenced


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
