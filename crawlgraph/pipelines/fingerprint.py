"""Hashes each page's main text."""

from crawlgraph.fingerprint import fingerprint
from crawlgraph.items import LinksItem, PageItem


class FingerprintPipeline:
    def process_item(self, item: PageItem | LinksItem) -> PageItem | LinksItem:
        if isinstance(item, PageItem) and item.document is not None:
            item.fingerprint = fingerprint(item.document.text)
        return item
