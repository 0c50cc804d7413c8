"""Telling a request that reports a visit from one that reads data, on any host and by any name."""

import binascii
import os
import re
import zlib
from base64 import urlsafe_b64decode
from contextlib import suppress
from importlib.resources import files
from urllib.parse import unquote_plus

from scrapy.settings import BaseSettings

from crawlgraph.core import urls
from crawlgraph.rendering.chromium import SCREEN
from crawlgraph.rendering.resource import Resource

SETTING = "CRAWLGRAPH_SEND_ANALYTICS"
SCRIPT = files(__package__).joinpath("analytics.js").read_text("utf-8")

_MARK = "#crawlgraph-report"
_MOST_READ = 2**18
_SIDES_OF_THE_SCREEN = [re.compile(rf"(?<!\d){side}(?!\d)") for side in SCREEN.values()]
_PAGE_VIEW = re.compile(r"""(?:=|:\s*")\$?page[ _-]?view(?:["&\n]|$)""", re.IGNORECASE)
_BASE64_JSON = re.compile(r"(?:eyJ|W3s)[\w+/ -]{40,}", re.ASCII)


def is_wanted(settings: BaseSettings) -> bool:
    """Return whether the setting, or the environment variable of its name, lets reports through."""
    return str(settings.get(SETTING, os.environ.get(SETTING))).lower() in ("1", "true")


def reports_a_visit(resource: Resource, fragment: str | None, page_url: str) -> bool:
    """Return whether analytics.js marked the request, or what it sends describes the visit.

    Such a description names the page's host, and also gives the size of the screen or the user
    agent, or calls itself a page view. A request for data may need one of these, but seldom both.
    """
    if fragment == _MARK:
        return True
    sent, agent = _readable(resource), resource.headers.get("User-Agent")
    return urls.host(page_url).removeprefix("www.") in sent and bool(
        all(side.search(sent) for side in _SIDES_OF_THE_SCREEN)
        or (agent and unquote_plus(agent) in sent)
        or _PAGE_VIEW.search(sent)
    )


def _readable(resource: Resource) -> str:
    """The query and the body, with their compression, escapes and base64 undone."""
    body = resource.body[:_MOST_READ]
    with suppress(zlib.error):
        body = zlib.decompressobj(zlib.MAX_WBITS | 32).decompress(body, _MOST_READ) or body
    sent = unquote_plus(f"{resource.url.partition('?')[2]}\n{body.decode(errors='replace')}")
    return _BASE64_JSON.sub(_decoded, sent)


def _decoded(encoded: re.Match[str]) -> str:
    try:
        text = urlsafe_b64decode(encoded[0].replace(" ", "+") + "==").decode(errors="replace")
    except binascii.Error:
        return encoded[0]
    return unquote_plus(text)
