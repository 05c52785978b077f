"""Where a server's token is. Each place is tied to one server, so no token can reach another."""

import os
from contextlib import suppress
from typing import NamedTuple

from apm_tui.core.errors import Failure, Refusal
from apm_tui.system.forge.setting import GITHUB, Forge

_SERVICE = "apm-tui"


class Token(NamedTuple):
    secret: str
    source: str  # in words

    def __repr__(self) -> str:
        return f"the token in {self.source}"


def find_token(forge: Forge) -> Token | None:
    """Raises Refusal for a token that must not or cannot be sent."""
    named = [forge.token_variable] if forge.token_variable else []
    token = _from_environment(named) or _from_keyring(forge) or _from_environment(_github_variables(forge))
    if token:
        _check(forge, token)
    return token


def store_token(forge: Forge, secret: str) -> None:
    import keyring

    _check(forge, Token(secret, "what you typed"))
    with suppress(Exception):  # each backend has errors of its own, which may quote the secret
        keyring.set_password(_SERVICE, forge.server, secret)
    if (stored := _from_keyring(forge)) is None or stored.secret != secret:
        raise Failure("No keyring here would keep the token. Put it in a variable, and use --token-env NAME")


def forget_token(forge: Forge) -> bool:
    import keyring

    if not _from_keyring(forge):
        return False
    with suppress(Exception):
        keyring.delete_password(_SERVICE, forge.server)
    if _from_keyring(forge):
        raise Failure("The keyring would not remove the token")
    return True


def _check(forge: Forge, token: Token) -> None:
    if not forge.server.startswith("https://") and not forge.on_this_machine:
        raise Refusal(f"A token is never sent over plain http. Name {forge.server} by its https address")
    if not token.secret or not all("!" <= character <= "~" for character in token.secret):
        raise Refusal(f"There is no token in {token.source}: a token is one word of ASCII")


def _github_variables(forge: Forge) -> list[str]:
    """These belong to github.com, unless the environment says that they are for another host."""
    hosts = {os.environ.get(name, "").removeprefix("https://") for name in ("GH_HOST", "GITHUB_SERVER_URL")}
    return ["GH_TOKEN", "GITHUB_TOKEN"] if forge.server == GITHUB and hosts <= {"", "github.com"} else []


def _from_environment(names: list[str]) -> Token | None:
    found = (Token(secret, f"${name}") for name in names if (secret := os.environ.get(name, "").strip()))
    return next(found, None)


def _from_keyring(forge: Forge) -> Token | None:
    import keyring

    with suppress(Exception):  # a missing or locked keyring holds no token
        if secret := keyring.get_password(_SERVICE, forge.server):
            return Token(secret, "the keyring")
    return None
