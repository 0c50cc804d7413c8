"""What it takes to ask the site for something, once its root is known."""

from dataclasses import dataclass

from crawlgraph.core.items import ItemPair, Revisit
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.site import Site
from crawlgraph.extraction.fetch_result import FetchResult
from crawlgraph.fetching.client import Client
from crawlgraph.fetching.outcomes import revisited
from crawlgraph.fetching.page_reader import PageReader
from crawlgraph.fetching.request_options import RequestOptions
from crawlgraph.fetching.robots import Robots


@dataclass(frozen=True)
class SiteAccess:
    """Fetches and reads internal URLs, as robots.txt allows."""

    site: Site
    options: CrawlOptions
    client: Client
    robots: Robots
    reader: PageReader

    async def request_options(self, url: str, last_try: bool = False) -> RequestOptions | None:
        """Return how to request an internal URL, or None if robots.txt forbids it.

        Raises FetchError while robots.txt cannot be read.
        """
        rules = await self.robots.rules(url)
        return RequestOptions(delay=rules.delay, last_try=last_try) if rules.allows(url) else None

    async def get(self, url: str, last_try: bool = False) -> FetchResult | None:
        """Return one answer, with no redirect followed, or None if robots.txt forbids the URL."""
        request_options = await self.request_options(url, last_try)
        return await self.client.chain().get(url, request_options) if request_options else None

    async def read(self, result: FetchResult, is_final: bool = True) -> ItemPair:
        return await self.reader.read(result, self.site, is_final)

    async def record(self, result: FetchResult, is_final: bool) -> ItemPair:
        """Read the answer for a URL of the frontier, and note whether to come back to it."""
        pair = await self.read(result, is_final)
        if pair[0].redirect_to and result.headers.all(b"set-cookie"):
            pair[0].revisit = Revisit.COOKIE
        return revisited(pair, is_final)
