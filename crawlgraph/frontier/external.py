"""Checking outside targets: each once, and one request at a time to any host."""

import asyncio
from collections import Counter, defaultdict
from collections.abc import AsyncIterator

from crawlgraph.core import urls
from crawlgraph.core.items import ItemPair, Reason, State
from crawlgraph.fetching.outcomes import unanswered
from crawlgraph.fetching.request_options import FetchError, RequestOptions
from crawlgraph.fetching.site_access import SiteAccess
from crawlgraph.frontier.queue import Frontier
from crawlgraph.frontier.rules import BLOCKED, Verdict, skipped

_BATCH = 5_000
_STRIKES = 3
_LONGEST_DELAY = 30
_ENOUGH_BYTES = 2**14


class ExternalLinkChecker:
    """Requests the external URLs that the check_external option has queued."""

    def __init__(self, frontier: Frontier, access: SiteAccess):
        self._frontier = frontier
        self._access = access
        self._taken: set[str] = set()
        self._strikes: Counter[str] = Counter()
        self._permits: dict[str, asyncio.Lock] = defaultdict(asyncio.Lock)
        self._results: asyncio.Queue[ItemPair | None] = asyncio.Queue()

    async def check(self) -> AsyncIterator[ItemPair]:
        """Yield the items for each queued external URL. Call it with nothing in flight."""
        while entries := self._frontier.table.nearest(_BATCH, internal=False):
            self._taken.clear()
            by_origin = defaultdict(list)
            for entry in entries:
                by_origin[urls.origin(entry.url)].append(entry.url)
            work = asyncio.ensure_future(self._work(list(by_origin.values())))
            try:
                while pair := await self._results.get():
                    yield pair
                await work
            finally:
                work.cancel()
            await self._frontier.settle()

    async def _work(self, hosts: list[list[str]]) -> None:
        async def worker() -> None:
            while hosts:
                for url in hosts.pop():
                    await self._follow(url)

        try:
            await asyncio.gather(*(worker() for _ in range(self._access.options.concurrency)))
        finally:
            self._results.put_nowait(None)

    async def _follow(self, first: str) -> None:
        table, chain = self._frontier.table, self._access.client.chain()
        url: str | None = first
        while url and url not in self._access.site and url not in self._taken:
            if table.state(url) is not State.QUEUED:
                return
            self._taken.add(url)
            origin = urls.origin(url)
            async with self._permits[origin]:
                try:
                    await chain.enter(url)
                    options = await self._options_for(url)
                    result = None if isinstance(options, Verdict) else await chain.get(url, options)
                    if result is None:
                        too_many = skipped(Reason.TOO_MANY_REDIRECTS)
                        table.mark(
                            table.entry(url).id,
                            *(options if isinstance(options, Verdict) else too_many),
                        )
                        return
                    pair = await self._access.read(result)
                except FetchError as error:
                    pair = unanswered(url, error)
                page = pair[0]
                gave_up = page.status == 429 or page.reason is Reason.TIMEOUT
                self._strikes[origin] = self._strikes[origin] + 1 if gave_up else 0
            self._frontier.mark_in_flight(url)
            self._results.put_nowait(pair)
            await self._frontier.stored(url)
            url = page.redirect_to

    async def _options_for(self, url: str) -> RequestOptions | Verdict:
        if verdict := self._frontier.rules.anywhere(url):
            return verdict
        if self._strikes[urls.origin(url)] >= _STRIKES:
            return skipped(Reason.HOST_UNAVAILABLE, f"it refused or timed out {_STRIKES} times")
        robots = await self._access.robots.rules(url, external=True)
        if not robots.allows(url):
            return BLOCKED
        if robots.delay > _LONGEST_DELAY:
            return skipped(Reason.HOST_UNAVAILABLE, f"it asks for {robots.delay:g} s a request")
        return RequestOptions(limit=_ENOUGH_BYTES, truncate=True, external=True, delay=robots.delay)
