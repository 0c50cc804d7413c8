"""Creating, opening and closing a crawl file."""

import dataclasses
import hashlib
import json
import logging
import shutil
import sqlite3
from collections.abc import Iterator
from contextlib import closing, contextmanager, suppress
from dataclasses import dataclass, field
from enum import StrEnum
from importlib import resources
from pathlib import Path

import xxhash
from filelock import FileLock, Timeout

from crawlgraph.errors import CrawlgraphError

logger = logging.getLogger(__name__)

FORMAT = 1
PROBE_PATH = "/crawlgraph-no-such-page-7f3a9c"
_APPLICATION_ID = int.from_bytes(b"crgr")
_SIDE_FILES = ("-wal", "-shm", "-journal")


class Source(StrEnum):
    CRAWL = "crawl"
    WARC = "warc"
    SCREAMING_FROG = "screaming_frog"


class Part(StrEnum):
    """What every crawl records, but an imported file may lack."""

    TEXT = "text"
    """Main texts and their hashes."""
    HEAD = "head"
    """Titles, descriptions, H1s, canonicals and robots directives."""
    MARKUP = "markup"
    """hreflang, structured data, images, mixed content and malformed hrefs."""
    SITEMAPS = "sitemaps"


@dataclass
class Facts:
    """What is known of the crawl as a whole."""

    version: str = ""
    source: str = Source.CRAWL
    lacks: list[str] = field(default_factory=list)
    """The `Part`s that an import could not fill."""
    extractor: str | None = None
    """What read the pages; None if a crawl was resumed by another version."""
    since: str | None = None
    """The earlier crawl's file. Only a resumed crawl needs it."""
    options: dict[str, str] = field(default_factory=dict)
    started: str | None = None
    finished: str | None = None
    root: str | None = None
    start_sitemap: str | None = None
    public: bool = False
    """The site is on the public internet, so no private address may be requested."""
    surveyed: bool = False
    """The sitemaps have been read and the probe sent."""
    survey_has_gaps: bool = False
    """One of those met with what may be a passing trouble."""
    probe_answered: bool = False
    had_credentials: bool = False
    not_found_text: str | None = None
    """The text of the site's 200 answer to the made-up URL PROBE_PATH."""


def read_facts(connection: sqlite3.Connection) -> Facts:
    rows = connection.execute("SELECT name, value FROM facts")
    return Facts(**{name: json.loads(value) for name, value in rows})


@contextmanager
def explained(action: str, path: Path, advice: str = "") -> Iterator[None]:
    """Turn what SQLite and the system raise into a message that names the file."""
    try:
        yield
    except (sqlite3.DatabaseError, OSError) as error:
        cause = getattr(error, "strerror", None) or error
        raise CrawlgraphError(f"Cannot {action} {path}: {cause}. {advice}".strip()) from error


def digest_of(path: Path) -> str:
    """Return a hash of the file's bytes."""
    with path.open("rb") as file:
        return hashlib.file_digest(file, xxhash.xxh3_128).hexdigest()  # type: ignore[arg-type]


def open_snapshot(path: Path) -> sqlite3.Connection:
    """A read-only view of the file as it is now, whatever a crawler writes later."""
    if not path.is_file():
        problem = "is a folder, not a crawl file" if path.is_dir() else "does not exist"
        raise CrawlgraphError(f"{path} {problem}.")
    with explained("read", path):
        connection = sqlite3.connect(f"{path.resolve().as_uri()}?mode=ro", uri=True)
        try:
            connection.execute("BEGIN")
            _check_format(connection, path)
        except BaseException:
            connection.close()
            raise
    return connection


def facts_of(path: Path) -> Facts:
    with closing(open_snapshot(path)) as connection, explained("read", path):
        return read_facts(connection)


def _check_format(connection: sqlite3.Connection, path: Path) -> None:
    try:
        (application,) = connection.execute("PRAGMA application_id").fetchone()
    except sqlite3.DatabaseError as error:
        if error.sqlite_errorcode != sqlite3.SQLITE_NOTADB:
            raise
        application = None
    if application != _APPLICATION_ID:
        raise CrawlgraphError(f"{path} is not a crawl file.")
    (version,) = connection.execute("PRAGMA user_version").fetchone()
    if version > FORMAT:
        raise CrawlgraphError(
            f"{path} has format {version}, newer than the {FORMAT} that this crawlgraph reads. "
            "Upgrade crawlgraph."
        )


class CrawlFile:
    """A crawl file held for writing, by one crawler at a time."""

    def __init__(self, path: Path):
        self.path = path
        self.commits = 0
        with explained("write", path):
            path.parent.mkdir(parents=True, exist_ok=True)
            self._lock = FileLock(f"{path.resolve()}.lock", blocking=False)
            try:
                self._lock.acquire()
            except Timeout:
                raise CrawlgraphError(f"Another crawl is writing {path}.") from None
            try:
                self.resumed = self._holds_a_page()
                if not self.resumed:
                    self._create()
                self.connection = sqlite3.connect(path)
                self.facts = read_facts(self.connection)
            except BaseException:
                self._unlock()
                raise

    def _holds_a_page(self) -> bool:
        if not self.path.exists() or self.path.stat().st_size == 0:
            return False
        with closing(open_snapshot(self.path)) as connection:
            return connection.execute("SELECT 1 FROM documents LIMIT 1").fetchone() is not None

    def _create(self) -> None:
        """Build the file under another name, so that a kill leaves either all of it or none."""
        draft = self.path.with_name(f"{self.path.name}.new")
        _remove(draft)
        with closing(sqlite3.connect(draft)) as connection:
            schema = resources.files(__package__).joinpath("schema.sql").read_text()
            connection.executescript(
                f"PRAGMA journal_mode = WAL; BEGIN; PRAGMA application_id = {_APPLICATION_ID};"
                f"PRAGMA user_version = {FORMAT}; {schema} COMMIT;"
            )
        _remove(self.path.resolve())
        draft.replace(self.path.resolve())

    def begin(self) -> None:
        """Get ready to write. Until now, a file that existed is as it was."""
        with explained("write", self.path):
            self.connection.executescript(
                "PRAGMA journal_mode = WAL; PRAGMA synchronous = NORMAL;"
                "PRAGMA cache_size = -32768; PRAGMA wal_autocheckpoint = 8000;"
            )

    def save_facts(self) -> None:
        facts = dataclasses.asdict(self.facts)
        self.connection.executemany(
            "REPLACE INTO facts VALUES (?, ?)", [(name, json.dumps(facts[name])) for name in facts]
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


def _remove(path: Path, suffixes: tuple[str, ...] = (*_SIDE_FILES, "")) -> None:
    for suffix in suffixes:
        Path(f"{path}{suffix}").unlink(missing_ok=True)
