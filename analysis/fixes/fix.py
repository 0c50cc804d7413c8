"""One edit that a team can make."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analysis.metrics.rank import ranking
from analysis.metrics.reach import inlinks
from analysis.metrics.wanted import is_wanted
from analysis.model.graph import Floats, Graph, cached, look_up
from analysis.model.issues import LOW, Issue
from analysis.model.tickets import Action, Priority
from crawlgraph.store.links import Ints


class Words(NamedTuple):
    """A fix as a ticket that can be sent as it is."""

    title: str
    edit: str
    why: str
    check: str


@dataclass
class Fix:
    """One row of fixes.csv. `gain` is the share of the site's rank that is at stake."""

    action: Action
    issue: Issue
    priority: Priority
    urls: list[tuple[str, str | None]]
    """Each faulty URL, with what should take its place."""
    gain: float
    pages: Ints
    """The URLs to edit, the most important first."""
    clicks: float
    word: Callable[[Graph, "Fix"], Words]
    """It is called last, when the fixes that follow one rule have become one."""
    reason: str = ""
    """What is wrong, in words that fixes share if they can be one."""
    position: str | None = None
    anchor: str | None = None
    pattern: tuple[str, str | None] | None = None
    """What all of `urls` have in common: a pattern with `*`, or a target that these pages use."""
    targets: frozenset[str] = frozenset()
    """The files or fragments that it is about, of all those that its pages have."""
    most_gain: float | None = None
    """For new links from one page: all the rank that it has to give."""
    also_mends: tuple[str, ...] = ()


def priority_of(graph: Graph, issue: Issue, severity: str, at: Ints) -> Priority:
    """Return the priority of a ticket for findings of this severity, at these URLs."""
    declared = issue.ticket.priority
    if declared is Priority.HIGH and look_up(is_wanted(graph), at, False).any():
        return declared
    if declared in (Priority.MEDIUM, Priority.LOW):
        return declared
    return Priority.LOW if severity == LOW else Priority.MEDIUM


@cached
def rank_at_stake(graph: Graph) -> Floats:
    """Return each URL's rank. One that has none for now gets an estimate from its inlinks."""
    linked, rank = inlinks(graph), ranking(graph).rank
    by_links = np.maximum(linked / max(linked.sum(), 1), 1 / max(len(graph.pages), 1))
    return np.where(np.isnan(rank), by_links, rank)
