"""One crawl file of a folder, with its results, which are made when they are first asked for."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from analysis.results.opened import Results
from analysis.results.queries import ALL_TABLES, HEADLINE, Queries
from analysis.results.store import FILE_OPTIONS, ResultStore, connect, last_options
from analysis.tools.workspace import work
from analysis.tools.workspace.tasks import NotReady, R, Tasks
from crawlgraph.errors import CrawlgraphError, OptionError
from crawlgraph.store.file import is_being_written
from crawlgraph.store.snapshot import log_size

ACCEPTED = "accepted.txt"
"""Beside the crawl files: their `ignore` file, unless an option names another."""
_MOST_EDITS = 50


def with_accepted(given: Mapping[str, str], crawl: Path) -> dict[str, str]:
    """Return the options, with the ACCEPTED file beside the crawl if they name no `ignore`."""
    options = dict(given)
    if (accepted := crawl.with_name(ACCEPTED)).is_file():
        options.setdefault("ignore", str(accepted))
    return options


class Crawl:
    """`name` is its path within the folder. Results that are not there yet raise NotReady."""

    def __init__(self, name: str, path: Path, given: Mapping[str, str], tasks: Tasks, spare: Path):
        self.name, self.path = name, path
        self._given, self._tasks, self._spare = given, tasks, spare
        self._results: Results | None = None
        self._results_of: tuple[Any, ...] = ()
        self._making: tuple[Any, ...] = ()
        self._headline: tuple[object, dict[str, Any] | None] = None, None

    @property
    def options(self) -> dict[str, str]:
        """Those that the command was given, or else those of the crawl's last reports."""
        return with_accepted(self._given or last_options(self.path)[0], self.path)

    @property
    def notes(self) -> list[str]:
        """Why its figures may differ from those of its CSV files."""
        gone = [] if self._given else last_options(self.path)[1]
        return [
            f"The last analysis read {it}, which is gone. This one does without." for it in gone
        ]

    def _state(self) -> tuple[Any, ...]:
        """What the results depend on, the crawl file first. It is quick to work out."""
        options = self.options
        files = [Path(it) for name in FILE_OPTIONS for it in options.get(name, "").splitlines()]
        crawl = self.path, _stamp(self.path), log_size(self.path)
        return crawl, *sorted(options.items()), *map(_stamp, files)

    @property
    def is_outdated(self) -> bool:
        """Whether `results` has returned older ones, while those for new options are made."""
        return bool(self._results and self._making)

    def results(self) -> Results:
        """Return the results of the file as it is now."""
        if self._results and self._results_of == (state := self._state()) and not self._making:
            return self._results
        self._check_is_at_rest()
        if self._making not in ((), state := self._state()):
            self._tasks.forget(self._making)
        if self._results_of[:1] != state[:1]:
            self.close()
        sql = None if self._making == state else self._store().connection(ALL_TABLES)
        self._making = state
        try:
            arguments = self.path, self.options, self._spare.with_suffix(f".{hash(state):x}")
            sql = sql or connect(self._tasks.result(state, "Analysing", work.analyse, *arguments))
        except NotReady:
            if self._results:
                return self._results
            raise
        self._tasks.forget(state)
        self.close()
        self._results, self._results_of, self._making = Results(self.path, sql), state, ()
        return self._results

    def _store(self) -> ResultStore:
        return ResultStore(self.path, self.options)

    def _check_is_at_rest(self) -> None:
        if is_being_written(self.path):
            raise CrawlgraphError(
                f"{self.name} is still being crawled. Ask again when it has ended."
            )

    def headline(self) -> dict[str, Any] | None:
        """Return its main figures if they are at hand. Nothing is analysed for them."""
        state = self._state()
        if self._results and self._results_of[0] == state[0]:
            return dict(self._results.reports.summary)
        if self._headline[0] != state or not self._headline[1]:
            self._headline = state, None
            if sql := self._store().connection(HEADLINE):
                with closing(sql):
                    self._headline = state, Queries(sql).figure("headline")
        return self._headline[1]

    def simulate(self, edits: Sequence[work.Edit], tickets: Sequence[int] = ()) -> work.Outcome:
        """Return what these edits would do, or else the tickets with these numbers."""
        if bool(edits) == bool(tickets) or len(edits) + len(tickets) > _MOST_EDITS:
            raise OptionError(f"Give either edits or tickets, from 1 to {_MOST_EDITS} of them.")
        for number in tickets:
            self.results().reports.ticket(number)
        self._check_is_at_rest()
        key = "simulate", self._state(), *edits, *tickets
        arguments = self.path, self.options, edits, list(tickets)
        return self._tasks.result(key, "Simulating", work.simulate, *arguments)

    def compare(self, old: "Crawl") -> work.Outcome:
        """Return what has changed since `old`. Both are judged with this crawl's options."""
        for crawl in (old, self):
            crawl._check_is_at_rest()
        options = {name: it for name, it in self.options.items() if name != "traffic"}
        key = "compare", old._state()[0], self._state()
        return self._tasks.result(key, "Comparing", work.compare, old.path, self.path, options)

    def made_by(self, make: Callable[[Path, work.Options], R], doing: str) -> R:
        """Return what a function of the crawl file and its options does, in a task."""
        self._check_is_at_rest()
        return self._tasks.result((make, self._state()), doing, make, self.path, self.options)

    def close(self) -> None:
        """Give back the memory of its results. They open again when they are asked for."""
        if self._results:
            self._results.close()
        self._results, self._results_of = None, ()


def _stamp(path: Path) -> tuple[int, int, int] | None:
    if not path.exists():
        return None
    status = path.stat()
    return status.st_ino, status.st_size, status.st_mtime_ns
