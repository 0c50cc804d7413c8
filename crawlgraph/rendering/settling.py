"""Waiting for a page to come to rest, and no longer."""

import asyncio

from playwright.async_api import Error

from crawlgraph.core import limits, urls
from crawlgraph.core.items import Reason
from crawlgraph.extraction.rendered import Dom
from crawlgraph.fetching.request_options import FetchError
from crawlgraph.rendering.requests import PageRequests
from crawlgraph.rendering.tab import Tab

_GLANCE_SECONDS = 0.01
_LONG_HOLD_SECONDS = 0.1
_EMPTY_SECONDS = 1.5
"""A page that shows nothing is probably still working, in some way that cannot be seen."""
_RESTLESS_STEPS = 8
"""After so many changes that add nothing, the page is taken to be a clock or an animation."""


async def settled_dom(tab: Tab, url: str, requests: PageRequests, patience: float) -> Dom:
    """Load the URL, and return its DOM once it is at rest, or soon after `patience` seconds."""
    try:
        await tab.load(url, requests)
    except UnicodeEncodeError:
        pass  # scrapy-playwright cannot encode half a character, in a copy that we do not use.
    except Error as error:
        # scrapy-playwright reads the document at once, which fails if a script is reloading it.
        if "navigating" not in error.message:
            raise
    if not await _rests(tab, requests, patience):
        requests.cut_off()
        if not await _rests(tab, requests, requests.stopwatch.seconds + patience / 4):
            requests.unsettled = requests.unsettled or "it was still changing"
    # To store it would be to report a page without text or links, which nobody has seen.
    if requests.unsettled and (state := await tab.call("step()")) and state["isEmpty"]:
        raise FetchError(Reason.RENDER_TIMEOUT, f"it was empty, and {requests.unsettled}")
    while (dom := await tab.call(f"snapshot({limits.BODY_BYTES})")) is None:
        await asyncio.sleep(_GLANCE_SECONDS)
    if dom["html"] is None:
        raise FetchError(Reason.TOO_LARGE, f"over {limits.BODY_BYTES >> 20} MB once rendered")
    shown = urls.try_resolve(dom["url"]) or url
    base = urls.try_resolve(dom["base"]) or shown
    first = urls.try_resolve(dom["beforeScrolling"]) or shown
    return Dom(dom["html"], shown, first, base, dom["encoding"].lower())


async def _rests(tab: Tab, requests: PageRequests, until: float) -> bool:
    most_elements = restless = 0
    is_busy = True
    empty_until = min(_EMPTY_SECONDS, until / 2)
    while requests.stopwatch.seconds < until:
        made, step = requests.count, f"step({'false' if is_busy else 'true'})"
        if tab.is_loading or (state := await tab.call(step)) is None:
            is_busy = True
            if requests.stopwatch.held_for > _LONG_HOLD_SECONDS:
                await tab.call("hold()")
                await asyncio.sleep(_LONG_HOLD_SECONDS)
            await asyncio.sleep(_GLANCE_SECONDS)
            continue
        is_busy = state["isBusy"] or tab.is_loading or requests.count != made
        is_growing = state["hasChanged"] and state["elements"] > most_elements
        most_elements = max(most_elements, state["elements"])
        restless = 0 if is_busy or is_growing or state["hasTimer"] else restless + 1
        may_be_working = state["isEmpty"] and requests.stopwatch.seconds < empty_until
        if restless > (_RESTLESS_STEPS if state["hasChanged"] else 0) and not may_be_working:
            return True
    return False
