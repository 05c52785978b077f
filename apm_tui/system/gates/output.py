"""A command's output as lines that are safe to show and to keep."""

import codecs
import re

from apm_tui.core.secrets import BLANK, KEY_OPENS, redact
from apm_tui.core.text import CONTROLS, without_escapes

MOST_LINES = 20_000
LONGEST_LINE = 1_000
_LONGEST_UNFINISHED = 16_000
_KEY_MATERIAL = re.compile(r"[A-Za-z0-9+/=]{16,}")
_OPEN_WORD = re.compile(r"(?<![\w+/=-])[\w+/=-]{8,}+\Z")


class Output:
    """One thread feeds it. `lines` is replaced and never changed, so any thread may read it."""

    def __init__(self) -> None:
        self.lines: list[str] = []
        self.version = 0
        self._decoder = codecs.getincrementaldecoder("utf-8")("replace")
        self._finished: list[str] = []
        self._unfinished = ""
        self._in_key = False

    def feed(self, data: bytes) -> None:
        text, newline, rest = (self._unfinished + self._decoder.decode(data)).rpartition("\n")
        if newline:
            self._finished = (self._finished + self._shown(text))[-MOST_LINES:]
        redrawn_at = max(0, rest.rfind("\r", 0, -1))  # a closing CR may be half of a CRLF
        self._unfinished = rest[redrawn_at : redrawn_at + _LONGEST_UNFINISHED]
        # A word that is still arriving may be the start of a secret.
        draft = "" if self._in_key else _OPEN_WORD.sub("", redact(_plain(self._unfinished)))
        self.lines = [*self._finished, draft[:LONGEST_LINE]] if draft else self._finished
        self.version += 1

    def close(self) -> None:
        if self._unfinished:
            self.feed(b"\n")

    def _shown(self, text: str) -> list[str]:
        text = _plain(text)
        lines = redact(text).split("\n")
        if self._in_key or "PRIVATE KEY" in text:
            lines = [self._outside_key(*pair) for pair in zip(text.split("\n"), lines, strict=True)]
        return [line[:LONGEST_LINE] for line in lines]

    def _outside_key(self, raw: str, redacted: str) -> str:
        """A private key spans lines, which may arrive apart."""
        inside = self._in_key
        if "-----END" in raw:
            self._in_key = False
        elif re.search(KEY_OPENS, raw):
            self._in_key = True
        elif inside and raw.strip() and ": " not in raw and not _KEY_MATERIAL.search(raw):
            self._in_key = False
        return _KEY_MATERIAL.sub(BLANK, redacted) if inside else redacted


def _plain(text: str) -> str:
    """Without colours, and with only the last state of a line that was drawn over."""
    text = without_escapes(text)
    if "\r" in text:
        text = "\n".join(line.rstrip("\r").rpartition("\r")[2] for line in text.split("\n"))
    return CONTROLS.sub("", text)
