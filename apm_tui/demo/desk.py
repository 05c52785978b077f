"""The scripted agents' hands: files and git in a project of our own making."""

import os
from contextlib import suppress
from pathlib import Path

from apm_tui.core.errors import Failure
from apm_tui.demo.story import Change

# Set when we are run from a git hook or alias. They would turn our commits on the user's own repository.
_OTHER_REPOSITORY = (
    "GIT_DIR",
    "GIT_WORK_TREE",
    "GIT_INDEX_FILE",
    "GIT_COMMON_DIR",
    "GIT_OBJECT_DIRECTORY",
    "GIT_NAMESPACE",
)
_NO_USER_CONFIG = {
    "GIT_CONFIG_GLOBAL": os.devnull,
    "GIT_CONFIG_NOSYSTEM": "1",
    "GIT_CONFIG_COUNT": "0",
    "GIT_CONFIG_PARAMETERS": "",
}
_OPTIONS = (
    f"core.hooksPath={os.devnull}",
    f"core.excludesFile={os.devnull}",
    f"core.attributesFile={os.devnull}",
    "commit.gpgSign=false",
    "maintenance.auto=false",
)


class Desk:
    def __init__(self, root: Path) -> None:
        self.root = root
        # GitPython can add to git's environment, but cannot take anything out of it.
        for name in _OTHER_REPOSITORY:
            os.environ.pop(name, None)

    def write(self, path: str, text: str) -> None:
        file = self.root / path
        file.parent.mkdir(parents=True, exist_ok=True)
        file.write_bytes(text.encode(errors="replace"))

    def git(self, agent: str, *arguments: str, under: str = "") -> None:
        try:
            from git import Git, GitError
        except ImportError as error:
            raise Failure("The demo needs git, which was not found on PATH") from error

        author = {
            f"GIT_{role}_{part}": value
            for role in ("AUTHOR", "COMMITTER")
            for part, value in (("NAME", f"{agent} (scripted)"), ("EMAIL", f"{agent}@demo.invalid"))
        }
        options = [word for option in _OPTIONS for word in ("-c", option)]
        try:
            Git(self.root / under).execute(["git", *options, *arguments], env=_NO_USER_CONFIG | author)
        except GitError as error:
            raise Failure(f"git {arguments[0]} failed in the demo: {error}") from error

    def merge(self, agent: str, branch: str, subject: str) -> None:
        """One that fails is taken back, so that it can be tried again."""
        try:
            self.git(agent, "merge", "--quiet", "--no-ff", "--message", subject, branch)
        except Failure:
            with suppress(Failure):  # it may never have begun
                self.git(agent, "merge", "--abort")
            raise

    def commit(self, agent: str, change: Change, under: str = "") -> None:
        for edit in change.edits:
            file = self.root / under / edit.path
            text = file.read_text(encoding="utf-8") if file.exists() else ""
            self.write(str(file), text.replace(edit.old, edit.new) if edit.old else text + edit.new)
        self.git(agent, "add", "--all", under=under)
        self.git(agent, "commit", "--quiet", "--allow-empty", "--message", change.subject, under=under)
