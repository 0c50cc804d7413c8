"""The most important pages with their text, as JSON Lines."""

import codecs
import sys
from collections.abc import Iterable, Iterator, Mapping
from sqlite3 import Row

from analysis.model.wording import as_json
from crawlgraph.store.snapshot import Snapshot


def top_lines(
    pages: Iterable[Row], crawl: Snapshot, vectors: Mapping[str, list[float]] | None
) -> Iterator[str]:
    """Yield a line for each of these pages, with its vector or null if there are `vectors`.

    Unless standard output is UTF-8, they are ASCII, which every other encoding reads alike.
    """
    ascii_only = codecs.lookup(sys.stdout.encoding).name != "utf-8"
    for page in pages:
        record = {
            "url": page["url"],
            "title": page["title"],
            "pagerank": float(f"{page['pagerank']:.12g}"),
            "text": crawl.text(page["id"]) if "text" in crawl.metadata.fields else None,
        }
        if vectors is not None:
            record["embedding"] = vectors.get(page["url"])
        yield as_json(record, ascii_only)
