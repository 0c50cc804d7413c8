"""What the spelling of a URL says of it."""

import re
from collections.abc import Sequence
from itertools import takewhile
from urllib.parse import parse_qsl, unquote

from crawlgraph.core import urls

_TRACKING = re.compile(
    r"(utm|itm|mtm|pk|hsa|gad|pr)_.*|[gd]clid|[gw]braid|fbclid|msclkid|yclid|ttclid|twclid|srsltid"
    r"|igshid|mc_[ce]id|_g[al]|_hs(enc|mi)|mkt_tok|icid|intcmp|intcid|_(pos|psq|[fs]id|ss|v)",
    re.IGNORECASE,
)
_NO_PART = re.compile(r"(?:/index|/default)?\.(?:[sx]?html?|php\d?|aspx?|jsp|cfm|cgi)/?$")
_LOCALE = re.compile(r"(?!go$)[a-z]{2}(?:[-_][a-z]{2,4})?")
HOME_PATHS: tuple[list[str], ...] = ([], ["home"], ["homepage"], ["start"])
"""The stems that name a home page."""
_PRINT = re.compile(r"(?<![a-z])print(able|er|view|version|friendly)?(?![a-z])", re.IGNORECASE)


def stem(url: str) -> list[str]:
    """Return the path's segments in lower case, without an extension or an index file."""
    return [part for part in _NO_PART.sub("", unquote(urls.path(url)).lower()).split("/") if part]


def locale_and_rest(url: str) -> tuple[str, list[str]]:
    """Return a first folder such as `de` or `en-ca`, or else "", and the rest of the stem."""
    parts = stem(url)
    return (parts[0], parts[1:]) if parts and _LOCALE.fullmatch(parts[0]) else ("", parts)


def meaningful_parameters(url: str) -> set[tuple[str, str]]:
    """Return the query's names and values, without those for tracking."""
    pairs = parse_qsl(url.partition("?")[2], keep_blank_values=True) if "?" in url else []
    return {pair for pair in pairs if not _TRACKING.fullmatch(pair[0])}


def is_a_home_page(url: str) -> bool:
    """Return whether the URL is spelled as the home page of a site is."""
    return stem(url) in HOME_PATHS and not meaningful_parameters(url)


def without_tracking(url: str) -> str:
    """Return the URL without its tracking parameters."""
    bare, _, query = url.partition("?")
    kept = [
        part
        for part in query.split("&")
        if part and not _TRACKING.fullmatch(part.partition("=")[0])
    ]
    return f"{bare}?{'&'.join(kept)}" if kept else bare


def shared_start(one: Sequence[str], other: Sequence[str]) -> int:
    """Return how many characters, or pieces, are the same from the beginning."""
    return sum(takewhile(bool, map(str.__eq__, one, other)))


def is_found_in(regex: re.Pattern[str], url: str) -> bool:
    """Return whether a user's regular expression is found in the URL, or in its path and query."""
    return bool(regex.search(urls.path_and_query(url)) or regex.search(url))


def is_for_print(url: str) -> bool:
    """Return whether the URL says that it is a version for printing."""
    return _PRINT.search(urls.path_and_query(url)) is not None
