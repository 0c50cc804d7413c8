"""The links of a page."""

from collections.abc import Iterable

from turbohtml import Element

from crawlgraph.core import limits
from crawlgraph.core.items import Link, Position, Reason, make_link
from crawlgraph.extraction.accessible_names import NEEDS_NAMING, Names
from crawlgraph.extraction.tree import OverLimitError, Tree, tokens

_LINKS = ":is(a, area)[href]"
NOFOLLOW = frozenset({"nofollow", "ugc", "sponsored"})


def read_links(
    tree: Tree, marked: Iterable[tuple[Element, Position]], page_nofollow: bool
) -> tuple[list[Link], list[str]]:
    """Return the links in the page's order, and the hrefs that are no URL at all."""
    elements = tree.dom.select(_LINKS)
    if len(elements) > limits.LINKS_PER_PAGE:
        raise OverLimitError(Reason.TOO_MANY_LINKS, f"over {limits.LINKS_PER_PAGE:,} links")
    positions = {link: position for part, position in marked for link in part.select(_LINKS)}
    needs_naming = set(tree.dom.select(_LINKS + NEEDS_NAMING))
    names = Names(tree.dom)
    targets = _Targets(tree)
    links = []
    for element in elements:
        href, jump, _ = (element.attr("href") or "").partition("#")
        target = targets[href + jump]
        if target is None or (jump and target == tree.url):
            continue
        anchor = names.of(element) if element in needs_naming else " ".join(element.text.split())
        rel, nofollow = element.attr("rel") or "", page_nofollow
        if rel:
            kinds = tokens(rel)
            rel, nofollow = " ".join(kinds), nofollow or not NOFOLLOW.isdisjoint(kinds)
        anchor = (anchor or " ".join((element.attr("title") or "").split()))[: limits.ANCHOR_LENGTH]
        position = positions.get(element, Position.CONTENT)
        links.append(make_link((target, anchor, rel, position, nofollow, False)))
    return links, targets.malformed


class _Targets(dict[str, str | None]):
    """Resolves each distinct href once."""

    def __init__(self, tree: Tree):
        self._tree = tree
        self._bytes = 0
        self.malformed: list[str] = []

    def __missing__(self, href: str) -> str | None:
        try:
            target = self._tree.resolve(href)
        except ValueError:
            target = None
            self.malformed.append(href[: limits.URL_LENGTH])
        self._bytes += len(target or "")
        if self._bytes > limits.LINK_BYTES_PER_PAGE:
            megabytes = limits.LINK_BYTES_PER_PAGE >> 20
            raise OverLimitError(Reason.TOO_MANY_LINKS, f"over {megabytes} MB of link targets")
        self[href] = target
        return target
