"""tmux 3.2 or later. Text travels on stdin only, never as an argument that tmux would parse."""

import os
import re
import subprocess
from collections.abc import Sequence

from apm_tui.core.errors import Refusal
from apm_tui.core.screen import Screen
from apm_tui.system.terminal.base import NoAnswer, NoServer, Pane, Terminal, View

_TIMEOUT_SECONDS = 5
_NO_SERVER = ("no server running", "No such file or directory", "Connection refused", "server exited")
_OBSTACLES = {
    "pane_dead": "has no running program",
    "pane_in_mode": "is in copy mode",
    "pane_input_off": "has its input turned off",
    "pane_synchronized": "is synchronized with other panes",
}
_FIELDS = (
    *("pane_id", "socket_path", "pid", "pane_pid", "pane_tty", "pane_current_path", "pane_title"),
    *("session_name", "window_index", "pane_index", "window_name", "cursor_y", "bracket_paste_flag"),
    *_OBSTACLES,
)


def surrounding_server() -> str:
    """The socket of the tmux that we run inside, if we do."""
    return os.environ.get("TMUX", "").rsplit(",", 2)[0]


class Tmux(Terminal):
    def __init__(self, server: str = "") -> None:
        """Without an address: the server that we run inside, or else the user's default one."""
        self._server = server

    def pane_ids(self) -> list[str]:
        # A window that is linked into several sessions is listed once for each.
        return list(dict.fromkeys(self._run("list-panes", "-a", "-F", "#{pane_id}").split()))

    def look(self, pane_ids: Sequence[str]) -> dict[str, View]:
        views: dict[str, View] = {}
        wanted = [pane_id for pane_id in pane_ids if re.fullmatch("%[0-9]+", pane_id)]
        # tmux limits the length of a command line.
        for start in range(0, len(wanted), 12):
            views |= self._look(wanted[start : start + 12])
        return views

    def _look(self, pane_ids: Sequence[str]) -> dict[str, View]:
        mark = os.urandom(6).hex()  # no title, path or screen can hold it
        layout = "".join(f"{mark}#{{{field}}}" for field in _FIELDS) + mark
        commands: list[str] = []
        for pane_id in pane_ids:
            commands += ["display-message", "-p", "-t", pane_id, layout, ";"]
            commands += ["capture-pane", "-p", "-e", "-t", pane_id, ";"]
        try:
            parts = self._run(*commands).split(mark)[1:]
        except NoServer:
            raise
        except Refusal:
            existing = self.pane_ids()
            if set(pane_ids) <= set(existing):
                raise
            return self.look([pane_id for pane_id in pane_ids if pane_id in existing])
        views = {}
        for start in range(0, len(parts), len(_FIELDS) + 1):
            *values, styled = parts[start : start + len(_FIELDS) + 1]
            fields = dict(zip(_FIELDS, values, strict=True))
            screen = Screen(styled[1:-1], fields["pane_title"], int(fields["cursor_y"]))
            views[fields["pane_id"]] = View(_pane(fields), screen)
        return views

    def paste(self, pane: Pane, text: str) -> None:
        buffer = f"apm-tui-{os.urandom(8).hex()}"
        load = ("load-buffer", "-b", buffer, "-", ";")
        paste = f"paste-buffer -p -r -d -b {buffer} -t {pane.id}"
        self._if_unobstructed(pane, paste, otherwise=f"delete-buffer -b {buffer}", first=load, stdin=text)

    def press_enter(self, pane: Pane) -> None:
        # The byte itself: the key's name may be sent in an encoding that the program does not take.
        self._if_unobstructed(pane, f"send-keys -H -t {pane.id} 0d")

    def select(self, pane: Pane) -> None:
        self._run("select-window", "-t", pane.id, ";", "select-pane", "-t", pane.id)
        if _is_surrounding(pane.server) and self._run("list-clients"):
            self._run("switch-client", "-t", pane.id)

    def copy(self, text: str) -> bool:
        """Fill the paste buffer, which tmux also offers to the outer terminal's clipboard."""
        return self._run("load-buffer", "-w", "-", ";", "show-buffer", stdin=text) == text

    def _if_unobstructed(
        self, pane: Pane, command: str, otherwise: str = "", first: Sequence[str] = (), stdin: str = ""
    ) -> None:
        """The server checks and acts in one step, so copy mode cannot begin in between."""
        facts = "#{pid}/#{pane_pid}/" + "".join(f"#{{?{flag},x,}}" for flag in _OBSTACLES)
        unchanged = f"#{{==:{facts},{pane.server_pid}/{pane.pid}/}}"
        refuse = "display-message -p refused" + (f" ; {otherwise}" if otherwise else "")
        if self._run(*first, "if-shell", "-F", "-t", pane.id, unchanged, command, refuse, stdin=stdin):
            raise Refusal(f"pane {pane.id} stopped taking input")

    def _run(self, *arguments: str, stdin: str = "") -> str:
        command = ["tmux", "-u", *(["-S", self._server] if self._server else []), *arguments]
        try:
            done = subprocess.run(
                command, input=stdin.encode(), capture_output=True, timeout=_TIMEOUT_SECONDS
            )
        except subprocess.TimeoutExpired as error:
            raise NoAnswer("tmux does not answer") from error
        except FileNotFoundError as error:
            raise Refusal("tmux is not installed, so there are no panes to deliver to") from error
        except OSError as error:
            raise Refusal(f"tmux cannot be run: {error}") from error
        if done.returncode:
            complaint = done.stderr.decode(errors="replace").strip()
            if any(words in complaint for words in _NO_SERVER):
                raise NoServer("No tmux server is running. Start your agents inside tmux to bind them")
            raise Refusal(f"tmux refused: {complaint}")
        return done.stdout.decode(errors="replace")


def _pane(fields: dict[str, str]) -> Pane:
    return Pane(
        id=fields["pane_id"],
        server=fields["socket_path"],
        server_pid=int(fields["pid"]),
        pid=int(fields["pane_pid"] or 0),
        tty=fields["pane_tty"],
        label="{session_name}:{window_index}.{pane_index}".format_map(fields),
        window=fields["window_name"],
        directory=fields["pane_current_path"],
        obstacle=next((words for flag, words in _OBSTACLES.items() if fields[flag] not in ("", "0")), ""),
        own=fields["pane_id"] == os.environ.get("TMUX_PANE") and _is_surrounding(fields["socket_path"]),
        bracketed_paste={"0": False, "1": True}.get(fields["bracket_paste_flag"]),
    )


def _is_surrounding(server: str) -> bool:
    return os.path.realpath(server) == os.path.realpath(surrounding_server())
