"""Between URLs as people write them and URLs as a crawl spells them. `root` is the crawl's."""

from collections.abc import Sequence

from rapidfuzz import fuzz, process

from crawlgraph.core import urls


def shortened(root: str | None, url: str) -> str:
    """Return a URL as a sentence shows it: without the root's origin."""
    is_on_site = root and url.startswith(f"{urls.origin(root)}/")
    return urls.path_and_query(url) if is_on_site else url


def meanings(root: str | None, typed: str) -> list[str]:
    """Return what a URL, a path, or a URL without its scheme may mean, the likeliest first."""
    typed = typed.strip()
    hrefs = [typed] if "://" in typed or typed.startswith("/") else [f"//{typed}", f"/{typed}"]
    return [url for href in hrefs if (url := urls.try_resolve(href, root))]


def nearest_urls(root: str | None, typed: str, known: Sequence[str], count: int) -> list[str]:
    """Return the `count` known URLs whose paths are most like a mistyped one."""
    wanted = [typed, *map(urls.path_and_query, meanings(root, typed))][-1]
    paths = list(map(urls.path_and_query, known))
    found = process.extract(wanted, paths, scorer=fuzz.ratio, processor=str.lower, limit=count)
    return [known[place] for _, _, place in found]
