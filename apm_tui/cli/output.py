"""Results go to stdout and all else to stderr, never with a control character from a file."""

import json
import sys

from apm_tui.core.text import CONTROLS, clean


def show(text: str) -> None:
    print(clean(text))


def tell(text: str) -> None:
    print(clean(text), file=sys.stderr)


def show_json(value: object) -> None:
    text = json.dumps(value, ensure_ascii=False, indent=2 if sys.stdout.isatty() else None)
    print(CONTROLS.sub(lambda found: f"\\u{ord(found[0]):04x}", text))
