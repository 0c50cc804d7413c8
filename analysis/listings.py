"""The later pages of a listing, which share its title and stay out of sitemaps by design."""

import re

import numpy as np

from analysis.graph import NONE, Graph, numbers, once
from crawlgraph.store.links import Mask

_LATER = re.compile(
    r"(?:[?&](?:\w*[_-])?(?:paged?|pg|pagenum|pageno|seite|pagina)=|/(?:page|seite|pagina)/)"
    r"0*(?:[2-9]|[1-9]\d+)(?:[/?&]|$)|[?&](?:start|offset|from|skip)=0*[1-9]\d*(?:&|$)",
    re.IGNORECASE,
)
_PAGE_NUMBER = re.compile(r"[/?&=_.-]*(?:page|p)?[/=_-]*\d+|/$|\.html?$")


@once
def is_later_page(graph: Graph) -> Mask:
    """By its URL; or by `rel=next` or `prev` between URLs that differ in a number alone. A
    manual chains all its chapters in that way, so the relation by itself says too little."""
    later = np.zeros(graph.count, bool)
    later[graph.pages] = [_LATER.search(url) is not None for url in graph.url[graph.pages]]
    before = graph.column("prev")
    leading = numbers(graph.next != NONE)
    before[graph.next[leading]] = graph.url[leading]
    for page in numbers(before.astype(bool) & graph.is_page & ~later):
        same_title = graph.title[page] == graph.title[graph.number(before[page])]
        stems = {_PAGE_NUMBER.sub("", url) for url in (before[page], graph.url[page])}
        later[page] = len(stems) == 1 and (
            same_title or "?" in graph.url[page] or "page" in graph.url[page]
        )
    return later
