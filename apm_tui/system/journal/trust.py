"""A journal that came with a clone could hold approvals and test results that the user never gave."""

from pathlib import Path

from apm_tui.system.folders import OUR_FOLDER


class Trust:
    def __init__(self, root: Path) -> None:
        self._root = root
        self._tracked: bool | None = None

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
        if self._tracked is not False:
            from apm_tui.system.git.runner import tracks

            self._tracked = tracks(self._root, OUR_FOLDER)
        if self._tracked:
            return (
                f"git tracks {OUR_FOLDER}/, so the journal may be someone else's and is not used. Run "
                f"`git rm -r {OUR_FOLDER}`, or add `--cached` to keep it if it is yours"
            )
        return ""
