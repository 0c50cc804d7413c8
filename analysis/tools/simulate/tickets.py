"""Reading fixes.csv, or some of its rows, as a plan."""

import re
from dataclasses import dataclass
from enum import StrEnum
from functools import cached_property
from pathlib import Path

import numpy as np

from analysis.model.graph import NONE
from analysis.results.audit import Audit
from analysis.tools.simulate.inventory import Inventory, as_numbers
from analysis.tools.simulate.plan import EFFECTS, Action, Step, errors_at
from analysis.tools.simulate.ticket_urls import COLUMNS, REQUIRED, Pair, Row, TicketUrls
from crawlgraph.errors import OptionError
from crawlgraph.importers.tables import find_columns, read_table
from crawlgraph.store.links import Mask

_ONLY_IN_FIXES = {"replacement", "pages_affected", "urls"}
_COMMENT = re.compile("#(?![A-Z])")
"""A spreadsheet's error, such as #REF!, is none."""
_NEED_A_REPLACEMENT = (Action.REPLACE_LINK, Action.ADD_LINK, Action.REDIRECT, Action.CANONICAL)


class Obstacle(StrEnum):
    """Why a ticket, or some of its URLs, could not be tried."""

    ACTION = "no effect that can be simulated"
    NO_REPLACEMENT = "no replacement is given"
    NOT_READ = "the crawl did not read a URL of it"


@dataclass(frozen=True)
class Ticket:
    """One row of fixes.csv, and what can be tried of it."""

    line: int
    action: str
    steps: list[Step]
    obstacle: Obstacle | None
    """With steps, it kept only some of the URLs from being tried."""


def lists_fixes(path: Path) -> bool:
    """Return whether a table is fixes.csv, though it be renamed or have lost a column."""
    return len(find_columns(path, COLUMNS, ["action"]) & _ONLY_IN_FIXES) > 1


def read_tickets(path: Path, audit: Audit, known: Inventory) -> list[Ticket]:
    """Return a ticket for each row, or raise OptionError with the line that is wrong."""
    reader = _TicketReader(path, audit, known)
    tickets = [
        reader.ticket(line, row)
        for line, row in read_table(path, COLUMNS, REQUIRED)
        if (row["target"] or (row["action"] and row["urls"]))  # Else it is a note, or a total.
        and not any(_COMMENT.match(row[name]) for name in ("fix", "action"))
    ]
    if not tickets:
        raise OptionError(f"{path} has no rows below its header.")
    return tickets


class _TicketReader:
    def __init__(self, path: Path, audit: Audit, known: Inventory):
        self._path, self._graph, self._known = path, audit.graph, known
        self._urls = TicketUrls(path, audit)

    @cached_property
    def _is_linked(self) -> Mask:
        links = self._graph.links
        return np.isin(np.arange(self._graph.count), links.target[links.repeats() > 0])

    def ticket(self, line: int, row: Row) -> Ticket:
        name, where = re.sub(r"[\s_]+", "-", row["action"].lower()), f"{self._path}, line {line}"
        with errors_at(where):
            if not name:
                raise ValueError("the row has no action")
            if name not in EFFECTS:
                return Ticket(line, name, [], Obstacle.ACTION)
            results = [self._step(where, name, it) for it in self._urls.of({**row, "action": name})]
        obstacle = next((it for it in results if isinstance(it, Obstacle)), None)
        return Ticket(line, name, [it for it in results if isinstance(it, Step)], obstacle)

    def _step(self, where: str, name: str, pair: Pair) -> Step | Obstacle:
        action, (url, replacement) = EFFECTS[name], pair
        if action in _NEED_A_REPLACEMENT and not replacement:
            return Obstacle.NO_REPLACEMENT
        try:
            faulty = self._faulty(action, url)
            better = [self._known.destination(replacement)] if action in _NEED_A_REPLACEMENT else []
        except ValueError:
            if self._urls.is_own(name, pair):
                return Obstacle.NOT_READ
            raise
        if action is Action.REDIRECT and better == [faulty]:
            raise ValueError("a URL cannot redirect to itself")
        sources, targets = as_numbers([faulty]), as_numbers(better)
        if action is Action.ADD_LINK:
            sources, targets = targets, sources
        return Step(where, action, sources, targets, may_be_done=True)

    def _faulty(self, action: Action, url: str) -> int:
        """The number of a ticket's URL, if the crawl shows what the ticket is about."""
        graph, number = self._graph, self._graph.find(url)
        if number == NONE:
            problem = f"does not know {url}"
        elif action in (Action.REPLACE_LINK, Action.UNLINK) and not self._is_linked[number]:
            problem = f"has no link to {url}"
        elif action is Action.REMOVE_NOINDEX and not graph.noindex[number]:
            problem = f"has no noindex on {url}"
        else:
            return number
        raise ValueError(
            f"{graph.reader.path} {problem}, so the row seems to be from another crawl. "
            "Simulate it on that crawl, or run analyze on this one for its own fixes"
        )
