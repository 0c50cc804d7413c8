"""The login of the scrapyd that `crawlgraph scrapyd` starts, kept in the data folder."""

import netrc
import os
import secrets
from contextlib import suppress
from pathlib import Path

from crawlgraph.core.files import file_errors
from crawlgraph.errors import CrawlgraphError
from crawlgraph.scheduling.job import data_folder

_HOST, _USER = "127.0.0.1", "crawlgraph"


def login_file() -> Path:
    """Return its path. It is a netrc file, so `curl --netrc-file` can use it."""
    return data_folder() / "scrapyd" / "login"


def _port_mark(port: int) -> Path:
    return login_file().with_name(f"login-port-{port}")


def login_from_environment() -> tuple[str, str]:
    """Return the name and password that scrapyd itself reads; either may be empty."""
    return os.getenv("SCRAPYD_USERNAME", ""), os.getenv("SCRAPYD_PASSWORD", "")


def require_login(port: int) -> None:
    """Put a login in the environment for a scrapyd on this port, unless a whole one is there."""
    _port_mark(port).unlink(missing_ok=True)
    if all(login_from_environment()):
        return
    if not login_file().exists():
        login_file().touch(mode=0o600)
        entry = f"machine {_HOST} login {_USER} password {secrets.token_hex(24)}\n"
        login_file().write_text(entry, "utf-8")
    login_file().chmod(0o600)
    os.environ["SCRAPYD_USERNAME"], os.environ["SCRAPYD_PASSWORD"] = _read()
    _port_mark(port).touch()


def own_login(port: int) -> tuple[str, str] | None:
    """Return the login, if it was last in use on this port. No other server is to see it."""
    return _read() if _port_mark(port).exists() and login_file().exists() else None


def _read() -> tuple[str, str]:
    with file_errors("read", login_file()), suppress(netrc.NetrcParseError):
        if (entry := netrc.netrc(login_file()).authenticators(_HOST)) and entry[0] and entry[2]:
            return entry[0], entry[2]
    raise CrawlgraphError(f"{login_file()} holds no login. Delete it, and start scrapyd again.")
