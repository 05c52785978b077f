"""The keys, as they are after the user's remapping."""

from apm_tui.ui.actions import ACTIONS, SCOPE_TITLES
from apm_tui.ui.keymap import Keymap
from apm_tui.ui.kit import marks
from apm_tui.ui.kit.page import TextPage
from apm_tui.ui.kit.paint import Row


def help_page(keymap: Keymap, first: str) -> TextPage:
    rows: list[Row] = []
    for scope in sorted(SCOPE_TITLES, key=lambda scope: scope != first):
        rows.append([(f" {SCOPE_TITLES[scope]}", "bold")])
        for action in keymap.actions.values():
            if action.scope == scope:
                rows.append([(f"  {keymap.shown(action.id):<9} ", "accent bold"), (action.help, "")])
        rows.append([])
    rows.append([(" Signs", "bold")])
    for signs in ([*marks.STATUS.items(), ("needs you", marks.NEEDS_YOU)], [*marks.LEVEL.items()]):
        rows.append(
            [
                ("  ", ""),
                *(span for name, mark in signs for span in (marks.spaced(mark), (f"{name}  ", ""))),
            ]
        )
    return TextPage(rows)


def keys_markdown() -> str:
    """The tables of docs/keys.md."""
    lines = []
    for scope, title in SCOPE_TITLES.items():
        lines += [f"## {title}", "", "| Keys | Id | Action |", "|---|---|---|"]
        for action in ACTIONS:
            if action.scope == scope:
                lines.append(
                    f"| {' '.join(f'`{key}`' for key in action.keys)} | `{action.id}` | {action.help} |"
                )
        lines.append("")
    return "\n".join(lines)
