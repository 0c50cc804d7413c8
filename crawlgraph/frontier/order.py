"""The order in which queued URLs are handed out."""

import sqlite3
from collections.abc import Collection

from crawlgraph.store.urls import Entry, UrlTable

_GROWTH = 0.1


class BreadthFirst:
    """`order=bfs`: the URLs nearest to the root come first."""

    def __init__(self, table: UrlTable, connection: sqlite3.Connection):
        self._table = table
        self._connection = connection

    def take(self, count: int, in_flight: Collection[str]) -> list[Entry]:
        """Return up to `count` queued URLs, leaving out those in flight."""
        return _idle(self._table.nearest(count + len(in_flight)), in_flight)[:count]


class DepthFirst(BreadthFirst):
    """`order=dfs`: the URLs furthest from the root come first."""

    def take(self, count: int, in_flight: Collection[str]) -> list[Entry]:
        deepest = _idle(self._table.deepest(count + len(in_flight)), in_flight)
        return deepest[:count] or super().take(count, in_flight)


class HighestRankFirst(BreadthFirst):
    """`order=pagerank`: ranks the graph so far, and again each time it has grown by a tenth."""

    def __init__(self, table: UrlTable, connection: sqlite3.Connection):
        super().__init__(table, connection)
        self._best: list[int] = []
        self._taken = table.count_requested()

    def take(self, count: int, in_flight: Collection[str]) -> list[Entry]:
        if not self._best:
            self._rank(max(count, int(self._taken * _GROWTH)), in_flight)
        ids = [self._best.pop() for _ in range(min(count, len(self._best)))]
        self._taken += len(ids)
        return self._table.by_id(ids) or super().take(count, in_flight)

    def _rank(self, count: int, in_flight: Collection[str]) -> None:
        from crawlgraph.frontier.partial_graph import (
            ranks,  # loads scipy, which most crawls do without
        )

        queued = list(set(self._table.linked_queued_ids()).difference(self._table.ids(in_flight)))
        # A long chain offers no choice, and ranking at each of its links would be quadratic.
        if len(queued) > count:
            rank = ranks(self._connection)
            queued.sort(key=lambda url_id: (rank[url_id - 1], -url_id))
        self._best = queued[-count:]


ORDERS = {"bfs": BreadthFirst, "dfs": DepthFirst, "pagerank": HighestRankFirst}


def _idle(entries: list[Entry], in_flight: Collection[str]) -> list[Entry]:
    return [entry for entry in entries if entry.url not in in_flight]
