"""All that differs between Linux, macOS and Windows. No other module asks which one this is."""

import errno
import os
import platform
import re
import shlex
import signal
import ssl
import subprocess
import sys
from collections.abc import Callable, Iterable
from contextlib import suppress
from functools import cache
from importlib.util import find_spec
from pathlib import Path, PurePath
from typing import Any
from urllib.parse import quote

STOP_SIGNALS = [it for it in signal.Signals if it.name in ("SIGINT", "SIGTERM", "SIGBREAK")]
"""Those on which Scrapy stops a crawl. SIGBREAK is Ctrl-Break on Windows."""

OWN_PROCESS_GROUP: dict[str, Any]
"""Arguments of `Popen` for a child that Ctrl-C at the terminal does not reach."""
if sys.platform == "win32":
    OWN_PROCESS_GROUP = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP}
    _ASKING_SIGNAL, SQLITE_WITHOUT_LOCKS = signal.CTRL_BREAK_EVENT, "win32-none"
else:
    OWN_PROCESS_GROUP = {"start_new_session": True}
    _ASKING_SIGNAL, SQLITE_WITHOUT_LOCKS = signal.SIGTERM, "unix-none"

_PIPE_BYTES = 2**20
_NETWORK_ERRORS = {
    errno.EADDRINUSE: "address already in use",
    errno.ECONNABORTED: "software caused connection abort",
    errno.ECONNREFUSED: "connection refused",
    errno.ECONNRESET: "connection reset by peer",
    errno.EHOSTUNREACH: "no route to host",
    errno.ENETUNREACH: "network is unreachable",
    errno.ETIMEDOUT: "connection timed out",
}
_PLAIN_ON_WINDOWS = re.compile(r"(?:--|(?!-)|-[a-z]$)[\w.:/\\=-]*", re.ASCII)
_ACTIVE_IN_DOUBLE_QUOTES = re.compile(r'["“”„$`%\n]|\\$')


def is_windows() -> bool:
    """Return whether commands are typed into PowerShell, and scheduled without cron."""
    return platform.system() == "Windows"


def is_root() -> bool:
    """Return whether this is the superuser of Linux or macOS."""
    return hasattr(os, "geteuid") and os.geteuid() == 0


def cores() -> int:
    """Return how many processors this process may use."""
    if hasattr(os, "sched_getaffinity"):
        return len(os.sched_getaffinity(0))
    return os.cpu_count() or 1


def can_measure_memory() -> bool:
    """Return whether Scrapy's MemoryUsage extension would work."""
    return any(map(find_spec, ("resource", "psutil")))


def give_back_memory() -> None:
    """Have glibc release freed arrays, of which it keeps hundreds of MB on a huge site."""
    if trim := _malloc_trim():
        trim(0)


@cache
def _malloc_trim() -> Callable[[int], int] | None:
    import ctypes

    return getattr(ctypes.CDLL(None), "malloc_trim", None) if sys.platform == "linux" else None


def widen_standard_pipes() -> None:
    """The usual 64 KB hold about two pages, and each side would wait for the other."""
    if sys.platform == "linux":
        with suppress(ImportError, OSError):  # The system may allow no more.
            import fcntl

            for pipe in (sys.stdin, sys.stdout):
                fcntl.fcntl(pipe, fcntl.F_SETPIPE_SZ, _PIPE_BYTES)


def ask_to_stop(child: "subprocess.Popen[bytes]") -> None:
    """Let a child in its OWN_PROCESS_GROUP save its work and end."""
    try:
        child.send_signal(_ASKING_SIGNAL)
    except OSError:  # On Windows, the signal needs a console.
        child.kill()


def stop_when_the_terminal_closes() -> None:
    """Treat a hang-up as SIGTERM. Windows itself ends every process of a closed console."""
    if hasattr(signal, "SIGHUP") and signal.getsignal(signal.SIGHUP) != signal.SIG_IGN:
        signal.signal(signal.SIGHUP, lambda *_: signal.raise_signal(signal.SIGTERM))


def network_error(number: int) -> str:
    """Return an errno in words. On Windows, `os.strerror` has none for those of sockets."""
    return _NETWORK_ERRORS.get(number) or os.strerror(number).lower()


def sqlite_uri(path: PurePath) -> str:
    r"""Return the URI of an absolute path. SQLite refuses the `as_uri` of \\server\share."""
    return f"file:///{quote(os.fsencode(path.as_posix().removeprefix('/')))}"


def shell_word(word: object) -> str:
    """Return the word quoted for this system's shell, which on Windows is PowerShell."""
    text = str(word)
    if not is_windows():
        return shlex.quote(text)
    if text and _PLAIN_ON_WINDOWS.fullmatch(text):
        return text
    # Double quotes serve in cmd.exe too.
    return powershell_text(text) if _ACTIVE_IN_DOUBLE_QUOTES.search(text) else f'"{text}"'


def powershell_text(text: str) -> str:
    """Return a literal string of PowerShell's, which takes curly quotes for quotes too."""
    return "'" + re.sub("['‘’‚‛]", r"\g<0>\g<0>", text) + "'"


def shell_command(words: Iterable[object]) -> str:
    """Return a line that the user can paste into this system's shell."""
    line = " ".join(map(shell_word, words))
    return f"& {line}" if is_windows() and line.startswith(("'", '"')) else line


def context_with_system_certificates() -> ssl.SSLContext:
    """Return a client's context that trusts the system's store, where a company puts its own.

    Python reads the stores of Windows and Linux itself, but not the keychain of macOS.
    """
    if platform.system() != "Darwin":
        return ssl.create_default_context()
    import truststore

    return truststore.SSLContext(ssl.PROTOCOL_TLS_CLIENT)


def playwrights_folder() -> Path:
    """Return the folder into which Playwright installs browsers by default."""
    caches = {"Darwin": "~/Library/Caches", "Windows": os.getenv("LOCALAPPDATA")}
    cache = caches.get(platform.system(), os.getenv("XDG_CACHE_HOME")) or "~/.cache"
    return Path(cache, "ms-playwright").expanduser()


def installed_browsers() -> list[Path]:
    """Return where the installers of Chrome, Chromium and Edge put them, off the PATH."""
    if is_windows():
        folders = map(os.getenv, ("PROGRAMFILES", "PROGRAMFILES(X86)", "LOCALAPPDATA"))
        roots = list(map(Path, filter(None, folders)))
        programs = [
            "Google/Chrome/Application/chrome.exe",
            "Chromium/Application/chrome.exe",
            "Microsoft/Edge/Application/msedge.exe",
        ]
    elif platform.system() == "Darwin":
        roots = [Path("/Applications"), Path("~/Applications").expanduser()]
        names = ("Google Chrome", "Chromium", "Microsoft Edge")
        programs = [f"{name}.app/Contents/MacOS/{name}" for name in names]
    else:
        return []
    return [root / program for program in programs for root in roots]
