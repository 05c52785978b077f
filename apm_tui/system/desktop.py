"""Desktop notifications. Titles come from agents' files, so they travel as data, never inside a script."""

import html
import os
import subprocess
import sys
from contextlib import suppress

from apm_tui.core.text import one_line

_MOST_CHARACTERS = 300
_APPLESCRIPT = "on run argv\ndisplay notification (item 2 of argv) with title (item 1 of argv)\nend run"
# Windows shows toasts only for a registered application, so PowerShell's own id is used.
_TOAST = r"""
$m = [Windows.UI.Notifications.ToastNotificationManager,Windows.UI.Notifications,ContentType=WindowsRuntime]
$toast = $m::GetTemplateContent('ToastText02')
$lines = $toast.GetElementsByTagName('text')
$null = $lines.Item(0).AppendChild($toast.CreateTextNode($env:APM_TUI_TITLE))
$null = $lines.Item(1).AppendChild($toast.CreateTextNode($env:APM_TUI_BODY))
$id = '{1AC14E77-02E7-4E5D-B744-2EB1AE5198B7}\WindowsPowerShell\v1.0\powershell.exe'
$m::CreateToastNotifier($id).Show([Windows.UI.Notifications.ToastNotification]::new($toast))
"""


def notify(title: str, body: str) -> None:
    """Blocks for a moment, and does nothing where there is no desktop."""
    title, body = (one_line(text)[:_MOST_CHARACTERS] for text in (title, body))
    variables: dict[str, str] = {}
    if sys.platform == "darwin":
        command = ["osascript", "-e", _APPLESCRIPT, "--", title, body]
    elif sys.platform == "win32":
        command = ["powershell.exe", "-NoProfile", "-NonInteractive", "-Command", _TOAST]
        variables = {"APM_TUI_TITLE": title, "APM_TUI_BODY": body}
    else:
        # notify-send expands backslashes in the body, and the desktop then reads it as markup.
        markup = html.escape(body, quote=False).replace("\\", "\\\\")
        command = ["notify-send", "--app-name=apm-tui", "--", title, markup]
    with suppress(OSError, subprocess.TimeoutExpired):
        subprocess.run(command, input=b"", capture_output=True, env=os.environ | variables, timeout=5)
