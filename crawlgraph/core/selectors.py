"""The user's own selectors, written as for parsel."""

import re
from collections.abc import Iterable

from cssselect import SelectorError
from parsel import Selector, css2xpath

from crawlgraph.core.text import collapse

_XPATH = re.compile(r"[/(]|\./|[a-z][a-z-]*\(")


def to_xpath(selector: str) -> str:
    """Return the XPath for a selector. It is CSS unless it starts with `/`, `(` or a function."""
    try:
        xpath = selector if _XPATH.match(selector) else css2xpath(selector)
        Selector(text="<p>").xpath(xpath)
    except (SelectorError, ValueError):
        raise ValueError("NAME=SELECTOR with a valid CSS or XPath selector") from None
    return xpath


def select(html: str, selectors: Iterable[tuple[str, str]]) -> dict[str, str]:
    """Return the matches of each named XPath, joined by a bar. An element gives its text."""
    page = Selector(text=html, type="html")
    return {
        name: " | ".join(filter(None, map(_text, page.xpath(xpath)))) for name, xpath in selectors
    }


def _text(match: Selector) -> str:
    if isinstance(match.root, float):
        return f"{match.root:.12g}"
    is_element = hasattr(match.root, "tag")
    return collapse(match.xpath("string()").get("") if is_element else match.get())
