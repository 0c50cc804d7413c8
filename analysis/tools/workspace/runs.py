"""Starting, stopping and resuming `crawlgraph audit` for a folder, each in a process of its own."""

import os
import re
import subprocess
import sys
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path

from analysis.model.options import AnalysisOptions
from analysis.tools.workspace.crawl import Crawl, with_accepted
from analysis.tools.workspace.folder import Workspace
from crawlgraph.core import platforms
from crawlgraph.core.declarations import as_flags, declared, parse_options
from crawlgraph.core.options import CrawlOptions, gather
from crawlgraph.errors import OptionError
from crawlgraph.store.file import is_being_written
from crawlgraph.store.folder import new_path
from crawlgraph.store.snapshot import Snapshot

MAIN_OPTIONS = (
    *("start", "label", "max_pages", "exclude", "concurrency", "delay", "auth"),
    *("render", "subdomains", "check_external"),
)
"""Those that can be set here. None of them names a file."""
_SECONDS_TO_STOP = 20
_ERROR = re.compile("^Error: (.*)", re.MULTILINE)


class Run:
    """One process, from its crawl to its reports."""

    def __init__(self, path: Path, typed: Mapping[str, str], log: Path):
        self.path, self.typed, self._log = path, typed, log
        self.is_stopping = False
        known = declared(CrawlOptions) | declared(AnalysisOptions)
        # Other users can read a command line.
        secrets = {f"CRAWLGRAPH_{it.upper()}": typed[it] for it in typed if known[it].secret}
        public = {it: typed[it] for it in typed if it != "start" and not known[it].secret}
        flags = as_flags(known, public)
        command = [sys.executable, "-P", "-m", "analysis.cli", "audit", f"--db={path}", *flags]
        with log.open("wb") as errors:
            self._process = subprocess.Popen(
                [*command, "--", typed["start"]],
                stdin=subprocess.DEVNULL,
                stdout=subprocess.DEVNULL,
                stderr=errors,
                env=os.environ | secrets | {"PYTHONIOENCODING": "utf-8"},
                **platforms.OWN_PROCESS_GROUP,  # Ctrl-C must reach it once, by way of `stop`.
            )

    @property
    def is_running(self) -> bool:
        return self._process.poll() is None

    @property
    def error(self) -> str | None:
        """Why it has ended early, unless it was asked to."""
        if not self._process.poll() or self.is_stopping:
            return None
        told = _ERROR.search(self._log.read_text("utf-8", "replace"))
        return told[1] if told else "The crawl's process was ended."

    def stop(self) -> None:
        """Ask it to save its work and end."""
        if self.is_running and not self.is_stopping:
            self.is_stopping = True
            platforms.ask_to_stop(self._process)

    def wait(self) -> None:
        """Wait for a run that was stopped. One that is killed can be resumed all the same."""
        with suppress(subprocess.TimeoutExpired):
            self._process.wait(_SECONDS_TO_STOP)
        self._process.kill()
        self._process.wait()


class Runs:
    """The last run of each crawl that was started here, by the crawl's name."""

    def __init__(self, workspace: Workspace):
        self._workspace = workspace
        self.by_name: dict[str, Run] = {}

    def start(self, given: Mapping[str, str]) -> str:
        """Begin a crawl with these of MAIN_OPTIONS, and return its name."""
        typed = gather(_main_options(given))
        url = parse_options(CrawlOptions, typed).start_urls[0]
        path = new_path(url, self._workspace.root, [it.path for it in self.by_name.values()])
        if not self._workspace.holds(path):
            raise OptionError(f"{path.parent} leads out of the folder. Move it, or its link.")
        return self._run(path, with_accepted(self._workspace.given, path) | typed)

    def resume(self, crawl: Crawl, auth: str) -> None:
        """Go on with a crawl that was stopped, or that has spent its `max_pages`."""
        run = self.by_name.get(crawl.name)
        if (run and run.is_running) or is_being_written(crawl.path):
            return
        with Snapshot(crawl.path) as file:
            typed = _main_options(file.metadata.options)
            if "start" not in typed:
                raise OptionError(f"{crawl.name} was imported, and so cannot be resumed.")
            typed = {"start": typed["start"]} if file.count_pages() else typed
        typed = gather(typed | {"auth": auth or None})
        parse_options(CrawlOptions, typed)
        parse_options(AnalysisOptions, crawl.options)
        self._run(crawl.path, crawl.options | typed)

    def _run(self, path: Path, typed: Mapping[str, str]) -> str:
        name = self._workspace.name_of(path)
        self.by_name[name] = Run(path, typed, self._workspace.scratch_file())
        return name

    def close(self) -> list[str]:
        """Stop all runs, and return the names of those that had not ended."""
        running = {name: it for name, it in self.by_name.items() if it.is_running}
        for run in running.values():
            run.stop()
        for run in running.values():
            run.wait()
        return list(running)


def _main_options(given: Mapping[str, str]) -> dict[str, str]:
    return {it: given[it].strip() for it in MAIN_OPTIONS if given.get(it, "").strip()}
