"""Opening a crawl file to read it, whatever its format, and refusing one that cannot be read."""

import os
import sqlite3
from contextlib import ExitStack, closing
from pathlib import Path
from typing import Any, Self

from crawlgraph.core import platforms
from crawlgraph.core.compression import zstd
from crawlgraph.core.files import damaged, file_errors
from crawlgraph.core.items import ResourceKind
from crawlgraph.errors import CrawlgraphError
from crawlgraph.store.metadata import CrawlMetadata, read_metadata
from crawlgraph.store.migrations import FORMAT, format_of, migrate

APPLICATION_ID = int.from_bytes(b"crgr")
_OLDEST_SQLITE = (3, 38)
_RESOURCES_ON = f"""
SELECT DISTINCT r.url, kind, iif(kind = '{ResourceKind.IMAGE}', label, NULL)
FROM urls JOIN documents USING (id) CROSS JOIN json_each(uses) AS used
CROSS JOIN resource_uses u ON u.id = used.value CROSS JOIN resources r ON r.id = u.resource
WHERE urls.url = ? AND kind != '{ResourceKind.STRUCTURED_LINK}'
"""


def check_sqlite() -> None:
    """Raise CrawlgraphError if Python's SQLite is too old for crawl files."""
    if sqlite3.sqlite_version_info < _OLDEST_SQLITE:
        raise CrawlgraphError(
            f"This Python has SQLite {sqlite3.sqlite_version}, and crawlgraph needs 3.38 or newer. "
            "Install a newer Python or SQLite."
        )


def log_size(path: Path) -> int:
    """Return the bytes in the file's write-ahead log, which a running or killed crawl has."""
    log = Path(f"{path.resolve()}-wal")
    return log.stat().st_size if log.exists() else 0


class Snapshot:
    """A read-only view of a crawl file as it is now, whatever a crawl writes later."""

    def __init__(self, path: Path):
        check_sqlite()
        if not path.is_file():
            problem = "is a folder, not a crawl file" if path.is_dir() else "does not exist"
            raise CrawlgraphError(f"{path} {problem}.")
        self.path = path
        with file_errors("read", path), ExitStack() as on_error:
            self._sql = on_error.enter_context(closing(_connect(path.resolve())))
            self._sql.execute("BEGIN")
            _check_file(self._sql, path)
            migrate(self._sql, read_only=True)
            self.metadata = read_metadata(self._sql)
            on_error.pop_all()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    def close(self) -> None:
        self._sql.close()

    def _rows(self, query: str, *parameters: object) -> list[Any]:
        with file_errors("read", self.path):
            return self._sql.execute(query, parameters).fetchall()

    def text(self, url_id: int) -> str:
        """Return the main text of the page with this id."""
        return self.texts([url_id])[0]

    def texts(self, url_ids: list[int]) -> list[str]:
        """Return the main text of each of these pages. The id 0 has an empty one."""
        query = "SELECT id, text FROM texts WHERE id IN (SELECT value FROM json_each(?))"
        stored = dict(self._rows(query, str(url_ids)))
        try:
            return [zstd.decompress(stored[it]).decode() if it else "" for it in url_ids]
        except (KeyError, ValueError, zstd.ZstdError):
            raise damaged(self.path, "the text of a page cannot be read") from None

    def links_on(self, url: str) -> list[tuple[str, str, str, int, int]]:
        """Return the target, anchor, position, nofollow and internal of each link on a page."""
        query = "SELECT target, anchor, position, nofollow, internal FROM links WHERE source = ?"
        return self._rows(query, url)

    def resources_on(self, url: str) -> list[tuple[str, str, str | None]]:
        """Return the URL, the kind and, for an image, the alt of each file that a page uses."""
        return self._rows(_RESOURCES_ON, url)

    def count_answers(self) -> tuple[int, int, int]:
        """Return how many URLs have been answered, how many with an error, and how many wait."""
        queued = "SELECT count(*) FROM urls WHERE state = 'queued' AND internal"
        query = f"SELECT count(status), count(*) FILTER (WHERE status >= 400), ({queued})"
        return tuple(self._rows(f"{query} FROM answers")[0])

    def count_pages(self) -> int:
        """Return the number of pages."""
        return int(self._rows("SELECT count(*) FROM documents")[0][0])

    def count_unfetched(self) -> dict[str, int]:
        """Return the number of internal URLs without an answer, by reason, the commonest first."""
        query = "SELECT coalesce(reason, state), count(*) FROM urls WHERE internal"
        return dict(self._rows(f"{query} AND state != 'fetched' GROUP BY 1 ORDER BY 2 DESC, 1"))


def metadata_of(path: Path) -> CrawlMetadata:
    """Return the metadata of a crawl file."""
    with Snapshot(path) as snapshot:
        return snapshot.metadata


def _connect(path: Path) -> sqlite3.Connection:
    """An unfinished file needs an index beside it, which a read-only folder has no room for."""
    uri = f"{platforms.sqlite_uri(path)}?mode=ro"
    if os.access(path.parent, os.W_OK) or Path(f"{path}-shm").exists():
        return sqlite3.connect(uri, uri=True)
    # Without an index no crawl is writing the file, so locks can be done without.
    no_locks = f"vfs={platforms.SQLITE_WITHOUT_LOCKS}"
    sql = sqlite3.connect(f"{uri}&{no_locks if log_size(path) else 'immutable=1'}", uri=True)
    sql.execute("PRAGMA locking_mode = EXCLUSIVE")
    return sql


def _check_file(sql: sqlite3.Connection, path: Path) -> None:
    try:
        application, size = sql.execute(
            "SELECT application_id, page_count * page_size"
            " FROM pragma_application_id, pragma_page_count, pragma_page_size"
        ).fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
            raise
        application = None
    if application != APPLICATION_ID:
        raise CrawlgraphError(f"{path} is not a crawl file.")
    if format_of(sql) > FORMAT:
        raise CrawlgraphError(
            f"{path} has format {format_of(sql)}, newer than the {FORMAT} that this crawlgraph "
            "reads. Upgrade crawlgraph."
        )
    if not log_size(path) and path.stat().st_size < size:
        raise damaged(path, "its end is cut off")
