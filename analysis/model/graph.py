"""A crawl, loaded once as arrays. Every analysis is a function of this."""

import copy
import functools
from bisect import bisect_left
from collections.abc import Callable, Iterable, Mapping
from dataclasses import replace
from typing import Any, Concatenate, ParamSpec, TypeVar, cast

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array

from analysis.model.addresses import meanings, shortened
from analysis.model.columns import mask_by_value
from analysis.model.options import AnalysisOptions
from crawlgraph.core import urls
from crawlgraph.core.declarations import parse_options
from crawlgraph.core.items import FoundBy, Reason, State
from crawlgraph.core.options import CrawlOptions
from crawlgraph.core.platforms import give_back_memory
from crawlgraph.core.shortest_paths import edges
from crawlgraph.store.fields import ANSWERS, DOCUMENTS, JSON
from crawlgraph.store.links import Ints, Mask
from crawlgraph.store.reader import Reader

Objects = NDArray[np.object_]
Floats = NDArray[np.float64]

NONE = -1
"""In an array of URL numbers: no URL."""

_LARGE = 200_000
"""URLs from which the memory that an analysis has freed is worth giving back."""

_DECODERS = {
    column.name: column.kind.decode
    for column in (*ANSWERS.columns, *DOCUMENTS.columns)
    if column.kind is JSON
}
"""Lists and maps are kept as JSON until they are asked for, since that takes far less memory."""

_OF_THE_ADDRESS = ("url", "internal", "found_by")
"""The columns that stay with a URL when its page moves. All others describe its answer."""
_POINTERS = ("redirect_to", "canonical", "next")
"""The attributes that hold a URL number for each URL."""

P = ParamSpec("P")
R = TypeVar("R")


class Graph:
    """A crawl as arrays, each with one value for each known URL unless it says otherwise.

    Every URL, internal or not, has a number, which is its place in those arrays. URLs are numbered
    in sorted order, so that nothing depends on the order in which answers arrived.
    """

    def __init__(self, reader: Reader, options: AnalysisOptions):
        self.reader = reader
        self.metadata = reader.metadata
        self.options = options
        self.memo: dict[tuple[object, ...], Any] = {}

        known = reader.urls()
        self.count = len(known["url"])
        by_url = np.array(sorted(range(self.count), key=list(known["url"]).__getitem__), np.int32)
        self._number_of_id = np.full(self.count + 1, NONE, np.int32)
        self._number_of_id[by_url + 1] = np.arange(self.count)
        self._columns = {name: known.pop(name)[by_url] for name in list(known)}
        self.is_page: Mask = np.zeros(self.count, bool)
        documents = reader.documents()
        places = self.numbers_of(documents.pop("id"))
        self.is_page[places] = True
        self.pages = numbers(self.is_page)
        self._of_pages = list(documents)
        for name in self._of_pages:
            self._columns[name] = _blank(documents[name].dtype, self.count)
            self._columns[name][places] = documents.pop(name)

        self._columns["status"] = np.nan_to_num(self._columns["status"]).astype(np.int32)
        self._name_columns()
        self.redirect_to = self.numbers_of(self._columns["redirect_to"])
        self.canonical = self.numbers_of(self._columns["canonical"])
        self.next = self.numbers_of(self._columns["next"])
        self.root = self.number(self.metadata.root)
        self.origin = urls.origin(self.metadata.root) if self.metadata.root else ""

        # A crawl may have stored one anchor twice; sorting them also fixes their numbers.
        stored = reader.anchors()
        anchors = pd.DataFrame(stored).groupby(["anchor", "rel", "nofollow"])
        self.anchors = anchors.size().index.to_frame(index=False)
        """By anchor number: `anchor`, `rel` and `nofollow`."""
        self.anchor_words: Objects = self.anchors["anchor"].to_numpy(object)
        links = reader.links().renumbered(by_url, self._number_of_id[1:])
        self.links = replace(links, anchor=np.array(anchors.ngroup(), np.int32)[links.anchor])
        self.nofollow: Mask = self.anchors["nofollow"].to_numpy(bool)[self.links.anchor]
        """By slot."""
        self.scripted: Mask = stored["scripted"][links.anchor]
        """By slot: without JavaScript, the page has no link to the target."""

    def _name_columns(self) -> None:
        self.url: Objects = self._columns["url"]
        self.state: Objects = self._columns["state"]
        self.reason: Objects = self._columns["reason"]
        self.internal: Mask = self._columns["internal"]
        self.found_by: Ints = self._columns["found_by"]
        self.in_sitemap: Mask = self.found_by & FoundBy.SITEMAP.value != 0
        self.status: Ints = self._columns["status"]
        """0 where there is no answer."""
        self.noindex: Mask = self._columns["noindex"]
        self.word_count = self.column("word_count")
        self.title = self.column("title")

    def numbers_of(self, ids: NDArray[Any]) -> Ints:
        """Return the number for each id of the crawl file, and NONE for 0."""
        return self._number_of_id[ids.astype(np.int32)]

    def number(self, url: str | None) -> int:
        """Return the number of a URL, or NONE."""
        place = bisect_left(self.url, url) if url else self.count
        return place if place < self.count and self.url[place] == url else NONE

    def find(self, typed: str) -> int:
        """Return the number of a URL or path as a user writes it, or NONE."""
        known = map(self.number, meanings(self.metadata.root, typed))
        return next((number for number in known if number != NONE), NONE)

    @property
    def is_root(self) -> Mask:
        """The mask of the home page, which is empty if the crawl does not know it."""
        return np.asarray(np.arange(self.count) == self.root)

    @property
    def root_is_noindex(self) -> bool:
        """Whether the home page is noindex, as on a staging site, where that tells nothing."""
        return bool(self.root != NONE and self.noindex[self.root])

    def short(self, url: str) -> str:
        """Return a URL as a sentence shows it: without the root's origin."""
        return shortened(self.metadata.root, url)

    def numbers_at(self, spelled: Iterable[str]) -> Ints:
        """Return the number of each URL, or NONE."""
        return self._index.get_indexer(pd.Index(spelled, dtype=object)).astype(np.int32)

    @functools.cached_property
    def _index(self) -> "pd.Index[Any]":
        return pd.Index(self.url, dtype=object)

    def column(self, name: str) -> NDArray[Any]:
        """Return a stored field for every URL, with None, 0 or False where it has no value.

        The fields that name a URL are attributes of the graph instead.
        """
        values = self._columns[name]
        if decode := _DECODERS.get(name):
            return np.fromiter((it and decode(it) for it in values), object, self.count)
        return values

    def where(self, name: str, test: Callable[[Any], object]) -> Mask:
        """Return the mask of the URLs whose list or map in this field passes the test."""
        decode = _DECODERS[name]
        assert decode is not None
        return mask_by_value(self._columns[name], lambda stored: test(decode(stored)))

    def text(self, page: int) -> str:
        """Return the main text of a page. One that a draft added has the id 0, and no text."""
        stored_as = int(self._columns["id"][page])
        return self.reader.text(stored_as) if stored_as else ""

    def urls_of(self, numbers: Ints) -> Objects:
        """Return the URL for each number, and None for NONE."""
        return cast(Objects, look_up(self.url, numbers, None))

    @functools.cached_property
    def hreflang(self) -> pd.DataFrame:
        """`page`, `code` and `target`, the first and last as URL numbers."""
        stored = self.reader.hreflang()
        table = stored.assign(
            **{end: self.numbers_of(stored[end].to_numpy()) for end in ("page", "target")}
        )
        return table.sort_values(["page", "code", "target"], ignore_index=True)

    @functools.cached_property
    def crawl_options(self) -> CrawlOptions:
        return parse_options(CrawlOptions, {"start": "site", **self.metadata.options})

    @functools.cached_property
    def tie_break(self) -> Ints:
        """For breaking ties: the shortest URL has the lowest value, and then the lowest URL."""
        lengths = np.fromiter(map(len, self.url), np.int32, self.count)
        return np.argsort(np.argsort(lengths, kind="stable")).astype(np.int32)

    def with_urls(self, is_internal: Mapping[str, bool]) -> "Graph":
        """Return a copy that also knows these URLs, as left out of the crawl. Numbers change."""
        added = np.array(sorted(is_internal), object)
        places = np.searchsorted(self.url, added)
        is_old = np.insert(np.ones(self.count, bool), places, False)
        renumbered, wider = numbers(is_old), copy.copy(self)
        for name in ("_index", "tie_break"):
            vars(wider).pop(name, None)
        wider.memo, wider.count = {}, len(is_old)
        given = {
            "url": added,
            "internal": [is_internal[url] for url in added],
            "state": State.SKIPPED,
            "reason": Reason.EXCLUDE,
        }
        wider._columns = {
            name: np.insert(values, places, _blank(values.dtype, 1))
            for name, values in self._columns.items()
        }
        for name, values in given.items():
            wider._columns[name][~is_old] = values
        wider._name_columns()
        for name in _POINTERS:
            pointer = look_up(renumbered, getattr(self, name), NONE)
            setattr(wider, name, np.insert(pointer, places, NONE))
        wider._number_of_id = look_up(renumbered, self._number_of_id, NONE)
        wider.is_page, wider.pages = np.insert(self.is_page, places, False), renumbered[self.pages]
        wider.root = wider.number(self.metadata.root)
        wider.hreflang = self.hreflang.assign(
            **{end: renumbered[self.hreflang[end].to_numpy(np.int32)] for end in ("page", "target")}
        )
        held = self.links.page_blocks
        ends = np.insert(held.indptr, places, held.indptr[places])
        wider.links = replace(
            self.links,
            page_blocks=csr_array((held.data, held.indices, ends), (wider.count, held.shape[1])),
            target=renumbered[self.links.target],
        )
        return wider

    def draft(self) -> "Graph":
        """Return a copy to edit, with nothing cached. What is no longer a page loses its links."""
        draft, is_page = copy.copy(self), self.is_page
        draft.memo, draft.pages = {}, numbers(is_page)
        for name in ("is_page", "_number_of_id", *_POINTERS):
            setattr(draft, name, getattr(self, name).copy())
        draft._columns = {name: values.copy() for name, values in self._columns.items()}
        draft._name_columns()
        draft.hreflang = self.hreflang
        draft._drop_documents(numbers(~is_page))
        held = edges(draft.pages, draft.pages, self.count).astype(np.int32) @ self.links.page_blocks
        draft.links = replace(self.links, page_blocks=held)
        return draft

    def set_status(self, edited: Ints, status: int, redirect_to: Ints | int = NONE) -> None:
        """Make these URLs of a draft answer with an error or a redirect."""
        self.status[edited] = status
        self.redirect_to[edited] = redirect_to
        self.is_page[edited] = False
        self.state[edited], self.reason[edited] = State.FETCHED, None

    def block(self, edited: Ints) -> None:
        """Make these URLs of a draft ones that robots.txt keeps a crawl from."""
        self.set_status(edited, 0)
        self.state[edited], self.reason[edited] = State.BLOCKED, Reason.ROBOTS

    def add_pages(self, added: Ints) -> None:
        """Make these URLs of a draft pages without text. Their links are the caller's to set."""
        self._drop_ids(added)
        self._drop_documents(added)
        self.set_status(added, 200)
        self.is_page[added] = True

    def move(self, old: Ints, new: Ints) -> None:
        """Make each `new` URL of a draft answer as its `old` one did, which now redirects to it.

        A page keeps its id, and so its text. Its links are the caller's to move.
        """
        self._drop_ids(new)
        self._drop_documents(new)
        answers = [it for name, it in self._columns.items() if name not in _OF_THE_ADDRESS]
        for values in (*answers, self.is_page, *(getattr(self, it) for it in _POINTERS)):
            values[new] = values[old]
        ids = self._columns["id"]
        ids[old] = 0
        self._number_of_id[ids[new]] = np.where(ids[new] != 0, new, NONE)
        now = np.arange(self.count, dtype=np.int32)
        now[old] = new
        self.hreflang = self.hreflang.assign(page=now[self.hreflang["page"].to_numpy(np.int32)])
        self.set_status(old, 301, new)

    def _drop_ids(self, edited: Ints) -> None:
        self._number_of_id[self._columns["id"][edited]] = NONE
        self._columns["id"][edited] = 0

    def _drop_documents(self, edited: Ints) -> None:
        for name in self._of_pages:
            self._columns[name][edited] = _blank(self._columns[name].dtype, 1)
        self.canonical[edited] = self.next[edited] = NONE
        self.hreflang = self.hreflang[~np.isin(self.hreflang["page"].to_numpy(np.int32), edited)]


def _blank(kind: np.dtype[Any], count: int) -> NDArray[Any]:
    """What a URL that is no page has in the columns of pages."""
    return np.full(count, None if kind.hasobject else 0, kind)


def cached(analysis: Callable[Concatenate[Graph, P], R]) -> Callable[Concatenate[Graph, P], R]:
    """Compute a result once for each graph. Callers share it, and so must not change it."""

    @functools.wraps(analysis)
    def remembered(graph: Graph, /, *arguments: P.args, **named: P.kwargs) -> R:
        key = (remembered, arguments, *named.items())
        if key not in graph.memo:
            graph.memo[key] = analysis(graph, *arguments, **named)
            if graph.count > _LARGE:
                give_back_memory()
        return cast(R, graph.memo[key])

    return remembered


def forget(graph: Graph, *analyses: Callable[..., object]) -> None:
    """Give back the memory of bulky results. They are computed again if they are asked for."""
    graph.memo = {key: result for key, result in graph.memo.items() if key[0] not in analyses}
    give_back_memory()


def numbers(mask: Mask) -> Ints:
    """Return the places at which the mask is true."""
    return np.flatnonzero(mask).astype(np.int32)


def look_up(values: NDArray[Any], places: Ints, otherwise: object) -> NDArray[Any]:
    """Return `values[places]`, with `otherwise` where a place is NONE."""
    return np.append(values, np.array([otherwise], values.dtype))[places]


def chain_ends(step: Ints) -> tuple[Ints, Ints]:
    """Return where `step` ends from each place, or NONE in a loop, and the number of steps."""
    moves = step != NONE
    end = np.where(moves, step, np.arange(len(step), dtype=np.int32))
    steps = moves.astype(np.int32)
    moving = numbers(moves)
    for _ in range(len(moving).bit_length()):  # Each round doubles the steps taken.
        moving = moving[moves[end[moving]]]
        steps[moving] += steps[end[moving]]
        end[moving] = end[end[moving]]
    return np.where(moves[end], NONE, end), steps
