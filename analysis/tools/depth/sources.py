"""What each archive or crawl holds: its date, its label, and the URLs of its records."""

import logging
from collections import Counter
from collections.abc import Callable, Iterator, Sequence
from contextlib import closing
from dataclasses import dataclass
from datetime import UTC, datetime
from fnmatch import fnmatch
from pathlib import Path

import numpy as np

from analysis.tools.depth.options import DepthOptions
from crawlgraph.core import urls
from crawlgraph.core.items import Reason, State
from crawlgraph.core.text import counted
from crawlgraph.errors import CrawlgraphError, OptionError
from crawlgraph.importers.warc import is_warc, responses
from crawlgraph.store.reader import Reader
from crawlgraph.store.snapshot import metadata_of

logger = logging.getLogger(__name__)

UNKNOWN = "unknown"
ROOT = "ROOT"


@dataclass(frozen=True)
class Source:
    """One WARC file or crawl file, with its records counted."""

    path: Path
    name: str
    label: str
    began: datetime | None
    counts: Counter[tuple[str, int, str]]
    """Records by folder, depth and media type. URLs are read again only for the delta's sides."""
    notes: tuple[str, ...] = ()
    """Why it may hold less than the site did."""

    @property
    def date(self) -> str | None:
        return f"{self.began:%Y-%m-%d}" if self.began else None


def place(url: str) -> tuple[str, int]:
    """Return the URL's folder, which is the first segment of its path, and its path depth."""
    segments = urls.segments(url)
    return segments[0] if segments else ROOT, len(segments)


def records(
    path: Path, note: Callable[[str], object] = logger.debug
) -> Iterator[tuple[str, str, datetime | None]]:
    """Yield the URL, media type and date of each response record or fetched URL.

    `note` is told if the file is cut off, or is of a crawl that left URLs unread.
    """
    if is_warc(path):
        yield from ((it.url, it.media_type or "", it.date) for it in responses(path, note))
        return
    try:
        reader = Reader(path)
    except CrawlgraphError as error:
        raise CrawlgraphError(
            str(error).replace("not a crawl file", "neither a WARC nor a crawl file")
        ) from None
    with closing(reader):
        table, started = reader.urls(), reader.metadata.started
    is_left = (table["state"] == State.QUEUED) | np.isin(
        table["reason"], (Reason.MAX_PAGES, Reason.MAX_DEPTH)
    )
    if left := int((is_left & table["internal"]).sum()):
        note(f"{path} is of a crawl that was cut short, with {counted(left, 'URL')} left.")
    date = datetime.fromisoformat(started) if started else None
    fetched = (table["state"] == State.FETCHED) & table["internal"]
    for url, media_type in zip(table["url"][fetched], table["content_type"][fetched], strict=True):
        yield url, media_type or "", date


def read_sources(paths: Sequence[Path], options: DepthOptions) -> list[Source]:
    """Return the sources, the oldest first. Each is named by its file, or else its path."""
    paths = list({path.resolve(): path for path in paths}.values())
    for glob, _ in options.label:
        if not any(_matches(path, glob) for path in paths):
            raise OptionError(f"Option label: no source matches {glob!r}.")
    names = Counter(path.name for path in paths)
    sources = [
        _source(path, str(path) if names[path.name] > 1 else path.name, options) for path in paths
    ]
    return sorted(sources, key=lambda it: (it.began or datetime.max.replace(tzinfo=UTC), it.name))


def _matches(path: Path, glob: str) -> bool:
    return any(fnmatch(str(spelled), glob) for spelled in (path.name, path, path.resolve()))


def _source(path: Path, name: str, options: DepthOptions) -> Source:
    counts: Counter[tuple[str, int, str]] = Counter()
    began = None
    notes: list[str] = []
    for url, media_type, date in records(path, notes.append):
        counts[*place(url), media_type] += 1
        if date and (began is None or date < began):
            began = date.astimezone(UTC)
    label = next((label for glob, label in options.label if _matches(path, glob)), None)
    if label is None and not is_warc(path):
        label = metadata_of(path).options.get("label")
    return Source(path, name, label or UNKNOWN, began, counts, tuple(notes))
