"""URLs as a browser resolves them. Every other module takes them in this form."""

import re
from functools import lru_cache

import ada_url

_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_LONGEST_KEPT = 500


def resolve(href: str, base: str | None = None) -> str | None:
    """The URL that `href` names, without fragment or user info and with escapes in upper case.

    Returns None for a scheme other than http and https; raises ValueError if it is no URL.
    """
    url: str = ada_url.join_url(base, href) if base else ada_url.normalize_url(href)
    if not url.startswith(("https://", "http://")):
        return None
    url = url.partition("#")[0]
    if "@" in url:
        scheme, _, authority, rest = url.split("/", 3)
        url = f"{scheme}//{authority.rpartition('@')[2]}/{rest}"
    if "%" in url:
        url = _ESCAPE.sub(lambda escape: escape[0].upper(), url)
    return url


def resolve_link(href: str, base: str) -> str | None:
    """As `resolve`. A site's pages repeat their links, so results are kept by all of the base
    that bears on them."""
    if len(href) + len(base) > _LONGEST_KEPT:
        return resolve(href, base)
    if href.startswith(("/", "https://", "http://")):
        return _remembered(href, origin(base))
    if ":" not in href and (href[:1].isalnum() or href.startswith(".")):
        return _remembered(href, base.partition("?")[0].rpartition("/")[0] + "/")
    return resolve(href, base)


_remembered = lru_cache(20_000)(resolve)


def try_resolve(href: str, base: str | None = None) -> str | None:
    """Like `resolve`, for callers to whom a malformed URL is the same as none."""
    try:
        return resolve(href, base)
    except ValueError:
        return None


def origin(url: str) -> str:
    """`https://example.com:8443`"""
    return url[: url.index("/", 8)]


def host_and_port(url: str) -> tuple[str, str]:
    """The port is empty when it is the scheme's own. An IPv6 host keeps its brackets."""
    authority = url.split("/", 3)[2]
    if authority.endswith("]") or ":" not in authority:
        return authority, ""
    name, _, port = authority.rpartition(":")
    return name, port


def host(url: str) -> str:
    return host_and_port(url)[0]


def path_and_query(url: str) -> str:
    return url[url.index("/", 8) :]


def path(url: str) -> str:
    return path_and_query(url).partition("?")[0]


def segments(url: str) -> list[str]:
    """The non-empty parts of the path."""
    return [segment for segment in path(url).split("/") if segment]


def first_folder(url: str) -> str:
    """`/blog/` for `/blog/` and all below it; `/` for what lies directly under the host."""
    folder, slash, _ = path(url)[1:].partition("/")
    return f"/{folder}/" if slash and folder else "/"
