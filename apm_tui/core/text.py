"""Small text rules that every layer shares."""

import re
from _blake2 import blake2b  # hashlib's own, without the milliseconds that it takes to load OpenSSL
from collections.abc import Sequence

# C0 and C1 controls but tab and newline, bidi overrides, and surrogates that no terminal can print.
CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]")
_ESCAPES = r"\x1b(?:\[[0-?]{0,64}[ -/]{0,4}[@-~]|\][^\x07\x1b\n]{0,2000}(?:\x07|\x1b\\)|[()][\w])"
_NUMBERS = re.compile(r"([0-9]{1,18})")
_AGE_UNITS = (("d", 86400), ("h", 3600), ("m", 60))


def unix_lines(text: str) -> str:
    return text.replace("\r\n", "\n").replace("\r", "\n")


def clean(text: str) -> str:
    """Text that is safe for a terminal, a clipboard or a pane."""
    return CONTROLS.sub("", unix_lines(text))


def without_escapes(text: str) -> str:
    """Without the whole sequences that colour it or set a title, where `clean` would leave their letters."""
    return re.sub(_ESCAPES, "", text)


def one_line(text: str) -> str:
    return " ".join(clean(text).split())


def digest(*parts: str) -> str:
    return blake2b("\0".join(parts).encode(errors="replace"), digest_size=12).hexdigest()


def natural(identifier: str) -> tuple[str | int, ...]:
    """A sort key that puts 1.9 before 1.10."""
    parts = _NUMBERS.split(identifier)
    return tuple(int(part) if place % 2 else part for place, part in enumerate(parts))


def plural(count: int, noun: str) -> str:
    return f"{count:,} {noun}" if count == 1 else f"{count:,} {noun}s"


def listed(names: Sequence[str], most: int = 5) -> str:
    rest = len(names) - most
    return ", ".join(names[:most]) + (f" and {rest:,} more" if rest > 0 else "")


def duration(seconds: float) -> str:
    for unit, size in _AGE_UNITS:
        if seconds >= size:
            return f"{int(seconds // size)}{unit}"
    return f"{max(0, int(seconds))}s"


def shortened(text: str, most: int) -> str:
    return text if len(text) <= most else text[: most - 1].rstrip() + "…"


def indent_of(line: str) -> int:
    return len(line) - len(line.lstrip())


def fenced(text: str, language: str = "") -> str:
    """A Markdown block of code that nothing in the text can close."""
    fence = "`" * max((len(run) + 1 for run in re.findall("`{3,}", text)), default=3)
    return f"{fence}{language}\n{text}\n{fence}"


def shared_ends(old: Sequence[str], new: Sequence[str]) -> tuple[int, int]:
    """How many items the two share at their start, and how many more at their end."""
    head = _shared_start(old, new)
    return head, _shared_start(old[head:][::-1], new[head:][::-1])


def _shared_start(old: Sequence[str], new: Sequence[str]) -> int:
    unlike = (count for count, (a, b) in enumerate(zip(old, new, strict=False)) if a != b)
    return next(unlike, min(len(old), len(new)))
