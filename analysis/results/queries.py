"""The questions about single URLs that stored results answer. `stored_tables` says what they hold.

A URL is referred to by its `number`, and a negative number means none.
"""

import json
import sqlite3
import struct
from collections.abc import Iterator
from itertools import pairwise
from sqlite3 import Row
from typing import Any, NamedTuple

HEADLINE = ("figures",)
TOP_PAGES = ("urls", "top_pages")
TABLES = (
    *(*HEADLINE, *TOP_PAGES, "reach", "findings"),
    *("duplicates", "resources", "queries", "verdicts", "fixes", "fix_pages"),
)

ALL_TABLES = (*TABLES, "summary", "columns")
"""With every report whole, and all links."""

TOP_RANK_SOURCES = 5
_LONGEST_PATH = 20


class RankSources(NamedTuple):
    """The links that bring a page its rank."""

    pages: int
    """How many ranked pages they are on."""
    total: float
    largest: list[tuple[int, float]]
    """The numbers of the pages that give most, each with the rank that it gives."""


class Step(NamedTuple):
    """A URL on a path, and what leads to it: a redirect, a canonical, or a link with an anchor."""

    url: str
    by: str
    anchor: str | None


class Queries:
    """Rows are read by the names of their columns."""

    def __init__(self, sql: sqlite3.Connection):
        self._sql = sql
        sql.row_factory = Row

    def _rows(self, query: str, *parameters: object) -> list[Row]:
        return self._sql.execute(query, parameters).fetchall()

    def figure(self, name: str) -> Any:
        """Return `headline`, `not_run`, or the `measures` of traffic that URLs have."""
        return json.loads(self._rows("SELECT value FROM figures WHERE name = ?", name)[0][0])

    def find(self, url: str) -> int | None:
        """Return the number of a URL, if the crawl knows it."""
        rows = self._rows("SELECT number FROM urls WHERE url = ?", url)
        return rows[0][0] if rows else None

    def numbers(self, urls: list[str]) -> dict[str, int]:
        """Return the number of each of these URLs that the crawl knows."""
        query = "SELECT url, number FROM urls WHERE url IN (SELECT value FROM json_each(?))"
        return dict(map(tuple, self._rows(query, json.dumps(urls))))

    def url(self, number: int) -> Row:
        """Return what is known of a URL: its row of `urls` and of `reach`."""
        query = "SELECT * FROM urls JOIN reach USING (number) WHERE number = ?"
        return self._rows(query, number)[0]

    def follow(self, number: int, pointer: str, most: int) -> list[Row]:
        """Return the URL's row and those that a column leads on to, until they come round."""
        chain = [number]
        while len(chain) <= most and chain[-1] not in chain[:-1]:
            if (number := self.url(chain[-1])[pointer]) < 0:
                break
            chain.append(number)
        return list(map(self.url, chain))

    def path_to(self, number: int) -> tuple[list[Step], bool]:
        """Return the end of a shortest path from the root, and whether that is not all of it."""
        path = self.follow(number, "way_in", _LONGEST_PATH)[::-1]
        is_cut = len(path) > _LONGEST_PATH
        steps = [Step(path[is_cut]["url"], "start", None)]
        for source, target in pairwise(path[is_cut:]):
            by = "canonical" if source["redirect_to"] < 0 else "redirect"
            by = f"{target['position']} link" if target["position"] else by
            steps.append(Step(target["url"], by, target["anchor"] if target["position"] else None))
        return steps, is_cut

    def summary(self) -> tuple[dict[str, Any], dict[str, list[Any]]]:
        """Return the content of summary.json, and the `IssueFacts` of each issue."""
        return tuple(map(json.loads, self._rows("SELECT * FROM summary")[0]))

    def internal_urls(self) -> list[str]:
        """Return every known URL of the site."""
        return [url for (url,) in self._sql.execute("SELECT url FROM urls WHERE internal")]

    def place_by_rank(self, rank: float) -> tuple[int, int]:
        """Return the place that this rank has, from 1, and the number of ranked pages."""
        query = "SELECT sum(pagerank > ?) + 1, count(pagerank) FROM urls"
        return tuple(self._rows(query, rank)[0])

    def rank_sources(self, number: int) -> RankSources:
        """Return where a ranked page's rank comes from."""
        packed = self.url(number)["rank_sources"]
        pages, total, *rest = struct.unpack(f"<{2 + 2 * TOP_RANK_SOURCES}d", packed)
        largest = zip(map(int, rest[:TOP_RANK_SOURCES]), rest[TOP_RANK_SOURCES:], strict=True)
        return RankSources(int(pages), total, [it for it in largest if it[0] >= 0])

    def duplicates_of(self, url: str) -> list[Row]:
        """Return the rows of duplicates.csv for this URL's group, its own included."""
        group = "SELECT [group] FROM duplicates WHERE url = ?"
        return self._rows(f"SELECT * FROM duplicates WHERE [group] = ({group}) ORDER BY rowid", url)

    def resource(self, url: str) -> Row | None:
        """Return this URL's row of resources.csv, if it has one."""
        return next(iter(self._rows("SELECT * FROM resources WHERE url = ?", url)), None)

    def queries_of(self, url: str) -> list[Row]:
        """Return this URL's rows of queries.csv."""
        return self._rows("SELECT * FROM queries WHERE url = ? ORDER BY rowid", url)

    def verdict_on(self, number: int) -> Row | None:
        """Return a content page's `verdict`, its `reason`, and the `other` page that it names."""
        return next(iter(self._rows("SELECT * FROM verdicts WHERE number = ?", number)), None)

    def findings_on(self, number: int) -> list[Row]:
        """Return the findings that are to be mended on this URL."""
        return self._rows("SELECT * FROM findings WHERE number = ? ORDER BY rowid", number)

    def findings_in_links_to(self, number: int) -> list[Row]:
        """Return each `issue` in links to this URL, its `severity`, and on how many `pages`.

        For a URL that answers with an error, these include links that redirects bring to it.
        """
        return self._rows(
            "SELECT issue, severity, count(DISTINCT number) AS pages FROM findings WHERE in_link"
            " AND target IN (SELECT ?1 UNION SELECT number FROM urls WHERE ?2"
            " AND redirect_end = ?1) GROUP BY issue, severity",
            number,
            self.url(number)["status"] >= 400,
        )

    def fixes_for(self, number: int) -> list[Row]:
        """Return the rows of fixes.csv that concern this URL."""
        concerned = "SELECT fix FROM fix_pages WHERE number = ?"
        return self._rows(f"SELECT * FROM fixes WHERE rowid IN ({concerned}) ORDER BY fix", number)

    def top_pages(self, limit: int | None, share: float | None) -> Iterator[Row]:
        """Yield rows of `urls` by rank, until `limit` pages or that `share` of rank is reached."""
        return self._sql.execute(
            "SELECT urls.* FROM top_pages CROSS JOIN urls USING (number)"
            " WHERE share_before < max(coalesce(?, 2) - 1e-12, 1e-300)"
            " ORDER BY top_pages.rowid LIMIT coalesce(?, -1)",
            (share, limit),
        )
