"""Keeping an audit's results in SQLite, in the folder `site.db-results` beside its crawl file.

They are a cache, keyed by the content of the crawl file, the options and our own code. Reading them
loads none of the analysis, which is imported only to make what is missing.
"""

import json
import os
import shutil
import sqlite3
import tempfile
from collections.abc import Collection, Iterator, Mapping
from contextlib import ExitStack, closing, contextmanager, suppress
from functools import cache
from importlib import resources
from importlib.resources.abc import Traversable
from pathlib import Path
from typing import TYPE_CHECKING

import xxhash

from analysis.model.options import AnalysisOptions
from analysis.results.queries import ALL_TABLES, TABLES, Queries
from crawlgraph.core.declarations import as_text, parse_options
from crawlgraph.core.files import digest_of, file_errors
from crawlgraph.core.platforms import sqlite_uri
from crawlgraph.errors import CrawlgraphError
from crawlgraph.store.snapshot import log_size

if TYPE_CHECKING:
    from analysis.results.audit import Audit

_NO_BEARING = ("fail_on", "suggest", "xlsx")
"""Options that change no row of a stored table."""
FILE_OPTIONS = ("traffic", "ignore")
_LAST_OPTIONS = "options.json"
_KEPT_PER_CRAWL = 4
"""Sets of options."""


class ResultStore:
    """The results of one crawl file under one set of options.

    Make it before the audit begins, so that a file which changes meanwhile is noticed.
    """

    def __init__(self, crawl: Path, given: Mapping[str, object]):
        self._crawl, self._given = crawl, given
        self._path: Path | None = None
        """None where results cannot be keyed, as for a crawl that is still being written."""
        options = parse_options(AnalysisOptions, given)
        inputs = [*options.traffic, *filter(None, [options.ignore])]
        self._typed = {name: it for name, it in as_text(given).items() if name not in _NO_BEARING}
        self._typed |= as_text({it: _whole_paths(getattr(options, it)) for it in FILE_OPTIONS})
        self._suggests = options.suggest
        typed = sorted(it for it in self._typed.items() if it[0] not in FILE_OPTIONS)
        typed.append(("traffic", str([it.name for it in options.traffic])))
        with suppress(OSError):
            if all(map(Path.is_file, [crawl, *inputs])) and not log_size(crawl):
                self._stamp = _stamp(crawl)
                key = xxhash.xxh64_hexdigest(ascii([typed, *map(digest_of, inputs)]).encode())
                self._path = _folder_of(crawl) / f"{key}.sqlite"

    @contextmanager
    def open(self, tables: Collection[str] = TABLES) -> Iterator[Queries]:
        """Yield the queries, once these tables are there. They are made if missing or stale."""
        sql = self._stored()
        if _missing(sql, tables):
            from analysis.results.audit import Audit

            with Audit(self._crawl, self._given) as audit:
                sql.close()
                self._save(audit, tables)
                if _missing(sql := self._stored(), tables):
                    stored, sql = sql, sqlite3.connect(":memory:")
                    _fill(sql, audit, stored, tables)
        try:
            with closing(sql):
                yield Queries(sql)
        except sqlite3.DatabaseError as error:
            assert self._path is not None
            with file_errors("remove the damaged", self._path):
                self._path.unlink(missing_ok=True)
            raise CrawlgraphError(
                f"The stored results could not be read ({error}), and have been removed. The "
                "crawl is not affected: run the command again."
            ) from None

    def save(self, audit: "Audit") -> None:
        """Keep all results of an audit that was made with these options, if they can be written."""
        # Results that were stored without `suggest` may lack that table.
        if not self._suggests and (whole := self.connection(ALL_TABLES)):
            whole.close()
        else:
            self._save(audit, ALL_TABLES, afresh=self._suggests)

    def remember_options(self) -> None:
        """Record these options as those of the crawl's reports, for `last_options`."""
        file = _folder_of(self._crawl) / _LAST_OPTIONS
        with suppress(OSError):
            file.unlink(missing_ok=True)
            if self._typed:
                file.parent.mkdir(exist_ok=True)
                file.write_text(json.dumps(self._typed), "utf-8")

    def connection(self, tables: Collection[str]) -> sqlite3.Connection | None:
        """Return the stored results if they have these tables. Nothing is made."""
        if _missing(sql := self._stored(), tables):
            sql.close()
            return None
        return sql

    def make(self, spare: Path) -> Path:
        """Return a file with all results: the stored one, or `spare` if they cannot be stored."""
        from analysis.results.audit import Audit

        with Audit(self._crawl, self._given) as audit:
            audit.all_tables()
            if self._path and self._save(audit, ALL_TABLES):
                return self._path
            with file_errors("write", spare), closing(sqlite3.connect(spare)) as sql:
                _fill(sql, audit, self._stored(), ALL_TABLES)
        return spare

    def _stored(self) -> sqlite3.Connection:
        """Return the stored results if they are whole and current, or else an empty database."""
        with suppress(OSError, sqlite3.Error), ExitStack() as if_stale:
            if self._path and self._path.stat().st_size % 512 == 0:
                sql = connect(self._path)
                if_stale.callback(sql.close)
                code, stamp, digest = sql.execute("SELECT * FROM made_from").fetchone()
                # The crawl file is read only if it has been touched, moved or copied since.
                if code == _code() and (stamp == self._stamp or digest == digest_of(self._crawl)):
                    if_stale.pop_all()
                    return sql
        return sqlite3.connect(":memory:")

    def _save(self, audit: "Audit", tables: Collection[str], afresh: bool = False) -> bool:
        if self._path is None:
            return False
        with suppress(OSError, sqlite3.Error):
            (folder := self._path.parent).mkdir(exist_ok=True)
            with tempfile.TemporaryDirectory(prefix=".draft-", dir=folder) as scratch:
                with closing(sqlite3.connect(draft := Path(scratch, "results"))) as sql:
                    stored = sqlite3.connect(":memory:") if afresh else self._stored()
                    _fill(sql, audit, stored, tables)
                    made_from = _code(), self._stamp, digest_of(self._crawl)
                    sql.execute("CREATE TABLE IF NOT EXISTS made_from AS SELECT ?, ?, ?", made_from)
                if _stamp(self._crawl) != self._stamp or log_size(self._crawl):
                    return False
                shutil.copymode(self._crawl, draft)  # They tell as much as the crawl file does.
                draft.replace(self._path)
            for old in sorted(folder.glob("*.sqlite"), key=os.path.getmtime)[:-_KEPT_PER_CRAWL]:
                with suppress(OSError):
                    old.unlink()
            return True
        return False


def connect(results: Path) -> sqlite3.Connection:
    """Open a file of results to read it."""
    return sqlite3.connect(f"{sqlite_uri(results)}?immutable=1", uri=True)


def last_options(crawl: Path) -> tuple[dict[str, str], list[str]]:
    """Return the options of the crawl's last reports, and apart from them any file that is gone."""
    try:
        typed = as_text(json.loads((_folder_of(crawl) / _LAST_OPTIONS).read_bytes()))
    except (OSError, ValueError, AttributeError):
        return {}, []
    files = {it: typed.pop(it, "").splitlines() for it in FILE_OPTIONS}
    gone = [it for each in files.values() for it in each if not Path(it).is_file()]
    left = {name: [it for it in each if it not in gone] for name, each in files.items()}
    return typed | as_text(left), gone


def _folder_of(crawl: Path) -> Path:
    return Path(f"{crawl.resolve()}-results")


def _whole_paths(given: Path | tuple[Path, ...] | None) -> list[Path]:
    return [it.absolute() for it in (given if isinstance(given, tuple) else [given]) if it]


def _missing(sql: sqlite3.Connection, tables: Collection[str]) -> list[str]:
    present = {name for (name,) in sql.execute("SELECT name FROM sqlite_master")}
    return [name for name in tables if name not in present]


def _fill(
    sql: sqlite3.Connection, audit: "Audit", stored: sqlite3.Connection, tables: Collection[str]
) -> None:
    """Closes `stored`, since Windows does not replace a file that is open."""
    from analysis.results.stored_tables import write_table

    with closing(stored):
        sql.execute("PRAGMA journal_mode = OFF")
        stored.backup(sql)
    with sql:
        for name in _missing(sql, tables):
            write_table(sql, audit, name)


def _stamp(path: Path) -> str:
    status = path.stat()
    return f"{status.st_ino} {status.st_size} {status.st_mtime_ns} {status.st_ctime_ns}"


@cache
def _code() -> str:
    """Return a hash of our source, so that a new check outdates results as a new version does."""

    def source(entry: Traversable) -> bytes:
        if entry.is_dir():
            return b"".join(map(source, sorted(entry.iterdir(), key=lambda it: it.name)))
        return entry.read_bytes() if entry.name.endswith(".py") else b""

    return xxhash.xxh64_hexdigest(
        b"".join(source(resources.files(it)) for it in ("analysis", "crawlgraph"))
    )
