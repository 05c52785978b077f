"""Which pull request is an issue's work. kugetsu has no syntax for it, so any mention counts."""

import re
from collections.abc import Mapping

from apm_tui.system.forge.issues import Issue

_MENTIONED, _ANNOUNCED, _CLOSES = range(3)


def linked_pulls(issues: Mapping[int, Issue], repository: str) -> dict[int, list[Issue]]:
    """By issue, the likeliest first: open, then merged, then by the firmer link, then the newer."""
    name = re.escape(repository)
    reference = re.compile(
        r"(?:\b(close[sd]?|fix(?:e[sd])?|resolve[sd]?):? )?"
        rf"(?:(?<![\w/&-])(?:{name})?[#!]|(?:\bhttps?://[^\s/]{{1,255}}(?:/[\w.-]{{1,100}}){{0,3}}?)/{name}/(?:issues|pulls?)/)"
        r"([0-9]{1,9})\b",
        re.I,
    )
    strengths: dict[int, dict[int, int]] = {}

    def link(issue: Issue, pull: Issue, strength: int) -> None:
        if pull.pull and not issue.pull:
            known = strengths.setdefault(issue.number, {})
            known[pull.number] = max(strength, known.get(pull.number, strength))

    for source in issues.values():
        if source.pull:
            texts = [source.title, source.body]
        else:
            texts = [event.text for event in source.thread or () if event.kind == "comment"]
        for closing, number in reference.findall("\n".join(texts)):
            if target := issues.get(int(number)):
                link(source, target, _ANNOUNCED)
                link(target, source, _CLOSES if closing else _MENTIONED)
    return {
        number: sorted(
            (issues[pull] for pull in known),
            key=lambda pull: (pull.pull == "open", pull.pull == "merged", known[pull.number], pull.number),
            reverse=True,
        )
        for number, known in strengths.items()
    }
