"""For each page that is cut off, a page to link to it from."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from functools import cached_property

import numpy as np
import pandas as pd
from scipy.sparse import csr_array
from scipy.sparse.csgraph import connected_components

from analysis.fixes.fix import Action, Fix
from analysis.metrics.rank import new_link_gain, ranking
from analysis.metrics.reach import click_depth, page_links
from analysis.metrics.similarity.duplicates import distinct
from analysis.metrics.structure.navigation import content_links
from analysis.metrics.traffic import visits
from analysis.model.graph import NONE, Graph, numbers
from analysis.model.url_spelling import stem
from crawlgraph.core import text
from crawlgraph.core.items import Position
from crawlgraph.store.links import Ints

_RARE_WORD = 20
"""The most titles that a word may stand in, for it to tell that two pages are related."""


def orphan_fixes(graph: Graph, rows: pd.DataFrame) -> Iterator[Fix]:
    """Yield the fewest new links that would bring the pages of these findings within reach."""
    pages = graph.numbers_at(rows["url"])
    wanted = distinct(graph)[pages] & _is_a_way_in(graph, pages)
    hosts, clicks = _Hosts(graph), visits(graph)
    for page, issue in zip(pages[wanted].tolist(), rows["issue"][wanted], strict=True):
        host, reason = hosts.choose(page)
        if host != NONE:
            yield Fix(
                Action.LINK_ORPHAN,
                issue,
                [(graph.url[page], graph.url[host])],
                reason,
                new_link_gain(graph)[host],
                np.array([host], np.int32),
                clicks[page],
                Position.CONTENT.value,
                graph.column("h1")[page] or graph.title[page],
                most_gain=graph.options.damping * ranking(graph).rank[host],
            )


def _is_a_way_in(graph: Graph, pages: Ints) -> np.ndarray:
    """One link to each group that none of the others leads to brings them all back."""
    links = page_links(graph)[pages][:, pages]
    _, group = connected_components(links, connection="strong")
    source, target = links.nonzero()
    is_first = np.zeros(len(pages), bool)
    order = np.argsort(graph.tie_break[pages])
    is_first[order[np.unique(group[order], return_index=True)[1]]] = True
    return is_first & ~np.isin(group, group[target[group[source] != group[target]]])


class _Hosts:
    """Pages that rank and that the root leads to."""

    def __init__(self, graph: Graph):
        self._graph = graph
        self._pages = numbers(~np.isnan(ranking(graph).rank) & ~np.isnan(click_depth(graph)))

    @cached_property
    def _by_path(self) -> dict[tuple[str, ...], int]:
        pages = self._pages[np.argsort(-self._graph.tie_break[self._pages])]
        return {tuple(stem(self._graph.url[page])): page for page in pages.tolist()}

    @cached_property
    def _listings(self) -> dict[tuple[str, ...], int]:
        """By folder, the page whose content links to most pages in it, if to two or more."""
        graph, folders = self._graph, defaultdict(list)
        for path, page in self._by_path.items():
            folders[path[:-1]].append(page)
        column = np.repeat(np.arange(len(folders)), list(map(len, folders.values())))
        members = [page for pages in folders.values() for page in pages]
        member = csr_array((np.ones(len(column)), (members, column)), (graph.count, len(folders)))
        listed = (content_links(graph)[self._pages] @ member).tocsc()
        best, counts = listed.argmax(axis=0), listed.max(axis=0).toarray()
        return {
            it: int(self._pages[best[place]])
            for place, it in enumerate(folders)
            if counts[place] > 1
        }

    @cached_property
    def _by_word(self) -> dict[str, list[int]]:
        found = defaultdict(list)
        for page in self._pages.tolist():
            for word in self._words(page):
                found[word].append(page)
        return found

    def _words(self, page: int) -> list[str]:
        words = text.words(self._graph.title[page] or "")
        return sorted(
            {word for word in words if not word.isascii() or (len(word) > 3 and word.isalpha())}
        )

    def choose(self, orphan: int) -> tuple[int, str]:
        if not len(self._pages):
            return NONE, ""
        path = tuple(stem(self._graph.url[orphan]))
        if len(path) > 1 and path[:-1] in self._by_path:
            return self._by_path[path[:-1]], "heads its folder"
        if len(path) > 1 and path[:-1] in self._listings:
            return self._listings[path[:-1]], "lists the other pages of its folder"
        shared: Counter[int] = Counter()
        for word in self._words(orphan):
            if len(pages := self._by_word.get(word, [])) <= min(_RARE_WORD, len(self._pages) / 4):
                shared.update(dict.fromkeys(pages, _RARE_WORD // max(len(pages), 1)))
        if shared:
            return shared.most_common(1)[0][0], "has the most similar title"
        above = (self._by_path.get(path[:length]) for length in reversed(range(len(path))))
        nearest = self._pages[np.argmin(click_depth(self._graph)[self._pages])]
        return next(
            (it for it in above if it is not None), int(nearest)
        ), "is the nearest page above it"
