"""Where crawl files are kept by default."""

import re
from datetime import UTC, datetime, timedelta
from pathlib import Path

from crawlgraph.errors import CrawlgraphError

CRAWLS = Path("crawls")


def new_path(url: str) -> Path:
    """`crawls/<host>/<UTC time>.db`, at the first second that no other crawl has taken."""
    folder = CRAWLS / re.sub(r"[^\w.-]|^\.", "_", url.split("/")[2])
    moment = datetime.now(UTC)
    while any(folder.glob(f"{moment:%Y%m%dT%H%M%SZ}.db*")):
        moment += timedelta(seconds=1)
    return folder / f"{moment:%Y%m%dT%H%M%SZ}.db"


def newest_path() -> Path:
    files = list(CRAWLS.glob("**/*.db"))
    if not files:
        raise CrawlgraphError(
            f"No crawl under {CRAWLS}/. Name a file, or run: crawlgraph crawl URL"
        )
    return max(files, key=lambda path: path.stat().st_mtime_ns)
