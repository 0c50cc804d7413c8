"""The order in which queued URLs are handed out."""

import sqlite3
from collections.abc import Collection

from crawlgraph.store.urls import Entry, UrlTable

_GROWTH = 0.1


class BreadthFirst:
    def __init__(self, table: UrlTable, connection: sqlite3.Connection):
        self._table = table
        self._connection = connection

    def take(self, count: int, in_flight: Collection[str]) -> list[Entry]:
        """Up to `count` queued URLs. Those in flight are still queued in the file."""
        return _idle(self._table.nearest(count + len(in_flight)), in_flight)[:count]


class DepthFirst(BreadthFirst):
    def take(self, count: int, in_flight: Collection[str]) -> list[Entry]:
        deepest = _idle(self._table.deepest(count + len(in_flight)), in_flight)
        return deepest[:count] or super().take(count, in_flight)


class HighestRankFirst(BreadthFirst):
    """Ranks the graph so far, hands out enough to grow the crawl by a tenth, and ranks again."""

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
