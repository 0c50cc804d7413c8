"""Plumbing for any file: its errors as messages, and its digest."""

import hashlib
import sqlite3
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

import xxhash

from crawlgraph.errors import CrawlgraphError


def damaged(path: Path, how: str) -> CrawlgraphError:
    """Return the error for a crawl file that is not as it was written."""
    return CrawlgraphError(f"{path} is damaged: {how}. Copy it again, or make a new crawl.")


@contextmanager
def file_errors(action: str, path: Path, advice: str = "") -> Iterator[None]:
    """Turn what SQLite and the system raise into a message that names the file."""
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        if getattr(error, "sqlite_errorcode", None) == sqlite3.SQLITE_CORRUPT:
            raise damaged(path, str(error)) from error
        cause = getattr(error, "strerror", None) or error
        raise CrawlgraphError(f"Cannot {action} {path}: {cause}. {advice}".strip()) from error


def digest_of(path: Path) -> str:
    """Return a hash of the file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()
