"""The most important pages with their text, as JSON Lines."""

import codecs
import sys
from collections.abc import Iterator

from analysis.model.wording import as_json
from analysis.results.queries import Queries
from crawlgraph.store.snapshot import Snapshot


def top_lines(
    queries: Queries, crawl: Snapshot, limit: int | None, share: float | None
) -> Iterator[str]:
    """Yield a line for each page, by rank, until `limit` pages or that `share` of rank.

    Unless standard output is UTF-8, they are ASCII, which every other encoding reads alike.
    """
    ascii_only = codecs.lookup(sys.stdout.encoding).name != "utf-8"
    for page in queries.top_pages(limit, share):
        record = {
            "url": page["url"],
            "title": page["title"],
            "pagerank": float(f"{page['pagerank']:.12g}"),
            "text": crawl.text(page["id"]) if "text" in crawl.metadata.fields else None,
        }
        yield as_json(record, ascii_only)
