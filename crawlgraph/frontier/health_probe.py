"""Asking again for pages that worked, to learn whether the site as a whole is in trouble."""

import time
from collections.abc import Callable, Collection
from typing import NamedTuple

from crawlgraph.core import limits, statuses, text, urls
from crawlgraph.core.items import Document, PageItem, Reason
from crawlgraph.fetching.request_options import FetchError
from crawlgraph.fetching.site_access import SiteAccess
from crawlgraph.frontier.known_pages import KnownPages
from crawlgraph.store.answers import Answers
from crawlgraph.store.file import CrawlFile
from crawlgraph.store.metadata import PROBE_PATH

_PATIENCE_WITH_429 = 4
_ASKED_FIRST = 3
_ASKED_ON_A_FAILURE = 4
"""So many more from the folders in doubt, and as many from the others."""
_REMEMBERED = 20_000
_ALIKE = 0.5


class Trouble(NamedTuple):
    """How a page that worked before fails now. `words` say so in a message."""

    words: str
    patience: float = 1
    """How many times the usual wait it deserves."""
    is_gone: bool = False
    """It is how a site answers for a page that was removed."""
    twin: str | None = None
    """A stored page that has the text which this one now has."""


class HealthProbe:
    """Requests the root and a few pages that the site gave, to see whether it still gives them."""

    def __init__(self, access: SiteAccess, file: CrawlFile, may_ask: Callable[[str], bool]):
        self._access = access
        self._root = access.site.root
        self._metadata = file.metadata
        self._answers = Answers(file.connection)
        self._may_ask = may_ask
        self._known = KnownPages(self._answers.pages())
        self._by_heading: dict[int, str] = {}
        self._impostors: dict[str, str] = {}
        """The texts that have stood in for a page's. The file forgets them in an outage."""

    def add(self, page: PageItem, document: Document) -> str | None:
        """Take in a page, and return the last one with its title and H1, if there is one."""
        if len(self._by_heading) > _REMEMBERED:
            self._by_heading.clear()
        key = hash((document.title, document.h1))
        twin, self._by_heading[key] = self._by_heading.get(key), page.url
        # What it took a cookie to reach would redirect if asked again.
        if page.reason is not Reason.COOKIE:
            self._known.add(page.url)
        return twin

    async def troubles(self, suspects: Collection[str], look_past_caches: bool) -> list[Trouble]:
        """Return what is wrong with the site, which is nothing if these answers can be believed."""
        near, far = (
            [it for it in each if self._is_usable(it)] for each in self._known.like(suspects)
        )
        first = (near + far)[: _ASKED_FIRST if suspects else 1]
        has_root = self._answers.is_page(self._root)
        outcomes = {url: await self._ask(url) for url in [self._root] * has_root + first}
        if any(outcomes.values()):
            for url in near[: _ASKED_FIRST + _ASKED_ON_A_FAILURE] + far[:_ASKED_ON_A_FAILURE]:
                if url not in outcomes and not _is_plainly_down(outcomes):
                    outcomes[url] = await self._ask(url)
        troubles = self._of_the_site(outcomes)
        if not troubles and look_past_caches and self._metadata.probe_answered:
            return await self._ask_past_caches()
        return troubles

    def _is_usable(self, url: str) -> bool:
        return url != self._root and self._may_ask(url) and self._answers.is_page(url)

    def _of_the_site(self, outcomes: dict[str, Trouble | None]) -> list[Trouble]:
        """Pages come and go, above all while a crawl waits to be resumed."""
        sound = {url for url, trouble in outcomes.items() if trouble is None}

        def is_excused(url: str, trouble: Trouble) -> bool:
            is_old, others_work = url in self._known.from_an_earlier_run, len(sound) > 1
            if trouble.is_gone:
                return is_old or others_work or len(outcomes) <= 2
            return is_old and others_work and not self._metadata.had_credentials

        troubles = [
            trouble
            for url, trouble in outcomes.items()
            if trouble and not (self._root in sound and is_excused(url, trouble))
        ]
        return troubles if len(troubles) >= min(len(sound), 2) else []

    async def _ask_past_caches(self) -> list[Trouble]:
        """A CDN goes on serving the pages that we have fetched while the site behind it is down."""
        made_up = f"{urls.origin(self._root)}{PROBE_PATH}-{time.time_ns()}"
        try:
            result = await self._access.get(made_up, last_try=True)
            fails = result is not None and (await self._access.read(result))[0].in_trouble
        except FetchError:
            fails = True
        return [Trouble("every URL that is not in a cache fails, even a made-up one")] * fails

    async def _ask(self, url: str) -> Trouble | None:
        now = f"{url} worked before and now"
        try:
            result = await self._access.get(url, last_try=True)
        except FetchError as error:
            return Trouble(f"{now} fails ({error})")
        if result is None:
            return None
        if (wait := result.retry_after) > limits.RETRY_AFTER_SECONDS:
            return Trouble(f"{now} asks to be left alone for {wait / 60:.0f} minutes", patience=0)
        page, _ = await self._access.read(result)
        if page.reason is Reason.CHALLENGE:
            return Trouble(f"{now} answers with a bot challenge")
        if target := page.redirect_to:
            # A login takes the way back in its query, or is reached by a temporary redirect.
            has_moved = target == self._root or (
                result.status in statuses.PERMANENT and "?" not in target
            )
            return Trouble(f"{now} redirects to {target}", is_gone=has_moved)
        if page.document:
            twin = self._replaced_by(url, page.document)
            name = (page.document.h1 or page.document.title or "")[:100]
            return Trouble(f"{now} shows another page, {name!r}", twin=twin) if twin else None
        if result.status < 300:
            return None
        patience = _PATIENCE_WITH_429 if result.status == 429 else 1
        return Trouble(f"{now} answers {result.status}", patience, result.status in (404, 410))

    def _replaced_by(self, url: str, document: Document) -> str | None:
        """The stored page whose text the URL now has in place of its own. An edit is no trouble."""
        twin = self._by_heading.get(hash((document.title, document.h1)))
        if twin is None or _are_alike(self._answers.text(url), document.text):
            return None
        if twin_text := self._answers.text(twin) or self._impostors.get(twin):
            self._impostors[twin] = twin_text
        return twin if _are_alike(twin_text, document.text) else None


def _is_plainly_down(outcomes: dict[str, Trouble | None]) -> bool:
    """A site that is in trouble is spared further requests."""
    return len(outcomes) > _ASKED_FIRST and all(outcomes.values())


def _are_alike(one: str | None, other: str) -> bool:
    first, second = set(text.words(one or "")), set(text.words(other))
    return one is not None and len(first & second) >= _ALIKE * len(first | second)
