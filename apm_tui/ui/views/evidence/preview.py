"""The diff beside the list, drawn as the review draws it."""

from apm_tui.core.diff import Diff
from apm_tui.ui.kit.paint import Row
from apm_tui.ui.kit.view import Shell
from apm_tui.ui.views.review.browser import Browser
from apm_tui.ui.views.review.outline import Section


class Preview(Browser):
    def __init__(self, shell: Shell, diff: Diff) -> None:
        super().__init__(shell)
        self.diff = diff
        self.replace(slice(None), [Section(file) for file in diff.files])
        self.page.show_file(next((place for place, one in enumerate(self.sections) if not one.folded), 0))

    def title(self, width: int) -> Row:
        return ()

    def nothing(self) -> str:
        return ""
