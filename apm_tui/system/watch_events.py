"""The operating system's file events, through watchdog."""

import errno
import logging
from collections.abc import Callable
from os import fsdecode

from watchdog import events
from watchdog.observers import Observer
from watchdog.observers.api import ObservedWatch

from apm_tui.system.watch_scan import Mount

# Opening and closing are left out: our own reads would wake us for ever.
_CHANGES: list[type[events.FileSystemEvent]] = [
    events.FileCreatedEvent,
    events.FileModifiedEvent,
    events.FileAttribEvent,
    events.FileMovedEvent,
    events.FileDeletedEvent,
    events.DirCreatedEvent,
    events.DirAttribEvent,
    events.DirMovedEvent,
    events.DirDeletedEvent,
    events.EventsLostEvent,
]
_LIMITS = {
    errno.ENOSPC: "the system's limit on watched folders is reached (fs.inotify.max_user_watches)",
    errno.EMFILE: "the system's limit on watchers is reached (fs.inotify.max_user_instances)",
}


class Events(events.FileSystemEventHandler):
    def __init__(self, on_change: Callable[[str, bool], None], on_lost: Callable[[], None]) -> None:
        """`on_change` gets a path and whether it is a folder. `on_lost` means that events were missed."""
        self._on_change = on_change
        self._on_lost = on_lost
        self._watches: dict[Mount, ObservedWatch] = {}
        self._warnings = _Warnings(on_lost)
        logging.getLogger("watchdog").addHandler(self._warnings)
        self._observer = Observer()
        self._observer.start()

    def listen(self, mounts: set[Mount], *, afresh: bool) -> str:
        """Listen to exactly these, and give the reason if any of them cannot be heard."""
        kept = {mount: watch for mount, watch in self._watches.items() if mount in mounts and not afresh}
        for mount in self._watches.keys() - kept.keys():
            self._observer.unschedule(self._watches[mount])
        self._watches = kept
        fault = ""
        for mount in mounts - kept.keys():
            try:
                kept[mount] = self._observer.schedule(
                    self, mount.folder, recursive=mount.recursive, event_filter=_CHANGES
                )
            except (FileNotFoundError, NotADirectoryError):
                self._on_lost()
            except OSError as error:
                fault = _LIMITS.get(error.errno or 0, f"{mount.folder} cannot be watched: {error.strerror}")
            except RuntimeError:
                fault = "the system's limit on threads is reached"
        return fault

    def close(self) -> None:
        self._observer.stop()
        self._observer.join()
        logging.getLogger("watchdog").removeHandler(self._warnings)

    def dispatch(self, event: events.FileSystemEvent) -> None:
        if isinstance(event, events.EventsLostEvent):
            self._on_lost()
            return
        for path in filter(None, (event.src_path, event.dest_path)):
            self._on_change(fsdecode(path), event.is_directory)


class _Warnings(logging.Handler):
    """watchdog only logs a limit that it meets after the start, and unhandled that would hit the screen."""

    def __init__(self, on_warning: Callable[[], None]) -> None:
        super().__init__(logging.WARNING)
        self._on_warning = on_warning

    def emit(self, record: logging.LogRecord) -> None:
        self._on_warning()
