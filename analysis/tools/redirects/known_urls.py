"""The URLs of both crawls, on which a rule that is wider than its row must be tried."""

from dataclasses import dataclass

import numpy as np

from analysis.metrics.coverage import broken
from analysis.metrics.resources import USES, resources
from analysis.metrics.soft_404s import is_soft_404
from analysis.model.graph import NONE, Graph
from analysis.tools.redirects.migration import Migration


@dataclass(frozen=True)
class KnownUrls:
    """All that is not known to be dead: pages of any role, files, and what was not requested."""

    old: list[str]
    new: list[str]
    """As visitors will see them, and without those that redirect."""


def known_urls(migration: Migration) -> KnownUrls:
    """Return the URLs that each site uses."""
    new = _in_use(migration.new, with_redirects=False)
    return KnownUrls(_in_use(migration.old, with_redirects=True), list(map(migration.public, new)))


def _in_use(graph: Graph, with_redirects: bool) -> list[str]:
    is_used = graph.internal & ~broken(graph) & ~is_soft_404(graph)
    found = list(graph.url[is_used & ((graph.redirect_to == NONE) | with_redirects)])
    if USES.are_met(graph):
        files = resources(graph).answers
        least_unused = 400 if with_redirects else 300
        found += list(
            files["url"][np.logical_and(files["internal"], files["status"] < least_unused)]
        )
    return found
