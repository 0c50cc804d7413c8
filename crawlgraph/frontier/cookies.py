"""Pages that are reached only with the cookie that a redirect sets."""

from collections.abc import AsyncIterator
from contextlib import suppress

from crawlgraph.fetching.client import Client
from crawlgraph.fetching.outcomes import Pair, answered
from crawlgraph.fetching.robots import Robots
from crawlgraph.fetching.visit import FetchError, Visit
from crawlgraph.frontier.queue import Frontier
from crawlgraph.items import Reason, Revisit, State
from crawlgraph.options import CrawlOptions
from crawlgraph.site import Site


class CookieChains:
    """Every URL is first requested without cookies, so that none changes another page. A
    redirect that set one and led to no page is then walked again, keeping its cookies."""

    def __init__(
        self, frontier: Frontier, client: Client, robots: Robots, site: Site, options: CrawlOptions
    ):
        self._frontier = frontier
        self._client = client
        self._robots = robots
        self._site = site
        self._options = options

    async def walk(self) -> AsyncIterator[Pair]:
        """Call with nothing in flight."""
        table = self._frontier.table
        while entries := table.to_revisit(Revisit.COOKIE, 1):
            (entry,) = entries
            target = table.redirect_target(entry.id)
            if self._is_open(target) and (pair := await self._follow(entry.url)):
                self._frontier.expect(pair[0].url)
                yield pair
                await self._frontier.settle()
            if table.to_revisit(Revisit.COOKIE, 1) == entries:
                table.mark(entry.id, State.FETCHED)

    def _is_open(self, url: str) -> bool:
        return url in self._site and self._frontier.table.led_nowhere(url)

    async def _follow(self, url: str) -> Pair | None:
        chain = self._client.chain()
        with suppress(FetchError):
            while (visit := await self._visit_for(url)) and (answer := await chain.get(url, visit)):
                page, _ = pair = answered(answer, self._site, self._options)
                if page.redirect_to is None:
                    page.reason = page.reason or Reason.COOKIE
                    return pair if page.status == 200 and self._is_open(url) else None
                url = page.redirect_to
        return None

    async def _visit_for(self, url: str) -> Visit | None:
        # A step of the chain may carry a token, and so be a URL that was never seen before.
        if url not in self._site or self._frontier.rules.by_url(url):
            return None
        robots = await self._robots.rules(url)
        return Visit(delay=robots.delay) if robots.allows(url) else None
