"""A journal that came with a clone could hold approvals and test results that the user never gave."""

import os
from contextlib import suppress
from pathlib import Path

from apm_tui.system.files import Stamp, stamp_of
from apm_tui.system.folders import OUR_FOLDER


class Trust:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._untracked_at: list[Stamp] | None = None

    def doubt(self) -> str:
        """Why the journal must not be used; empty when it is ours."""
        folder = self._root / OUR_FOLDER
        journal = folder / "journal.sqlite"
        if folder.is_symlink() or journal.is_symlink():
            return f"{OUR_FOLDER} is or holds a link, so it is not used. Remove the link"
        if not journal.exists():
            return ""
        if not journal.is_file():
            return f"{OUR_FOLDER}/{journal.name} is not a regular file, so it is not used. Remove it"
        if self._is_tracked():
            return (
                f"git tracks {OUR_FOLDER}/, so the journal may be someone else's and is not used. Run "
                f"`git rm -r {OUR_FOLDER}`, or add `--cached` to keep it if it is yours"
            )
        return ""

    def _is_tracked(self) -> bool:
        """git is asked again once its index moves: a pull overwrites an ignored file without a word."""
        indexes = []
        for folder in (self._root, *self._root.parents):
            with suppress(OSError):
                indexes.append(stamp_of(os.stat(f"{folder}/.git/index")))
                break
        if indexes != self._untracked_at:
            from apm_tui.system.git.runner import tracks

            if tracks(self._root, OUR_FOLDER):
                return True
            self._untracked_at = indexes
        return False
