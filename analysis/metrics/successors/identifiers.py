"""The codes by which a site knows its products and articles."""

import re
from collections import defaultdict
from collections.abc import Iterable
from urllib.parse import unquote

from analysis.model.graph import Graph
from analysis.model.url_spelling import without_tracking
from crawlgraph.core import urls
from crawlgraph.core.text import words

_CODE = re.compile(r"(?!(?:19|20)\d{4,6}$)(?=(?:\D*\d){3})[a-z\d]{5,}")
"""Five or more characters, three of them digits, that are no date."""


def codes_in(url: str) -> set[str]:
    """Return the words of a URL's path and query that look like identifiers."""
    spelled = unquote(urls.path_and_query(without_tracking(url)))
    return set(filter(_CODE.fullmatch, words(spelled)))


def declared_codes(graph: Graph, pages: Iterable[int]) -> dict[int, set[str]]:
    """Return the SKUs and the like of those pages whose structured data has any."""
    declared = graph.column("identifiers")
    return {it: {"".join(words(code)) for code in declared[it]} for it in pages if declared[it]}


def pages_by_code(codes: dict[int, set[str]]) -> dict[str, list[int]]:
    """Return the pages that have each code."""
    pages = defaultdict(list)
    for page, its_codes in codes.items():
        for code in its_codes:
            pages[code].append(page)
    return dict(pages)
