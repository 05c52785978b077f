"""`apm-tui forge`: name, show or forget the forge of a kugetsu project. It contacts no server."""

import sys
from argparse import ArgumentParser, Namespace
from pathlib import Path

from apm_tui.core.errors import UsageError
from apm_tui.system.forge.setting import KINDS, Forge, load_forge, name_forge, save_forge, setting_path


def add_arguments(parser: ArgumentParser) -> None:
    parser.add_argument(
        "server", nargs="?", metavar="SERVER", help="its web address; omit to show the setting"
    )
    parser.add_argument("repository", nargs="?", metavar="OWNER/REPO")
    parser.add_argument("--kind", choices=KINDS, help="where the name does not tell; Forgejo is gitea")
    one = parser.add_mutually_exclusive_group()
    one.add_argument(
        "--token", action="store_true", help="ask for this server's token, and keep it in the keyring"
    )
    one.add_argument("--token-env", metavar="NAME", help="the variable that holds this server's token")
    one.add_argument("--forget", action="store_true", help="forget this folder's forge and its saved view")
    one.add_argument(
        "--forget-token", action="store_true", help="remove this server's token from the keyring"
    )


def run(arguments: Namespace, folder: Path) -> int:
    from apm_tui.system.forge.token import forget_token, store_token

    if not folder.is_dir():
        raise UsageError(f"{folder} is not a folder")
    root = folder.resolve()
    if not arguments.server:
        root = _named_at_or_above(root)
    if arguments.forget:
        return _forget(root)
    forge = _forge(arguments, root)
    if arguments.forget_token:
        print(f"{'Removed the' if forget_token(forge) else 'The keyring has no'} token for {forge.server}")
        return 0
    if arguments.token:
        store_token(forge, _ask_token(forge))
    if arguments.server or arguments.kind or arguments.token_env or arguments.token:
        save_forge(root, forge)
    _show(root, forge)
    return 0


def _named_at_or_above(folder: Path) -> Path:
    for root in (folder, *folder.parents):
        if setting_path(root).exists():
            return root
    raise UsageError(f"No forge is named for {folder}. Run `apm-tui forge SERVER OWNER/REPO` in the project")


def _forge(arguments: Namespace, root: Path) -> Forge:
    """A new server inherits nothing from the old one, least of all its token."""
    if arguments.server:
        return name_forge(
            arguments.server, arguments.repository or "", arguments.kind or "", arguments.token_env or ""
        )
    known = load_forge(root)
    variable = "" if arguments.token else arguments.token_env or known.token_variable
    return name_forge(known.server, known.repository, arguments.kind or known.kind, variable)


def _ask_token(forge: Forge) -> str:
    from getpass import getpass

    try:
        return (
            getpass(f"Token for {forge.server}: ") if sys.stdin.isatty() else sys.stdin.readline()
        ).strip()
    except EOFError:
        return ""


def _forget(root: Path) -> int:
    from contextlib import suppress

    from apm_tui.system.forge.mirror import forget_view

    with suppress(UsageError):
        forget_view(load_forge(root))
    setting_path(root).unlink(missing_ok=True)
    print(f"{root} has no forge now. A token in the keyring stays, for other projects on that server")
    return 0


def _show(root: Path, forge: Forge) -> None:
    from apm_tui.system.forge.token import find_token

    print(f"folder      {root}\nrepository  {forge.address} ({forge.kind})")
    if token := find_token(forge):
        print(f"token       in {token.source}")
    elif forge.token_variable:
        print(f"token       ${forge.token_variable}, which is not set here")
    else:
        print("token       none, so public issues can only be read. Add --token or --token-env NAME")
