"""Stored answers as the crawl looks back on them: which are in doubt, and what a page said."""

import sqlite3
from collections.abc import Iterator

from crawlgraph.core.compression import zstd

_FORGET = (
    *(f"DELETE FROM {it} WHERE id IN unconfirmed" for it in ("answers", "documents", "texts")),
    "DELETE FROM hreflang WHERE on_page AND page IN unconfirmed",
    "UPDATE urls SET state = 'queued', reason = NULL, detail = NULL, revisit = NULL"
    " WHERE id IN unconfirmed",
)


class Answers:
    """An answer that an outage could have caused is *unconfirmed* until the site is checked."""

    def __init__(self, connection: sqlite3.Connection):
        self._sql = connection

    def doubt(self, url: str) -> None:
        self._sql.execute("REPLACE INTO unconfirmed SELECT id FROM urls WHERE url = ?", (url,))

    def confirm_all(self) -> None:
        self._sql.execute("DELETE FROM unconfirmed")

    def forget_unconfirmed(self) -> None:
        """Put the URLs of the unconfirmed answers back in the queue, as if never requested."""
        for statement in _FORGET:
            self._sql.execute(statement)
        self.confirm_all()

    def pages(self) -> Iterator[str]:
        """Yield the pages that took no cookie to reach, in the order in which they were found."""
        query = "SELECT url FROM documents JOIN urls USING (id) WHERE reason IS NOT 'cookie'"
        return (url for (url,) in self._sql.execute(f"{query} ORDER BY id"))

    def last_pages(self) -> list[str]:
        """Return the URLs of the two pages that were found last."""
        query = "SELECT url FROM documents JOIN urls USING (id) WHERE reason IS NULL"
        return [url for (url,) in self._sql.execute(f"{query} ORDER BY id DESC LIMIT 2")]

    def is_page(self, url: str) -> bool:
        """Return whether the URL is a page that is not in doubt, and took no cookie to reach."""
        query = (
            "SELECT 1 FROM documents JOIN urls USING (id)"
            " WHERE url = ? AND reason IS NOT 'cookie' AND id NOT IN unconfirmed"
        )
        return self._sql.execute(query, (url,)).fetchone() is not None

    def text(self, url: str) -> str | None:
        """Return the main text of a page, or None if the URL is no stored page."""
        query = "SELECT text FROM texts JOIN urls USING (id) WHERE url = ?"
        row = self._sql.execute(query, (url,)).fetchone()
        return zstd.decompress(row[0]).decode() if row else None
