"""URLs as a browser resolves them. Every other module takes them in this form."""

import re
from functools import lru_cache

import ada_url

THIS_MACHINE = ("localhost", "127.0.0.1", "[::1]")
"""The hosts that name the machine itself."""
_ESCAPE = re.compile(r"%[0-9a-fA-F]{2}")
_LONGEST_KEPT = 500


def resolve(href: str, base: str | None = None) -> str | None:
    """Return the URL that `href` names, without fragment or user info, and escapes in upper case.

    Returns None for a scheme other than http and https. Raises ValueError if it is no URL.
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
    """Return what `resolve` does, from a cache, since a site's pages repeat their links."""
    if len(href) + len(base) > _LONGEST_KEPT:
        return resolve(href, base)
    if href.startswith(("/", "https://", "http://")):
        return _remembered(href, origin(base))
    if ":" not in href and (href[:1].isalnum() or href.startswith(".")):
        return _remembered(href, base.partition("?")[0].rpartition("/")[0] + "/")
    return resolve(href, base)


_remembered = lru_cache(20_000)(resolve)


def try_resolve(href: str, base: str | None = None) -> str | None:
    """Return what `resolve` does, or None for a malformed URL."""
    try:
        return resolve(href, base)
    except ValueError:
        return None


def origin(url: str) -> str:
    """Return the scheme, host and port, as in `https://example.com:8443`."""
    return url[: url.index("/", 8)]


def host_and_port(url: str) -> tuple[str, str]:
    """Return both. The scheme's default port is empty, and an IPv6 host keeps its brackets."""
    authority = url.split("/", 3)[2]
    if authority.endswith("]") or ":" not in authority:
        return authority, ""
    name, _, port = authority.rpartition(":")
    return name, port


def host(url: str) -> str:
    """Return the host, without the port."""
    return host_and_port(url)[0]


def path_and_query(url: str) -> str:
    """Return all that follows the origin."""
    return url[url.index("/", 8) :]


def path(url: str) -> str:
    """Return the path, without the query."""
    return path_and_query(url).partition("?")[0]


def segments(url: str) -> list[str]:
    """Return the non-empty parts of the path."""
    return [segment for segment in path(url).split("/") if segment]


def first_folder(url: str) -> str:
    """Return `/blog/` for `/blog/` and all below it, and `/` for what is in no folder."""
    folder, slash, _ = path(url)[1:].partition("/")
    return f"/{folder}/" if slash and folder else "/"
