"""Finding text in a diff's lines, folded files included."""

import re
from collections.abc import Sequence

from apm_tui.ui.views.review.outline import Place, Section


def pattern_for(query: str) -> re.Pattern[str]:
    """Plain text, in any case unless it has a capital."""
    return re.compile(re.escape(query), re.IGNORECASE if query == query.lower() else 0)


def matches(sections: Sequence[Section], pattern: re.Pattern[str]) -> list[Place]:
    return [
        Place(file, row)
        for file, section in enumerate(sections)
        for start, hunk in zip(section.starts, section.file.hunks, strict=True)
        for row, text in enumerate(hunk.rows, start)
        if pattern.search(text, 1)
    ]
