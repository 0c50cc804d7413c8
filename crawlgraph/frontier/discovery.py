"""Queuing the URLs that an answer names."""

from crawlgraph.frontier.traps import Traps
from crawlgraph.items import FoundBy, LinksItem, PageItem
from crawlgraph.site import Site
from crawlgraph.store.urls import Claim, Entry, UrlTable


class Discovery:
    def __init__(self, table: UrlTable, site: Site, traps: Traps):
        self._table = table
        self._site = site
        self._traps = traps

    def queue_from(self, source: Entry, page: PageItem, links: LinksItem) -> None:
        targets = dict.fromkeys([link.target for link in links.links])
        vouched = self._traps.is_fruitful(
            source,
            page,
            lambda: {url for url in targets if url in self._site and not self._table.is_known(url)},
        )

        def claim(found_by: FoundBy, clicks: int, hops: int = 0) -> Claim:
            depth = None if source.depth is None else source.depth + clicks
            return Claim(found_by, depth, source.level + clicks, hops, vouched)

        if page.redirect_to:
            self._table.claim([page.redirect_to], claim(FoundBy.REDIRECT, 0, source.hops + 1))
        document = page.document
        if document is None:
            return
        # A page that names itself has not been found by that.
        targets.pop(page.url, None)
        self._table.claim(targets, claim(FoundBy.LINK, 1))
        alternates = [url for _, url in document.hreflang]
        for found_by, clicks, named in (
            (FoundBy.CANONICAL, 0, [document.canonical]),
            (FoundBy.HREFLANG, 0 if page.url == self._site.root else 1, alternates),
            (FoundBy.NEXT, 1, [document.next]),
        ):
            if others := [url for url in named if url and url != page.url]:
                self._table.claim(others, claim(found_by, clicks))
