"""The glyph and role of each state, so that none is told by colour alone."""

from apm_tui.core.model import Level, TaskStatus
from apm_tui.ui.kit.paint import Row, Span

STATUS: dict[TaskStatus, Span] = {
    "done": ("✓", "good"),
    "active": ("●", "accent"),
    "ready": ("◇", "info"),
    "waiting": ("○", "muted"),
    "failed": ("✗", "bad"),
    "planned": ("·", "muted"),
    "unknown": ("?", "special"),
}
LEVEL: dict[Level, Span] = {
    "pass": ("✓", "good"),
    "info": ("·", "muted"),
    "warn": ("!", "warn"),
    "fail": ("✗", "bad"),
    "unknown": ("?", "special"),
}
NEEDS_YOU: Span = ("◆", "warn")


def spaced(mark: Span) -> Span:
    return f"{mark[0]} ", mark[1]


def progress(done: int, total: int, width: int) -> Row:
    filled = width * done // total if total else 0
    return [("━" * filled, "good" if done == total else "accent"), ("┄" * (width - filled), "faint")]
