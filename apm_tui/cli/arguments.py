"""The commands and their options. Each names the function that runs it, which is imported only then."""

from argparse import SUPPRESS, ArgumentParser, Namespace
from collections.abc import Callable, Sequence
from pathlib import Path

from apm_tui import __version__
from apm_tui.adapters.registry import SYSTEM_NAMES

_ID = "a message's id from `status`, such as backend-agent/report or stage/2"
Declare = Callable[[ArgumentParser], object]


def _argument(*names: str, **options: object) -> Declare:
    return lambda parser: parser.add_argument(*names, **options)  # type: ignore[arg-type]


def _flag(name: str, words: str) -> Declare:
    return _argument(name, action="store_true", help=words)


def _forge_arguments(parser: ArgumentParser) -> None:
    from apm_tui.cli.forge import add_arguments

    add_arguments(parser)


_MESSAGE = _argument("id", metavar="ID", help=_ID)
_SUBJECT = _argument("id", metavar="ID", help=f"{_ID}; or task/2.1")
_AGENT = _argument("slug", metavar="SLUG", help="an agent's slug, or `manager`")
_JSON = _flag("--json", "print JSON")
_SEND = _flag("--send", "deliver it to the bound pane, or post it to the forge")
COMMANDS: dict[str, tuple[str, str, tuple[Declare, ...]]] = {
    "demo": (
        "dashboard:demo",
        "open a sample project with scripted agents",
        (_argument("--dir", type=Path, help="build it in this empty folder, and keep it"),),
    ),
    "status": (
        "status:status",
        "show what waits, and progress",
        (_JSON, _flag("--line", "print one short line for a status bar or a prompt")),
    ),
    "diff": (
        "evidence:diff",
        "print the work behind a message",
        (_SUBJECT, _flag("--raw", "keep secrets and control characters, for `git apply`")),
    ),
    "check": (
        "evidence:check",
        "check a message's claims against the evidence",
        (
            _SUBJECT,
            _JSON,
            _argument("--run", dest="test_command", metavar="COMMAND", help="run this as the tests first"),
            _argument(
                "--gate", metavar="NAME", help="run this gate first; with --run, the gate that it counts as"
            ),
        ),
    ),
    "approve": (
        "verdicts:approve",
        "approve, and print the text to deliver",
        (
            _argument("ids", metavar="ID", nargs="+", help=f"{_ID}; several reports give one command"),
            _argument("--override", metavar="REASON", default="", help="approve despite failed checks"),
            _argument("-m", "--note", metavar="TEXT", default="", help="raise a concern with the recipient"),
            _SEND,
        ),
    ),
    "bounce": (
        "verdicts:bounce",
        "return a message to its sender, and print the text to deliver",
        (
            _MESSAGE,
            _argument("-m", "--message", metavar="TEXT", required=True, help="what should change"),
            _SEND,
        ),
    ),
    "answer": (
        "verdicts:answer",
        "answer a question, and print the text to deliver",
        (_MESSAGE, _argument("text", metavar="TEXT"), _SEND),
    ),
    "requeue": ("verdicts:requeue", "make a message pending again; what was sent stays sent", (_MESSAGE,)),
    "bind": (
        "panes:bind",
        "tie an agent to a tmux pane",
        (_AGENT, _argument("pane", metavar="PANE", help="a pane id, such as %%7")),
    ),
    "unbind": ("panes:unbind", "forget an agent's pane", (_AGENT,)),
    "log": ("records:log", "print the journal, oldest first", (_JSON,)),
    "history": ("records:history", "print a Task's timeline", (_SUBJECT,)),
    "search": (
        "records:search",
        "search Tasks, messages, Memory and the journal",
        (_argument("text", metavar="TEXT"),),
    ),
    "dossier": (
        "evidence:dossier",
        "print a Stage's dossier as Markdown",
        (_argument("id", metavar="ID", help="such as stage/2"),),
    ),
    "forge": ("setup:forge", "name the forge and repository of a kugetsu project", (_forge_arguments,)),
    "completion": (
        "setup:completion",
        "print a shell completion script",
        (_argument("shell", choices=("bash", "zsh", "tcsh", "fish")),),
    ),
}


def build_parser(names: Sequence[str] = tuple(COMMANDS)) -> ArgumentParser:
    parser = ArgumentParser(
        prog="apm-tui",
        description="Review and relay the work of coding agents. With no command, open the dashboard.",
        epilog="Exit codes: 0 done; 1 refused, or a check failed; 2 bad usage, no workspace or unknown id.",
    )
    parser.set_defaults(run="dashboard:dashboard")
    parser.add_argument("--version", action="version", version=f"apm-tui {__version__}")
    parser.add_argument(
        "-C",
        dest="directory",
        metavar="DIR",
        type=Path,
        default=Path(),
        help="look for the workspace from here up",
    )
    _add_choice_of_workspace(parser, "")
    commands = parser.add_subparsers(title="commands", metavar="COMMAND")
    for name in names:
        run, words, declarations = COMMANDS[name]
        command = commands.add_parser(name, help=words, description=words[0].upper() + words[1:] + ".")
        command.set_defaults(run=run)
        for declare in declarations:
            declare(command)
        _add_choice_of_workspace(command, SUPPRESS)
    return parser


def _add_choice_of_workspace(parser: ArgumentParser, default: str) -> None:
    parser.add_argument(
        "--system", choices=SYSTEM_NAMES, default=default, help="where several share a folder"
    )
    parser.add_argument("--plan", metavar="ID", default=default, help="a gem-team plan, or an APM archive")


def parse(argv: Sequence[str]) -> Namespace:
    """Declaring every command costs milliseconds, so it is done only when all may be listed."""
    named = [name for name in COMMANDS if name in argv]
    only_opens = not argv or (len(argv) == 2 and argv[0] == "-C")
    needs_all = not (named or only_opens) or "-h" in argv or "--help" in argv
    return build_parser(tuple(COMMANDS) if needs_all else named).parse_args(argv)
