"""From an answer to its pair of items, by way of the browser when the crawl renders."""

from dataclasses import dataclass, field, replace
from typing import Protocol

from crawlgraph.core.items import ItemPair
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.site import Site
from crawlgraph.errors import CrawlgraphError
from crawlgraph.extraction.fetch_result import FetchResult, extract_items
from crawlgraph.extraction.parse_pool import ParsePool
from crawlgraph.extraction.rendered import Rendering, read_rendered
from crawlgraph.fetching.outcomes import unanswered, unreadable
from crawlgraph.fetching.request_options import CrawlStopping, FetchError


class RendersPages(Protocol):
    """A browser."""

    async def render(self, result: FetchResult, site: Site, is_final: bool) -> Rendering:
        """Return what the page's scripts make of it."""


@dataclass(frozen=True)
class PageReader:
    """Reads answers in the parse pool, and renders them if it has a renderer."""

    options: CrawlOptions
    parse_pool: ParsePool = field(default_factory=ParsePool)
    renderer: RendersPages | None = None

    async def read(self, result: FetchResult, site: Site, is_final: bool = True) -> ItemPair:
        """Return the items for an answer, even if reading fails. Raises CrawlStopping on a stop."""
        call, size = self.parse_pool.call, len(result.body)
        try:
            raw = await call(size, extract_items, result, site, self.options)
            if self.renderer is None or raw[0].document is None:
                return raw
            try:
                rendering = await self.renderer.render(result, site, is_final)
            except FetchError as error:
                page, links = unanswered(result.url, error)
                return replace(
                    raw[0], document=None, state=page.state, reason=page.reason, detail=page.detail
                ), links
            return await call(
                size, read_rendered, raw, result.headers, rendering, site, self.options
            )
        except (CrawlStopping, CrawlgraphError):
            raise
        except Exception as error:
            return unreadable(result, error)
