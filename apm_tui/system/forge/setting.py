"""Which forge a folder belongs to. It is kept in the user's folder, where no clone can set it."""

import json
import os
import re
from pathlib import Path
from typing import NamedTuple

from apm_tui.core.errors import Failure, UsageError
from apm_tui.core.text import digest
from apm_tui.system.folders import user_config

KINDS = ("gitea", "github")
GITHUB = "https://github.com"


class Forge(NamedTuple):
    server: str  # the web address, with no slash at its end
    repository: str  # OWNER/REPO
    kind: str
    token_variable: str = ""  # the environment variable that the user tied to this server

    @property
    def address(self) -> str:
        return f"{self.server}/{self.repository}"

    @property
    def api(self) -> str:
        if self.kind == "gitea":
            return f"{self.server}/api/v1"
        if self.server == GITHUB or self.server.endswith(".ghe.com"):
            return self.server.replace("://", "://api.", 1)
        return f"{self.server}/api/v3"

    @property
    def on_this_machine(self) -> bool:
        from ipaddress import ip_address
        from urllib.parse import urlsplit

        host = urlsplit(self.server).hostname or ""
        try:
            return host == "localhost" or ip_address(host).is_loopback
        except ValueError:
            return False


def name_forge(server: str, repository: str, kind: str = "", token_variable: str = "") -> Forge:
    """Errors quote nothing that was typed, since a token may be what was typed by mistake."""
    server = _server(server)
    repository = repository.strip().strip("/").removesuffix(".git")
    if not re.fullmatch(r"[\w.-]+/[\w.-]+", repository, re.ASCII) or {".", ".."} & {*repository.split("/")}:
        raise UsageError("Name the repository as OWNER/REPO")
    if not re.fullmatch(r"(?:[A-Z_][A-Z0-9_]*)?", token_variable):
        raise UsageError("--token-env takes the name of a variable, such as GITEA_TOKEN, not its value")
    if kind not in ("", *KINDS):
        raise UsageError("The kind of forge is gitea or github")
    host = server.split("/")[2]
    looks_like_github = "github" in host.split(".") or host.endswith(".ghe.com")
    return Forge(server, repository, kind or ("github" if looks_like_github else "gitea"), token_variable)


def setting_path(root: Path) -> Path:
    return user_config() / "forges" / f"{digest(str(root))}.json"


def load_forge(root: Path) -> Forge:
    path = setting_path(root)
    try:
        stored = json.loads(path.read_bytes())
        return name_forge(*(stored[field] for field in Forge._fields))
    except (OSError, ValueError, LookupError, TypeError, AttributeError, UsageError) as error:
        raise UsageError(f"{path} does not read. Run `apm-tui forge SERVER OWNER/REPO` again") from error


def save_forge(root: Path, forge: Forge) -> None:
    path = setting_path(root)
    draft = path.with_suffix(f".{os.getpid()}.tmp")
    try:
        path.parent.mkdir(parents=True, exist_ok=True)
        draft.write_text(json.dumps({"folder": str(root), **forge._asdict()}, indent=2) + "\n")
        draft.replace(path)
    except OSError as error:
        raise Failure(f"{path} cannot be written: {error.strerror}") from error


def _server(written: str) -> str:
    from urllib.parse import urlsplit

    written = written.strip()
    wrong = UsageError("Name the server by its web address, such as https://git.example.com")
    if "@" in written:
        raise UsageError("Leave the user and password out of the address; a token has --token or --token-env")
    try:
        parts = urlsplit(written if "://" in written else f"https://{written}")
        port = parts.port
    except ValueError:
        raise wrong from None
    if parts.scheme not in ("http", "https") or not parts.hostname or re.search(r"[\s?#\\]", written):
        raise wrong
    if parts.hostname in ("github.com", "www.github.com", "api.github.com"):
        return GITHUB
    host = parts.netloc.lower()
    if port == {"http": 80, "https": 443}[parts.scheme]:
        host = host.rpartition(":")[0]
    return f"{parts.scheme}://{host}{re.sub(r'/api/v[13]$', '', parts.path.rstrip('/'))}"
