"""Says "dirty" when the workspace may have changed: at once by file events, and surely by a slow scan."""

import os
import threading
from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path
from time import monotonic
from typing import TYPE_CHECKING, Literal

from apm_tui.system.heap import keep_heap_small
from apm_tui.system.watch_scan import Mount, Stamp, mounts, scan, stamp

if TYPE_CHECKING:
    from apm_tui.system.watch_events import Events

Health = tuple[Literal["live", "polling"], str]

TICK_SECONDS = 1.0
# A stat costs a few microseconds, so these paces keep a scan's share of the CPU the same at any size.
_ENTRIES_PER_TICK = {"live": 50, "polling": 200}
_LEAST_TICKS = {"live": 3, "polling": 1}
_GRACE_TICKS = 2  # how late an event may come
_RETRY_TICKS = 30
_LINKED_TICKS = 5
# Some file systems report only what this machine wrote, so one event that does come proves little.
_PROOFS = 5


class _Area:
    """One watched path. Each has its own pace, so that thousands of logs do not slow the bus's scan."""

    def __init__(self, path: str, recursive: bool) -> None:
        self.path = path
        self.recursive = recursive
        self.scanned_at = self.heard_at = monotonic()
        self.scan = scan(path, recursive)
        self.stamp = stamp(path)
        self.mounts: set[Mount] = set()
        self.unheard_since: float | None = None  # when a scan found a change whose event has yet to come

    def is_at_or_below(self, path: str) -> bool:
        return (self.path + os.sep).startswith(path + os.sep)

    def concerns(self, path: str) -> bool:
        if self.is_at_or_below(path):
            return True
        return path.startswith(self.path + os.sep) if self.recursive else os.path.dirname(path) == self.path


class Watcher:
    def __init__(self, on_dirty: Callable[[], None]) -> None:
        self.health: Health = ("live", "")
        self._on_dirty = on_dirty
        self._wanted: tuple[tuple[tuple[Path, bool], ...], tuple[Path, ...]] = ((), ())
        self._areas: dict[tuple[str, bool], _Area] = {}
        self._polled: dict[Path, Stamp] = {}
        self._wake = threading.Event()
        self._stopped = False
        self._lost = False
        self._fault = ""
        self._proofs_owed = 0  # changes that must come with an event before we call it live again
        self._listened_at = self._reread_at = 0.0
        self._thread = threading.Thread(target=self._run, name="watcher", daemon=True)

    def start(self) -> None:
        keep_heap_small()  # each watched folder brings threads
        self._thread.start()

    def stop(self) -> None:
        self._stopped = True
        self._wake.set()
        if self._thread.is_alive() and threading.current_thread() is not self._thread:
            # A hung network mount must not keep the program from ending.
            self._thread.join(timeout=5)

    def watch(self, paths: Sequence[tuple[Path, bool]], polled: Sequence[Path]) -> None:
        """Any path that is new brings one "dirty", since it may have changed after the caller read it."""
        wanted = (tuple(paths), tuple(polled))
        if wanted != self._wanted:
            self._wanted = wanted
            self._wake.set()

    def _run(self) -> None:
        from apm_tui.system.watch_events import Events

        events = Events(self._heard, self._missed)
        adopted = None
        try:
            while not self._stopped:
                self._wake.clear()
                wanted = self._wanted
                if wanted is not adopted:
                    self._adopt(wanted[0])
                    adopted = wanted
                # Every step runs, and listening comes first: what happens after a scan is then heard.
                if any([self._listen(events), self._scan(), self._poll(wanted[1]), self._judge()]):
                    self._dirty()
                if not self._stopped:
                    self._wake.wait(TICK_SECONDS)
        finally:
            events.close()

    def _adopt(self, paths: Sequence[tuple[Path, bool]]) -> None:
        keys = [(os.path.abspath(path), recursive) for path, recursive in paths]
        self._areas = {key: self._areas.get(key) or _Area(*key) for key in keys}
        self._listened_at = 0.0

    def _listen(self, events: "Events") -> bool:
        """Follow folders that came, went or were replaced. True if anything may have gone unheard."""
        now = monotonic()
        afresh, self._lost = self._lost, False
        retry = self._fault and now - self._listened_at > _RETRY_TICKS * TICK_SECONDS
        moved = []
        for area in self._areas.values():
            current = mounts(area.path, area.recursive, area.scan.closed)
            if afresh or current != area.mounts:
                area.mounts = current
                moved.append(area)
        if not (moved or retry or not self._listened_at):
            return False
        wanted = {mount for area in self._areas.values() for mount in area.mounts}
        self._fault = events.listen(wanted, afresh=afresh)
        self._listened_at = monotonic()
        for area in self._areas.values() if retry else moved:
            # What changed while nobody listened says nothing against the file system.
            area.heard_at = self._listened_at
        if moved:
            self._wake.set()  # a folder made while we began to listen sent no event, so look once more
        return bool(moved)

    def _scan(self) -> bool:
        changed = False
        mode = self.health[0]
        for area in self._areas.values():
            now = monotonic()
            own = stamp(area.path)
            changed |= own != area.stamp
            area.stamp = own
            ticks = max(_LEAST_TICKS[mode], len(area.scan.entries) / _ENTRIES_PER_TICK[mode])
            if now - area.scanned_at < ticks * TICK_SECONDS:
                continue
            found = scan(area.path, area.recursive)
            if found.entries != area.scan.entries and area.unheard_since is None:
                if area.heard_at < area.scanned_at:
                    area.unheard_since = now
                    area.heard_at = 0.0
                elif self._proofs_owed:
                    self._proofs_owed -= 1
            changed |= found != area.scan
            area.scan, area.scanned_at = found, now
        return changed

    def _poll(self, paths: Sequence[Path]) -> bool:
        before, self._polled = self._polled, {path: stamp(str(path)) for path in paths}
        return any(before.get(path) != found for path, found in self._polled.items())

    def _judge(self) -> bool:
        """Work out the health. True if the caller should look again."""
        now = monotonic()
        for area in self._areas.values():
            if area.unheard_since is not None and now - area.unheard_since > _GRACE_TICKS * TICK_SECONDS:
                area.unheard_since = None
                if not area.heard_at and not self._fault:
                    # A watch that died looks the same, so begin again before settling for the scan.
                    self._lost = self._lost or not self._proofs_owed
                    self._proofs_owed = _PROOFS
        link = next((link for area in self._areas.values() for link in area.scan.linked_folders), "")
        reason = (
            self._fault
            or (link and f"{os.path.basename(link)} is a link to a folder, which is not watched")
            or ("the file system did not report a change" if self._proofs_owed else "")
        )
        health: Health = ("polling" if reason else "live", reason)
        # We cannot see behind a link, so the reader, which knows whether it may, has to look.
        reread = bool(link) and now - self._reread_at > _LINKED_TICKS * TICK_SECONDS
        if reread:
            self._reread_at = now
        changed, self.health = health != self.health, health
        return changed or reread

    def _heard(self, path: str, is_folder: bool) -> None:
        areas = [area for area in self._areas.values() if area.concerns(path)]
        for area in areas:
            area.heard_at = monotonic()
        if areas:
            self._dirty()
        if is_folder and any(area.is_at_or_below(path) for area in areas):
            # A new folder can reuse the number of a deleted one, so its identity may not show this.
            self._missed()

    def _missed(self) -> None:
        self._lost = True
        self._wake.set()

    def _dirty(self) -> None:
        # An exception would end the thread that it came on, and with it all watching.
        with suppress(Exception):
            if not self._stopped:
                self._on_dirty()
