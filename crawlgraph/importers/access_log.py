"""What an access log says of Googlebot, and of the pages that a site has."""

import logging
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice
from pathlib import Path
from urllib.parse import unquote_plus

from crawlgraph.core import statuses
from crawlgraph.errors import OptionError
from crawlgraph.importers.containers import is_workbook, lines_of, members, readable
from crawlgraph.importers.log_formats import LogParser, Request, timestamp

logger = logging.getLogger(__name__)

_NOT_A_PAGE = re.compile(
    r"[^?]*(?:\.(?:css|m?js|map|json|webmanifest|wasm|png|jpe?g|gif|webp|avif|svg|ico|bmp"
    r"|woff2?|[ot]tf|eot|mp[34]|webm|xml|xml\.gz)|^/(?:robots|ads|app-ads)\.txt)(?:\?|$)",
    re.IGNORECASE,
)
_PROBE = re.compile(
    r"/\.|[<>`\\\x00-\x1f]|\$[{(]|\.\./|\bunion\s.*select\b|/etc/passwd"
    r"|/(?:wp-admin|phpmyadmin|actuator|vendor/phpunit)(?:/|$)"
    r"|/(?:wp-(?:login|config|cron)|xmlrpc|phpinfo)\.php"
    r"|\.(?:env|sql|bak|old|ini|log|ya?ml|key|pem)(?:\?|$)",
    re.IGNORECASE,
)
_FIRST_LINES = 200
"""Caddy may say much about its start before the first request."""


def is_access_log(path: Path) -> bool:
    """Return whether one of the file's first lines is a line of an access log."""
    with readable(path):
        return any(
            not is_workbook(file)
            and any(map(LogParser().parse, islice(lines_of(file, "replace"), _FIRST_LINES)))
            for file in members(path)
        )


def googlebot_hits(path: Path) -> tuple[dict[str, int], dict[str, float]]:
    """Return Googlebot's requests for pages by href, and the time of the last one for each."""
    hits: Counter[str] = Counter()
    last: dict[str, float] = {}
    with readable(path):
        if all(it.agent is None for it in islice(_requests(path), 1_000)):
            raise OptionError(
                f"{path} is a log without user agents, so Googlebot cannot be told from "
                "visitors. Have the server log them, as the combined format does."
            )
        for href, request in _for_pages(path, "googlebot"):
            if request.is_googlebot:
                hits[href] += 1
                last[href] = max(last.get(href, 0), timestamp(request.time))
    if not hits:
        logger.warning("%s has no request for a page by Googlebot.", path)
    elif not all(last.values()):
        logger.warning("%s has dates that cannot be read, so some last visits are unknown.", path)
    return dict(hits), {href: time for href, time in last.items() if time}


def requested_pages(path: Path) -> list[str]:
    """Return the paths worth crawling: all that Googlebot asked for, and what visitors were given.

    A visitor's query is most often tracking, a search or a private token, so those are left out.
    """
    with readable(path):
        hrefs = dict.fromkeys(
            href
            for href, it in _for_pages(path)
            if it.is_googlebot or (it.status in (*statuses.OK, 304) and "?" not in href)
        )
    return [href for href in hrefs if not _PROBE.search(unquote_plus(href))]


def _requests(path: Path, word: str = "") -> Iterator[Request]:
    """Lines without the word are passed over unparsed, which is many times faster."""
    first_stray = None
    for file in members(path):
        parser = LogParser()
        for number, line in enumerate(lines_of(file, "replace"), 1):
            if word in line.lower() or "#Fields:" in line:
                if request := parser.parse(line):
                    yield request
                elif word and first_stray is None and parser.is_a_loss(line):
                    first_stray = number
    if first_stray:
        logger.warning(
            "%s has lines that are not in the combined format, first line %d, nor W3C's or "
            "Caddy's with a user agent; they were left out.",
            path,
            first_stray,
        )


def _for_pages(path: Path, word: str = "") -> Iterator[tuple[str, Request]]:
    for request in _requests(path, word):
        href = request.target
        is_a_get = request.method in ("GET", "HEAD") and href.startswith(("/", "http"))
        if is_a_get and not _NOT_A_PAGE.match(href):
            if request.host and href.startswith("/"):
                yield f"//{request.host}{href}", request
            else:  # As an href, //a would name a host.
                yield f"/.{href}" if href.startswith("//") else href, request
