"""The one table of keys. It feeds dispatch, the footer, help, the palette, remapping and the docs."""

from typing import NamedTuple


class Action(NamedTuple):
    id: str
    keys: tuple[str, ...]  # characters, or Textual's names for keys that have none
    short: str  # for the footer
    help: str
    scope: str  # a view's own scope wins over the shared ones for the same key


SHARED_SCOPES = ("decide", "agents", "move", "app")
SCOPE_TITLES = {
    "decide": "Review and decide",
    "agents": "Agents",
    "move": "Move",
    "app": "Anywhere",
    "review": "In the diff",
    "graph": "In the graph",
    "stages": "In Stages",
}


def _scope(scope: str, *rows: tuple[str, str, str, str]) -> list[Action]:
    return [Action(name, tuple(keys.split()), short, words, scope) for name, keys, short, words in rows]


ACTIONS = (
    *_scope(
        "decide",
        ("diff", "d", "diff", "Read the diff"),
        ("tests", "t", "tests", "Run the tests, or cancel the run"),
        ("gates", "T", "gates", "Pick, add or change a quality gate and run it"),
        ("approve", "a", "approve", "Approve and deliver; on a question, answer it"),
        ("answer", "w", "answer", "Answer a question in your own words, or pick an answer"),
        ("approve_copy", "y", "copy", "Approve and copy, without sending"),
        ("approve_note", "n", "note", "Approve with a note for the recipient"),
        ("override", "A", "override", "Approve despite failed checks, with a reason"),
        ("bounce", "b", "bounce", "Bounce to the sender"),
        ("mark_sent", "m", "mark sent", "Record that you delivered it by hand"),
        ("requeue", "z", "requeue", "Put it back in the queue; what was sent stays sent"),
    ),
    *_scope(
        "agents",
        ("next_step", "s", "next step", "Hand over the next step's command"),
        ("own_task", "u", "your part", "Claim, hand back or report a Task, where you can own one"),
        ("bind", "p", "bind pane", "Tie an agent to a tmux pane"),
        ("jump", "o", "go to pane", "Jump to an agent's pane"),
        ("handoff", "H", "handoff", "Ask an agent to hand off to a new chat"),
        ("recover", "r", "recover", "Ask an agent to recover its context"),
    ),
    *_scope(
        "move",
        ("down", "j down", "down", "Down"),
        ("up", "k up", "up", "Up"),
        ("page_down", "pagedown space ctrl+d", "page", "A page down"),
        ("page_up", "pageup ctrl+u", "page up", "A page up"),
        ("top", "g home", "top", "To the top"),
        ("end", "G end", "end", "To the end"),
        ("detail_down", "J", "scroll", "Scroll the detail down"),
        ("detail_up", "K", "scroll up", "Scroll the detail up"),
        ("next_tab", "] tab", "tab", "Next tab"),
        ("previous_tab", "[ shift+tab", "tab", "Previous tab"),
        ("open", "enter", "open", "Go in, or jump to a finding's place"),
        ("back", "escape", "back", "Go back"),
        ("zoom", "+", "zoom", "Give the detail the whole window"),
    ),
    *_scope(
        "app",
        ("inbox", "1", "Inbox", "Inbox"),
        ("graph", "2", "Graph", "Graph"),
        ("stages", "3", "Stages", "Stages"),
        ("memory", "4", "Memory", "Memory"),
        ("journal", "5", "Journal", "Journal"),
        ("find", "/", "find", "Search Tasks, messages, Memory and the journal"),
        ("palette", ": ctrl+p", "commands", "All commands, the agents' too"),
        ("switch", "P", "switch", "Open another plan, archive or system"),
        ("problems", "!", "problems", "List the workspace's Problems"),
        ("theme", "ctrl+t", "theme", "Switch between dark and light"),
        ("reload", "R", "reload", "Read everything again"),
        ("help", "?", "keys", "Show the keys"),
        ("suspend", "ctrl+z", "suspend", "Suspend to the shell"),
        ("quit", "q ctrl+c ctrl+q", "quit", "Quit"),
    ),
    *_scope(
        "stages",
        ("export", "x", "export", "Save the Stage's dossier as Markdown"),
    ),
    *_scope(
        "graph",
        ("to_dependency", "h left", "needs", "Follow an edge to what this Task needs"),
        ("to_dependent", "l right", "blocks", "Follow an edge to what it blocks"),
        ("next_stage", "]", "Stage", "Next Stage"),
        ("previous_stage", "[", "Stage", "Previous Stage"),
    ),
    *_scope(
        "review",
        ("comment", "c", "comment", "Comment on the line or range, or edit the draft there"),
        ("range", "v", "range", "Start or drop a range"),
        ("delete_comment", "D", "delete", "Delete a comment on this line"),
        ("next_comment", "}", "comment", "Next comment"),
        ("previous_comment", "{", "comment", "Previous comment"),
        ("viewed", "x", "viewed", "Mark the file viewed and move on, or unmark it"),
        ("since", "d", "whole/since", "Switch between the whole diff and what changed since your bounce"),
        ("next_hunk", "l", "hunk", "Next hunk"),
        ("previous_hunk", "h", "hunk", "Previous hunk"),
        ("next_file", "] tab", "file", "Next file"),
        ("previous_file", "[ shift+tab", "file", "Previous file"),
        ("files", "f", "files", "Pick a file"),
        ("fold", "z", "fold", "Fold or unfold the file"),
        ("more_context", "=", "context", "Show more lines around the hunk"),
        ("whole_file", "F", "whole file", "Show the whole file"),
        ("split", "s", "split", "Switch between unified and side by side"),
        ("old_side", "left", "old", "Side by side: go to the old side"),
        ("new_side", "right", "new", "Side by side: go to the new side"),
        ("whitespace", "w", "whitespace", "Hide or show whitespace changes"),
        ("next_commit", ".", "next commit", "Next commit"),
        ("previous_commit", ",", "previous", "Previous commit"),
        ("commits", "C", "commits", "Pick a commit"),
        ("search", "/", "search", "Search the diff"),
        ("next_match", "n", "next", "Next match"),
        ("previous_match", "N", "previous", "Previous match"),
        ("editor", "e", "editor", "Open the line in $EDITOR"),
    ),
)
