"""Pages that are reached only with the cookie that a redirect sets."""

from collections.abc import AsyncIterator

from crawlgraph.fetching.client import Client
from crawlgraph.fetching.outcomes import Pair, answered
from crawlgraph.fetching.robots import Robots
from crawlgraph.fetching.visit import FetchError, Visit
from crawlgraph.frontier.queue import Frontier
from crawlgraph.items import Revisit, State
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
        """Whether the URL was requested without cookies, and gave no page."""
        state, status = self._frontier.table.outcome(url)
        return url in self._site and state is State.FETCHED and status != 200

    async def _follow(self, url: str) -> Pair | None:
        try:
            answers = [hop async for hop in self._client.chain().follow(url, self._visit_for)]
        except FetchError:
            return None
        if answers and answers[-1].status == 200 and self._is_open(answers[-1].url):
            return answered(answers[-1], self._site, self._options)
        return None

    async def _visit_for(self, url: str) -> Visit | None:
        # A step of the chain may carry a token, and so be a URL that was never seen before.
        if url not in self._site or self._frontier.rules.by_url(url):
            return None
        robots = await self._robots.rules(url)
        return Visit(delay=robots.delay) if robots.allows(url) else None
