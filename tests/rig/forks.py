"""Running a command in a fork of a process that has imported it, which saves a second each time."""

import gc
import multiprocessing
import os
import runpy
import subprocess
import sys
import tempfile
from pathlib import Path

_FORKS = multiprocessing.get_context("forkserver")
_FORKS.set_forkserver_preload(
    [
        __name__,
        "analysis.api",
        "analysis.cli",
        "analysis.extension",
        "analysis.output.terminal",
        "analysis.results.stored_tables",
        "crawlgraph.addon",
        "crawlgraph.commands.crawl",
        "crawlgraph.fetching.handler",
        "crawlgraph.importers.sources",
        "crawlgraph.rendering.renderer",
        "scrapy.cmdline",
        "scrapy.commands.shell",
        "scrapy.core.scheduler",
        "scrapy.extensions.remote_control",
        "scrapy.extensions.telnet",
    ]
)


class Fork:
    """As `subprocess.Popen`, for a command that is `python -m MODULE ...` and writes to files."""

    def __init__(self, command, cwd, env, stdout, stderr):
        for path in (stdout, stderr):
            path.touch()
        self._command = command
        self._process = _FORKS.Process(
            target=_become, args=(command[2:], cwd, env, (stdout, stderr))
        )
        self._process.start()
        self.pid, self.kill, self.terminate = (
            self._process.pid,
            self._process.kill,
            self._process.terminate,
        )

    def poll(self):
        return self._process.exitcode

    def send_signal(self, number):
        os.kill(self.pid, number)

    def wait(self, timeout=None):
        self._process.join(timeout)
        if self.poll() is None:
            self.kill()
            raise subprocess.TimeoutExpired(self._command, timeout)
        return self.poll()


def can_fork(command, env):
    """A fork has the project imported already, so it cannot be given another."""
    return list(command[:2]) == [sys.executable, "-m"] and "PYTHONPATH" not in env


def run_forked(command, folder, env, timeout):
    """As `subprocess.run` with its output captured."""
    with tempfile.TemporaryDirectory() as scratch:
        outputs = Path(scratch, "stdout"), Path(scratch, "stderr")
        status = Fork(command, folder, env, *outputs).wait(timeout)
        return subprocess.CompletedProcess(command, status, *map(Path.read_text, outputs))


def _become(arguments, folder, env, outputs):
    gc.freeze()
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_APPEND), number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = arguments
    sys.path.insert(0, str(folder))
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)
