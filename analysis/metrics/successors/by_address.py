"""The successor of a URL whose page was never read. Where the evidence is weak, there is none."""

import re
from collections import defaultdict
from functools import cached_property

from rapidfuzz import process
from rapidfuzz.distance import OSA

from analysis.metrics.roles.assign import has_role
from analysis.metrics.similarity.duplicates import merges_into
from analysis.metrics.successors.candidates import can_succeed
from analysis.metrics.successors.identifiers import codes_in, declared_codes, pages_by_code
from analysis.metrics.successors.match import Confidence, Match
from analysis.model.graph import NONE, Graph, cached, numbers
from analysis.model.roles import LANDING_PAGES
from analysis.model.url_spelling import locale_and_rest, meaningful_parameters

_WORD = re.compile(r"[^\W_]+")
_TITLE_END = re.compile(r" [|–—·-] ")
_SHORTEST_MISSPELLED = 5
_MANY_WORDS = 5
"""When so many words of two slugs are compared, a shorter one may be the slip."""
_MOST_COMPARISONS = 3_000_000
"""Of spellings. Dead URLs are asked about in the order of their gain."""

_Place = tuple[str, tuple[str, ...]]
"""A URL's locale and the rest of its path, as words."""


def _place(url: str) -> _Place:
    """Without punctuation, since a bracket, a full stop or a space may slip into an href."""
    locale, parts = locale_and_rest(url)
    return locale, tuple(filter(None, (" ".join(_WORD.findall(part)) for part in parts)))


class Successors:
    """Finds the page that replaced a URL, by its slug, a name, an identifier or a misspelling."""

    def __init__(self, graph: Graph):
        self._graph = graph
        self._comparisons = 0

    @cached_property
    def _places(self) -> dict[int, _Place]:
        graph = self._graph
        is_fit = can_succeed(graph) & (merges_into(graph) == NONE) & has_role(graph, *LANDING_PAGES)
        pages = numbers(is_fit & ~graph.is_root).tolist()
        return {page: place for page in pages if (place := _place(graph.url[page]))[1]}

    @cached_property
    def _index(self) -> dict[tuple[str, str, object], list[int]]:
        graph, index = self._graph, defaultdict(list)
        h1 = graph.column("h1")
        for page, (locale, path) in self._places.items():
            title = _TITLE_END.split(graph.title[page] or "", 1)[0]
            names = {("name", it.casefold()) for it in (title, h1[page]) if it}
            for key in {("slug", path[-1]), ("folder", path[:-1]), *names}:
                index[locale, *key].append(page)
        return dict(index)

    @cached_property
    def _by_code(self) -> dict[str, list[int]]:
        url, declared = self._graph.url, declared_codes(self._graph, self._places)
        return pages_by_code(
            {it: codes_in(url[it]) | declared.get(it, set()) for it in self._places}
        )

    def of(self, url: str, name: str = "") -> Match | None:
        """Return the page that a URL probably meant. `name` is its anchor or its old heading."""
        graph = self._graph
        (locale, path), query = _place(url), meaningful_parameters(url)
        named = self._index.get((locale, "name", name.casefold()), [])
        slug = path[-1] if path else ""
        same_slug = [
            page
            for page in self._index.get((locale, "slug", slug), [])
            if meaningful_parameters(graph.url[page]) == query
        ]
        same_path = [page for page in same_slug if self._places[page][1] == path]
        with_code = {page for code in codes_in(url) for page in self._by_code.get(code, ())}
        for evidence, candidates in {
            "same path": sorted(same_path, key=graph.tie_break.__getitem__)[:1],
            "same slug and name": [it for it in same_slug if it in named],
            "same slug": [it for it in same_slug if _may_have_moved(path, self._places[it][1])],
            "same name": named,
            "same identifier": [it for it in with_code if self._places[it][0] == locale],
        }.items():
            if len(candidates) == 1:
                return Match(candidates[0], Confidence.LIKELY, evidence)
        siblings = [] if query else self._index.get((locale, "folder", path[:-1]), [])
        page = self._misspelled(slug, siblings)
        return (
            None if page == NONE else Match(page, Confidence.LIKELY, "same slug but for a letter")
        )

    def _misspelled(self, slug: str, siblings: list[int]) -> int:
        """One slip of a letter in one long word. Anything more is as likely another product."""
        self._comparisons += len(siblings)
        if self._comparisons > _MOST_COMPARISONS:
            return NONE
        slugs = {page: self._places[page][1][-1] for page in siblings}
        close = process.extract(slug, slugs, scorer=OSA.distance, score_cutoff=1, limit=2)
        if len(close) != 1:
            return NONE
        differing = set(slug.split()) ^ set(close[0][0].split())
        shortest = _SHORTEST_MISSPELLED - (len(slug.split()) >= _MANY_WORDS)
        is_a_slip = all(len(word) >= shortest and word.isalpha() for word in differing)
        return close[0][2] if is_a_slip else NONE


def _may_have_moved(old: tuple[str, ...], new: tuple[str, ...]) -> bool:
    """A slug of one word, such as `reviews`, stands under many pages that are not the same."""
    is_telling = " " in old[-1] or set(old) <= set(new) or set(new) <= set(old)
    return is_telling and any(map(str.isalpha, old[-1]))


@cached
def successors(graph: Graph) -> Successors:
    """Return the crawl's `Successors`."""
    return Successors(graph)
