"""A stand-in agent program: `python claude FOLDER LOOK [HABIT...]`, where `claude` is a link to this file.

It writes what happens to FOLDER/events, and changes its state to whatever word FOLDER/orders gives it.
"""

import codecs
import json
import os
import select
import sys
import time
import tty
import unicodedata
from pathlib import Path

FOLDER, LOOK, HABITS = Path(sys.argv[1]), sys.argv[2], sys.argv[3:]
PASTE_START, PASTE_END = "\x1b[200~", "\x1b[201~"
SCREENS = {
    "dialog": [" Do you want to proceed?", " ❯ 1. Yes", "   2. No"],
    "strange": ["Shall the moon be sold", "", "( ) aye   ( ) nay"],
}


def record(kind, text=""):
    with (FOLDER / "events").open("a") as events:
        events.write(json.dumps([kind, text]) + "\n")


def wrapped(text, columns):
    rows = []
    for line in text.expandtabs(4).split("\n"):
        rows.append("")
        used = 0
        for character in line:
            size = 2 if unicodedata.east_asian_width(character) in "WF" else 1
            if used + size > columns:
                rows.append("")
                used = 0
            rows[-1] += character
            used += size
    return rows


class Agent:
    def __init__(self):
        self.state = "idle"
        self.draft = self.shown = self.last = ""
        self.pasted_at = 0.0

    def draw(self):
        columns, height = os.get_terminal_size()
        sign = {"ruled": "❯", "bare": "›", "framed": ">"}[LOOK]
        rows = [f"{sign} {row}" for row in wrapped(self.last, columns - 4)[:1] if row]
        if self.state in SCREENS:
            rows += ["", *SCREENS[self.state]]
            cursor = len(rows)
        else:
            rows += ["", "✻ Thinking… (esc to interrupt)" if self.state == "busy" else "", ""]
            lines = wrapped(self.shown, columns - 6)[-12:] if self.shown else ["\x1b[2mAsk me\x1b[0m"]
            box = [f"{' ' if place else sign} {line}" for place, line in enumerate(lines)]
            rule = "─" * (columns - 2)
            if LOOK == "framed":
                box = [f"│ {line}\x1b[{columns}G│" for line in box]
            above, below = {"ruled": (rule, rule), "bare": ("", ""), "framed": (f"╭{rule}╮", f"╰{rule}╯")}[
                LOOK
            ]
            rows += [above, *box, below, "  model: stand-in"]
            cursor = len(rows) - (0 if "parked-cursor" in HABITS else 2)
        cursor -= max(len(rows) - height, 0)
        print("\x1b[H\x1b[J" + "\r\n".join(rows[-height:]) + f"\x1b[{cursor}H", end="", flush=True)

    def paste(self, text):
        record("paste", text)
        self.pasted_at = time.monotonic()
        self.state = next((one[6:] for one in HABITS if one.startswith("turns-")), self.state)
        if self.state in SCREENS or "blind" in HABITS:
            return
        self.type("oops " if "user-types" in HABITS else "")
        self.draft += text
        self.shown += f"[Pasted text #1 +{text.count(chr(10))} lines]" if "folds" in HABITS else text

    def type(self, text):
        self.draft += text
        self.shown += text

    def enter(self):
        record("enter")
        hasty = "wary" in HABITS and time.monotonic() - self.pasted_at < 0.04
        if self.state in SCREENS:
            record("approved")
        elif "deaf" not in HABITS and not hasty and self.draft.endswith(" "):
            record("message", self.draft[:-1])
            self.last, self.draft, self.shown = self.draft, "", ""

    def take(self, pending):
        """Acts on the input, and returns the part of it that is not whole yet."""
        while pending:
            if PASTE_START.startswith(pending[:6]):
                if PASTE_END not in pending:
                    break
                text, _, pending = pending[6:].partition(PASTE_END)
                self.paste(text)
                continue
            if pending[0] in "\r\n":
                self.enter()
            else:
                self.type(pending[0])
            pending = pending[1:]
        return pending

    def run(self):
        if "cooked" not in HABITS:
            tty.setraw(0)
            print("\x1b[?2004h", end="")
        orders = os.open(FOLDER / "orders", os.O_RDWR)
        decoder, pending = codecs.getincrementaldecoder("utf-8")(), ""
        while True:
            self.draw()
            if orders in select.select([0, orders], [], [])[0]:
                self.state = os.read(orders, 100).decode()
            else:
                pending = self.take(pending + decoder.decode(os.read(0, 65536)))


if __name__ == "__main__":
    Agent().run()
