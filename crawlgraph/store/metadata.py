"""What a crawl file says of the crawl as a whole."""

import json
import sqlite3
from dataclasses import dataclass, field
from enum import StrEnum

from crawlgraph.store.fields import FIELDS

PROBE_PATH = "/crawlgraph-no-such-page-7f3a9c"


class Source(StrEnum):
    """What made the crawl file."""

    CRAWL = "crawl"
    WARC = "warc"
    SCREAMING_FROG = "screaming_frog"


@dataclass
class CrawlMetadata:
    """What is known of the crawl as a whole."""

    version: str = ""
    source: str = Source.CRAWL
    fields: list[str] = field(default_factory=lambda: list(FIELDS))
    """Those of `FIELDS` that were recorded for every page. Any other is unknown, not absent."""
    extractor: str | None = None
    """What read the pages; None if a crawl was resumed by another version."""
    since: str | None = None
    """The earlier crawl's file. Only a resumed crawl needs it."""
    options: dict[str, str] = field(default_factory=dict)
    components: dict[str, str] = field(default_factory=dict)
    """The user's own pipelines and middlewares, each with the setting that names it."""
    started: str | None = None
    finished: str | None = None
    root: str | None = None
    start_sitemap: str | None = None
    live_origin: str | None = None
    """Another site's, on which the root names its own path as canonical, as a staging copy does."""
    public: bool = False
    """The site is on the public internet, so no private address may be requested."""
    preflight_done: bool = False
    """The sitemaps have been read and the probe sent."""
    preflight_has_gaps: bool = False
    """One of those met with what may be a passing trouble."""
    probe_answered: bool = False
    had_credentials: bool = False
    session_ids: dict[str, str] = field(default_factory=dict)
    """The parameters that were taken off all links as session IDs, each with a page that had it."""
    twins: dict[str, tuple[int | None, str]] = field(default_factory=dict)
    """The root under http and with or without `www`, each with the status and the URL at which its
    redirects end, or with None and why there was no answer."""
    not_found_text: str | None = None
    """The text of the site's 200 answer to the made-up URL PROBE_PATH."""


def read_metadata(connection: sqlite3.Connection) -> CrawlMetadata:
    """Return the metadata of a file that has been migrated."""
    rows = connection.execute("SELECT name, value FROM metadata")
    return CrawlMetadata(**{name: json.loads(value) for name, value in rows})
