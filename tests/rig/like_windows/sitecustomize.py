"""Puts each Python process that finds this module into the conditions of Windows."""

import asyncio
import errno
import logging
import os
import platform
import signal
import sys
import warnings
from contextlib import suppress
from pathlib import Path


def unsupported(*_, **__):
    raise NotImplementedError


def is_open(path):
    """In any process, as Windows asks before it replaces or removes a file."""
    wanted = os.path.realpath(path)
    for descriptors in Path("/proc").glob("[0-9]*/fd"):
        with suppress(OSError):
            if any(os.path.realpath(it) == wanted for it in descriptors.iterdir()):
                return True
    return False


def unless_open(function):
    def guarded(*paths, **options):
        if not options and any(os.path.lexists(it) and is_open(it) for it in paths):
            raise PermissionError(errno.EACCES, "It is being used by another process")
        return function(*paths, **options)

    return guarded


platform.system = lambda: "Windows"
asyncio.WindowsProactorEventLoopPolicy = asyncio.DefaultEventLoopPolicy
for name in ("_make_subprocess_transport", "add_signal_handler"):
    setattr(asyncio.SelectorEventLoop, name, unsupported)
for name in ("execv", "fork", "geteuid", "killpg", "sched_getaffinity", "setsid"):
    delattr(os, name)
for name in ("SIGALRM", "SIGHUP", "SIGQUIT"):
    delattr(signal, name)
for name in ("rename", "replace", "unlink"):
    setattr(os, name, unless_open(getattr(os, name)))

logging.FileHandler.terminator = "\r\n"

# The default encoding of a file would be cp1252.
warnings.simplefilter("ignore", EncodingWarning)
warnings.filterwarnings("error", category=EncodingWarning, module="analysis|crawlgraph")

if "scrapyd" in sys.orig_argv:
    from twisted.scripts import _twistd_unix, _twistw

    _twistd_unix.ServerOptions = _twistw.ServerOptions
    _twistd_unix.UnixApplicationRunner = _twistw.WindowsApplicationRunner
