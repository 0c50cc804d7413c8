"""The most important pages with their text, as JSON Lines."""

import json
from collections.abc import Iterator

from analysis.results.queries import Queries
from crawlgraph.store.snapshot import Snapshot


def top_lines(
    queries: Queries, crawl: Snapshot, limit: int | None, share: float | None
) -> Iterator[str]:
    """Yield a line for each page, by rank, until `limit` pages or that `share` of rank."""
    for page in queries.top_pages(limit, share):
        record = {
            "url": page["url"],
            "title": page["title"],
            "pagerank": float(f"{page['pagerank']:.12g}"),
            "text": crawl.text(page["id"]) if "text" in crawl.metadata.fields else None,
        }
        yield json.dumps(record, ensure_ascii=False)
