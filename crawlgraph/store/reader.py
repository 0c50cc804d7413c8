"""Reading a whole crawl file as arrays and tables, for the analysis."""

import logging
from collections.abc import Iterator, Mapping
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from crawlgraph.core import statuses
from crawlgraph.core.compression import zstd
from crawlgraph.core.files import damaged, file_errors
from crawlgraph.errors import CrawlgraphError
from crawlgraph.store.fields import ANSWERS, DOCUMENTS, PACKED, RESOURCE_ANSWERS, Table
from crawlgraph.store.links import Ints, Links, read_links, read_page_lists
from crawlgraph.store.snapshot import Snapshot, log_size

logger = logging.getLogger(__name__)

Columns = dict[str, NDArray[Any]]

_ROWS_AT_ONCE = 10_000
"""A million rows as tuples would take gigabytes."""
_OF_URLS = {"id": "int32", "internal": "bool", "found_by": "int32"} | dict.fromkeys(
    ("url", "state", "reason", "detail", "revisit"), "object"
)
# An answer that was forgotten in an outage, or replaced by a later one, leaves its row behind.
_RAW_PAGES = f"""
SELECT raw_pages.* FROM raw_pages JOIN answers USING (id)
WHERE status IN {statuses.OK_SQL} AND (redirect_to OR id IN (SELECT id FROM documents)) ORDER BY id
"""


class Reader(Snapshot):
    """Columns come in the order of ids. A NULL is None, NaN or 0, as suits the column's type."""

    def check_log(self) -> None:
        """Tell of a file that was copied from a crawl without its write-ahead log."""
        if self.metadata.finished or log_size(self.path):
            return
        if self._rows("PRAGMA journal_mode") == [("wal",)]:
            advice = f"If it is a copy, copy {self.path.name}-wal too, which has the latest pages."
            if not self.count_pages():
                raise CrawlgraphError(f"{self.path} holds no page, and has no log. {advice}")
            logger.warning("%s is unfinished, and has no log. %s", self.path, advice)

    def _chunks(self, query: str) -> Iterator[list[tuple[Any, ...]]]:
        with file_errors("read", self.path):
            cursor = self._sql.execute(query)
            while rows := cursor.fetchmany(_ROWS_AT_ONCE):
                yield list(zip(*rows, strict=True))

    def _columns(self, source: str, types: Mapping[str, str]) -> Columns:
        names = (f"coalesce([{it}], 0)" if types[it] == "int32" else f"[{it}]" for it in types)
        arrays = {name: [np.zeros(0, kind)] for name, kind in types.items()}
        for chunk in self._chunks(f"SELECT {', '.join(names)} FROM {source} ORDER BY id"):
            for (name, kind), values in zip(types.items(), chunk, strict=True):
                shared: dict[object, object] = {}  # Equal texts become one object.
                each = map(shared.setdefault, values, values) if kind == "object" else values
                arrays[name].append(np.fromiter(each, kind, len(values)))
        return {name: np.concatenate(arrays.pop(name)) for name in types}

    def _table(self, query: str) -> pd.DataFrame:
        with file_errors("read", self.path):
            cursor = self._sql.execute(query)
            names = [column[0] for column in cursor.description]
            return pd.DataFrame(cursor.fetchall(), columns=names, dtype=object)

    def urls(self) -> Columns:
        """Return every known URL, with the fields of its `PageItem`."""
        return self._columns("urls LEFT JOIN answers USING (id)", _OF_URLS | _types(ANSWERS))

    def documents(self) -> Columns:
        """Return the id of every page, with the fields of its `Document` and `Fingerprint`."""
        return self._columns("documents", {"id": "int32"} | _types(DOCUMENTS))

    def anchors(self) -> Columns:
        """Return the `anchor`, `rel`, `nofollow` and `scripted` that each anchor id stands for."""
        types = {"anchor": "object", "rel": "object", "nofollow": "bool", "scripted": "bool"}
        return self._columns("anchors", types)

    def hashes(self, kind: Literal["simhash", "minhash"]) -> Iterator[tuple[Ints, bytes]]:
        """Yield the ids of pages with words, a chunk at a time, with their hashes joined."""
        for ids, hashes in self._chunks(f"SELECT id, {kind} FROM documents WHERE {kind} NOTNULL"):
            yield np.array(ids, np.int32), b"".join(hashes)

    def raw_pages(self) -> pd.DataFrame:
        """Return the id of every rendered URL, with the fields of its `RawPage` as stored."""
        return self._table(_RAW_PAGES)

    def hreflang(self) -> pd.DataFrame:
        """Return every annotation: its `code`, and the ids of its `page` and `target`."""
        return self._table("SELECT page, code, target FROM hreflang")

    def sitemaps(self) -> pd.DataFrame:
        """Return a row for each sitemap that was tried, as schema.sql describes it."""
        return self._table("SELECT url, urls, outside, problem, unread FROM sitemaps ORDER BY url")

    def sitemap_faults(self) -> pd.DataFrame:
        """Return the `url` of each sitemap with a `fault` for which search engines reject it."""
        read = "SELECT url FROM sitemaps"
        return self._table(f"SELECT * FROM sitemap_faults WHERE url IN ({read}) ORDER BY 1, 2")

    def sitemap_dates(self) -> pd.DataFrame:
        """Return the `id` of each URL that a sitemap gives a lastmod, and its `day`."""
        return self._table("SELECT id, day FROM sitemap_dates")

    def resources(self) -> Columns:
        """Return every resource, with the fields of its `ResourceAnswer` if it has one."""
        types = {"url": "object", "internal": "bool"} | _types(RESOURCE_ANSWERS)
        return self._columns("resources LEFT JOIN resource_answers USING (id)", types)

    def resource_uses(self) -> Columns:
        """Return the fields of each `ResourceUse`, with the id of its `resource`."""
        types = {"resource": "int32", "kind": "object", "label": "object", "is_undescribed": "bool"}
        return self._columns("resource_uses", types)

    def page_uses(self, shape: tuple[int, int]) -> csr_array:
        """Return which uses (columns) each URL (rows) has, both by their id less one."""
        with file_errors("read", self.path):
            return read_page_lists(self._sql, "uses", shape)

    def packed(
        self, name: Literal["ids", "fragment_links"], pages: list[int] | None = None
    ) -> Iterator[tuple[int, list[Any]]]:
        """Yield the id and this field of these pages, or else of each that has any."""
        assert PACKED.decode is not None
        chosen = f"{name} NOTNULL" if pages is None else "id IN (SELECT value FROM json_each(?))"
        query = f"SELECT id, {name} FROM documents WHERE {chosen}"
        try:
            with file_errors("read", self.path):
                for page, stored in self._sql.execute(query, [] if pages is None else [str(pages)]):
                    yield page, PACKED.decode(stored) if stored else []
        except (ValueError, zstd.ZstdError):
            raise damaged(self.path, "the fragments of a page cannot be read") from None

    def robots(self) -> dict[str, bytes]:
        """Return the robots.txt of each origin. An older or imported file may have none."""
        return dict(self._rows("SELECT origin, body FROM robots"))

    def families(self) -> pd.DataFrame:
        """Return the `Tally` of each family of URLs of which some were left out."""
        cut = "SELECT detail FROM urls WHERE reason IN ('sampled', 'trap')"
        return self._table(f"SELECT * FROM families WHERE pattern IN ({cut})")

    def content_targets(self, url: str) -> list[str]:
        """Return the targets of the links in a page's content, in the page's order."""
        query = "SELECT target FROM links WHERE source = ? AND position = 'content'"
        return [target for (target,) in self._rows(query, url)]

    def links(self) -> Links:
        """Return all links, with URLs numbered by their id less one."""
        with file_errors("read", self.path):
            return read_links(self._sql)


def _types(table: Table) -> dict[str, str]:
    return {column.name: column.kind.array_type for column in table.columns if column.in_graph}
