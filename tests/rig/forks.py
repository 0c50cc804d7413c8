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
        "analysis.output.terminal",
        "analysis.results.stored_tables",
        "crawlgraph.commands.crawl",
        "crawlgraph.fetching.handler",
        "crawlgraph.importers.sources",
        "crawlgraph.rendering.renderer",
        "scrapy.cmdline",
    ]
)


def run_forked(command, folder, env, timeout):
    """As `subprocess.run` with its output captured, for a command that is `python -m MODULE ...`."""
    with tempfile.TemporaryDirectory() as scratch:
        outputs = Path(scratch, "stdout"), Path(scratch, "stderr")
        process = _FORKS.Process(target=_become, args=(command[2:], folder, env, outputs))
        process.start()
        process.join(timeout)
        if process.exitcode is None:
            process.kill()
            raise subprocess.TimeoutExpired(command, timeout)
        return subprocess.CompletedProcess(command, process.exitcode, *map(Path.read_text, outputs))


def _become(arguments, folder, env, outputs):
    gc.freeze()
    for number, path in enumerate(outputs, 1):
        os.dup2(os.open(path, os.O_WRONLY | os.O_CREAT), number)
    os.chdir(folder)
    os.environ.clear()
    os.environ.update(env)
    sys.argv = arguments
    sys.path.insert(0, str(folder))
    runpy.run_module(arguments[0], run_name="__main__", alter_sys=True)
