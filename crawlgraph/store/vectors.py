"""The user's cache of embeddings, by the hash of what was embedded. All crawls share it."""

import os
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager
from pathlib import Path

from platformdirs import user_cache_path

from crawlgraph.core.files import file_errors

_MOST_VECTORS = 200_000
"""Beyond this, the oldest are dropped."""
_SECONDS_TO_WAIT = 60


class VectorCache:
    """Each `put` is committed, so that an interrupted run loses little."""

    def __init__(self, sql: sqlite3.Connection):
        self._sql = sql
        sql.execute("CREATE TABLE IF NOT EXISTS vectors (key BLOB UNIQUE, vector BLOB)")

    def get(self, key: bytes) -> bytes | None:
        row = self._sql.execute("SELECT vector FROM vectors WHERE key = ?", (key,)).fetchone()
        return row[0] if row else None

    def put(self, vectors: dict[bytes, bytes]) -> None:
        with self._sql as sql:
            sql.executemany("REPLACE INTO vectors VALUES (?, ?)", vectors.items())
            newest = "SELECT max(rowid) FROM vectors"
            sql.execute(f"DELETE FROM vectors WHERE rowid <= ({newest}) - {_MOST_VECTORS}")


@contextmanager
def vector_cache() -> Iterator[VectorCache]:
    """Yield the cache, which is in CRAWLGRAPH_CACHE or else in the user's cache folder."""
    named = os.environ.get("CRAWLGRAPH_CACHE")
    folder = Path(named).expanduser() if named else user_cache_path("crawlgraph")
    path = folder / "vectors.sqlite"
    with file_errors("use the cache", path, "Delete it, or name a folder in CRAWLGRAPH_CACHE."):
        folder.mkdir(parents=True, exist_ok=True, mode=0o700)
        with closing(sqlite3.connect(path, _SECONDS_TO_WAIT)) as sql:
            yield VectorCache(sql)
