"""Creating, opening and closing a crawl file."""

import dataclasses
import json
import logging
import shutil
import sqlite3
from contextlib import closing, suppress
from importlib import resources
from pathlib import Path

from filelock import BaseFileLock, FileLock, Timeout

from crawlgraph.core.files import file_errors
from crawlgraph.errors import CrawlgraphError
from crawlgraph.store.fields import FIELDS
from crawlgraph.store.migrations import FORMAT, migrate
from crawlgraph.store.snapshot import APPLICATION_ID, Snapshot, check_sqlite, metadata_of

logger = logging.getLogger(__name__)

_SIDE_FILES = ("-wal", "-shm", "-journal")


class CrawlFile:
    """A crawl file held for writing, by one crawler at a time."""

    def __init__(self, path: Path):
        self.path = path
        self.commits = 0
        check_sqlite()
        with file_errors("write", path):
            path.parent.mkdir(parents=True, exist_ok=True)
            self._lock = _lock_of(path)
            try:
                self._lock.acquire()
            except Timeout:
                raise CrawlgraphError(f"Another crawl is writing {path}.") from None
            try:
                self.resumed = self._holds_a_page()
                if not self.resumed:
                    self._create()
                self.metadata = metadata_of(path)
                self.connection = sqlite3.connect(path)
            except BaseException:
                self._unlock()
                raise

    def _holds_a_page(self) -> bool:
        if not self.path.exists() or self.path.stat().st_size == 0:
            return False
        with Snapshot(self.path) as snapshot:
            return snapshot.count_pages() > 0

    def _create(self) -> None:
        """Build the file under another name, so that a kill leaves either all of it or none."""
        draft = self.path.with_name(f"{self.path.name}.new")
        _remove(draft)
        with closing(sqlite3.connect(draft)) as connection:
            schema = resources.files(__package__).joinpath("schema.sql").read_text("utf-8")
            connection.executescript(
                f"PRAGMA journal_mode = WAL; BEGIN; PRAGMA application_id = {APPLICATION_ID};"
                f"PRAGMA user_version = {FORMAT}; {schema}"
            )
            migrate(connection)
            connection.commit()
        _remove(self.path.resolve())
        draft.replace(self.path.resolve())

    def begin(self) -> None:
        """Start writing, with a migration that the next commit completes."""
        with file_errors("write", self.path):
            self.connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 8000; BEGIN"
            )
            migrate(self.connection)
        self.metadata.fields = [name for name in self.metadata.fields if name in FIELDS]

    def save_metadata(self) -> None:
        metadata = dataclasses.asdict(self.metadata)
        self.connection.executemany(
            "REPLACE INTO metadata VALUES (?, ?)",
            [(name, json.dumps(metadata[name])) for name in metadata],
        )
        self.commit()

    def commit(self) -> None:
        self.connection.commit()
        self.commits += 1

    def close(self) -> None:
        """Drop what is not committed, and leave a single file that can be copied or mailed."""
        try:
            self.connection.rollback()
            self.connection.executescript("PRAGMA busy_timeout = 0; PRAGMA journal_mode = DELETE")
        except sqlite3.OperationalError:
            self._replace_with_whole_copy()
        self.connection.close()
        self._unlock()

    def _replace_with_whole_copy(self) -> None:
        """SQLite cannot fold its log into a file that is being read. Readers keep the old file."""
        path, draft = self.path.resolve(), Path(f"{self.path.resolve()}.new")
        try:
            _remove(draft)
            with closing(sqlite3.connect(draft)) as copy:
                shutil.copymode(path, draft)
                self.connection.backup(copy)
                copy.execute("PRAGMA journal_mode = DELETE")
            self.connection.close()
            # The copy has the same pages, so the old log does it no harm until it is removed.
            draft.replace(path)
            _remove(path, _SIDE_FILES)
        except (sqlite3.Error, OSError):
            _remove(draft)
            logger.warning("Part of the crawl is in %s-wal. Keep that beside it.", self.path)

    def _unlock(self) -> None:
        with suppress(OSError):
            Path(self._lock.lock_file).unlink()
        self._lock.release()


def _lock_of(path: Path) -> BaseFileLock:
    return FileLock(f"{path.resolve()}.lock", blocking=False)


def is_being_written(path: Path) -> bool:
    """Return whether a crawl holds this file now."""
    if Path((lock := _lock_of(path)).lock_file).is_file():
        try:
            lock.acquire()
            lock.release()
        except OSError as error:
            return isinstance(error, Timeout)
    return False


def _remove(path: Path, suffixes: tuple[str, ...] = (*_SIDE_FILES, "")) -> None:
    for suffix in suffixes:
        Path(f"{path}{suffix}").unlink(missing_ok=True)
