"""The crawl files of a folder. Nothing outside it can be named."""

import itertools
import tempfile
from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple, Self

from analysis.model.options import AnalysisOptions
from analysis.tools.workspace.crawl import Crawl
from analysis.tools.workspace.tasks import Tasks
from crawlgraph.core.declarations import as_text, nearest, parse_options
from crawlgraph.core.files import file_errors
from crawlgraph.errors import CrawlgraphError, OptionError
from crawlgraph.store.file import is_being_written
from crawlgraph.store.folder import CRAWLS, by_date
from crawlgraph.store.metadata import CrawlMetadata
from crawlgraph.store.snapshot import metadata_of

_PATTERNS = ("*.db", "*/*.db", "*/*/*.db")
_OPEN_AT_ONCE = 3


class Listed(NamedTuple):
    """A crawl in a list. `state` is `running`, `stopped` or `finished`."""

    crawl: Crawl
    metadata: CrawlMetadata
    state: str
    headline: dict[str, Any] | None

    @property
    def site(self) -> str | None:
        return self.metadata.root or self.metadata.options.get("start")


class Workspace:
    """A folder, by default `crawls`, or the folder of one crawl file.

    `given` are options of the analysis. With `alone`, a file is all that can be named.
    """

    def __init__(self, path: Path | None, given: Mapping[str, object], alone: bool = False):
        options = parse_options(AnalysisOptions, given)
        for file in filter(None, [*options.traffic, options.ignore]):
            with file_errors("read", file):
                file.open("rb").close()
        self.file = path.resolve() if path and not path.is_dir() else None
        if path and self.file:
            metadata_of(path)
        self.root = self.file.parent if self.file else (path or CRAWLS).resolve()
        self.given, self._is_alone = as_text(given), alone and bool(self.file)
        self._scratch, self._tasks = tempfile.TemporaryDirectory(prefix="crawlgraph-"), Tasks()
        self._numbers = itertools.count()
        self._crawls: dict[Path, Crawl] = {}
        self._recent: dict[Crawl, None] = {}

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self._tasks.close()
        for crawl in self._crawls.values():
            crawl.close()
        self._scratch.cleanup()

    def scratch_file(self) -> Path:
        """Return a new name in a private folder that goes when the workspace is closed."""
        return Path(self._scratch.name, str(next(self._numbers)))

    def holds(self, path: Path) -> bool:
        """Return whether a file is within the folder, wherever its links lead."""
        return path.resolve().is_relative_to(self.root)

    def name_of(self, path: Path) -> str:
        """Return the name by which a file of the folder is asked for."""
        return path.resolve().relative_to(self.root).as_posix()

    def _at(self, path: Path) -> Crawl:
        if (path := path.resolve()) not in self._crawls:
            spare = self.scratch_file()
            self._crawls[path] = Crawl(self.name_of(path), path, self.given, self._tasks, spare)
        return self._crawls[path]

    def _may_be_named(self, path: Path) -> bool:
        with suppress(OSError, ValueError, RuntimeError):
            is_a_crawl = path.suffix == ".db" and not self._is_alone and self.holds(path)
            return (is_a_crawl or path == self.file) and path.is_file()
        return False

    def crawl(self, name: str) -> Crawl:
        """Return the crawl of this name. Only the last few keep their results in memory."""
        if not self._may_be_named(self.root / name):
            names = list(map(self.name_of, self._files()))
            raise OptionError(f"There is no crawl {name!r}. {nearest(name, names) * bool(names)}")
        crawl = self._at(self.root / name)
        self._recent[crawl] = self._recent.pop(crawl, None)
        for unused in list(self._recent)[:-_OPEN_AT_ONCE]:
            unused.close()
            del self._recent[unused]
        return crawl

    def _files(self) -> list[Path]:
        found = [self.file or self.root, *(it for each in _PATTERNS for it in self.root.glob(each))]
        return sorted({it.resolve() for it in found if self._may_be_named(it)})

    def problems(self) -> list[str]:
        """Return why each file that the listing lacks cannot be read."""
        found = []
        for path in self._files():
            try:
                metadata_of(path)
            except CrawlgraphError as error:
                found.append(str(error))
        return found

    def listing(self) -> list[Listed]:
        """Return the crawls down to three folders deep, the newest first."""
        listed = []
        for path, metadata in by_date(self._files()):
            crawl, headline = self._at(path), None
            state = "finished" if metadata.finished else "stopped"
            if is_being_written(path):
                state = "running"
            else:
                with suppress(CrawlgraphError):  # Its own page names the cause.
                    headline = crawl.headline()
            listed.append(Listed(crawl, metadata, state, headline))
        return listed[::-1]
