"""Where crawl files are kept by default, and finding them there."""

import re
from collections.abc import Collection, Iterable
from contextlib import suppress
from datetime import UTC, datetime, timedelta
from pathlib import Path

from crawlgraph.core.declarations import parse_options
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.site import Site
from crawlgraph.errors import CrawlgraphError
from crawlgraph.store.metadata import CrawlMetadata
from crawlgraph.store.snapshot import metadata_of

CRAWLS = Path("crawls")
_NARROWING = ("max_pages", "max_depth", "include", "exclude")


def site_folder(url: str, crawls: Path = CRAWLS) -> Path:
    """Return `crawls/<host>`."""
    return crawls / re.sub(r"[^\w.-]|^\.", "_", url.split("/")[2])


def new_path(url: str, crawls: Path = CRAWLS, taken: Collection[Path] = ()) -> Path:
    """Return `crawls/<host>/<UTC time>.db`, at the first second that no other crawl has taken."""
    folder, moment = site_folder(url, crawls), datetime.now(UTC)
    while (path := folder / f"{moment:%Y%m%dT%H%M%SZ}.db") in taken or any(
        folder.glob(f"{path.name}*")
    ):
        moment += timedelta(seconds=1)
    return path


def reports_of(db: Path) -> Path:
    """Return the folder for a crawl's reports: beside its file, and of the same name."""
    return db.with_suffix("") if db.suffix else Path(f"{db}-reports")


def newest_path() -> Path:
    """Return the file under `crawls/` that was written last, or raise CrawlgraphError."""
    files = list(CRAWLS.glob("**/*.db"))
    if not files:
        raise CrawlgraphError(
            f"No crawl under {CRAWLS}/. Name a file, or run: crawlgraph crawl URL"
        )
    return max(files, key=lambda path: path.stat().st_mtime_ns)


def by_date(files: Iterable[Path]) -> list[tuple[Path, CrawlMetadata]]:
    """Return the crawl files among these with their metadata, the oldest first."""
    found = []
    for path in files:
        with suppress(CrawlgraphError):
            found.append((path, metadata_of(path)))
    return sorted(found, key=lambda it: (it[1].started or "", it[0].stat().st_mtime_ns))


def last_finished(db: Path, options: CrawlOptions) -> Path | None:
    """Return the site's newest finished crawl other than `db`, beside it or under `crawls/`.

    It ignores crawls that were limited by another `--max-pages` or filter, if a full one exists.
    """
    starts = options.start_urls
    folders = {db.parent.resolve(), site_folder(starts[0]).resolve()}
    others = {path for folder in folders for path in folder.glob("*.db")} - {db.resolve()}
    crawls = [
        (path, parse_options(CrawlOptions, {"start": "site", **metadata.options}))
        for path, metadata in reversed(by_date(others))
        if metadata.finished and any(url in site for site in _sites(metadata) for url in starts)
    ]

    def is_a_trial(other: CrawlOptions) -> bool:
        return any(getattr(other, it) not in (None, (), getattr(options, it)) for it in _NARROWING)

    return min(crawls, key=lambda it: is_a_trial(it[1]))[0] if crawls else None


def _sites(metadata: CrawlMetadata) -> list[Site]:
    """The site that was crawled, and the one that was typed, which may redirect to it."""
    start = metadata.options.get("start")
    typed = parse_options(CrawlOptions, {"start": start}).start_urls if start else []
    return [Site(url) for url in (metadata.root, *typed) if url]
