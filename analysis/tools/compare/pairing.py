"""Two crawls side by side: which URL of one is which of the other."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.model.graph import NONE, Graph, Objects, look_up, numbers
from crawlgraph.core import urls
from crawlgraph.store.links import Ints


@dataclass(frozen=True)
class PairedCrawl:
    """One crawl as seen from the other. Arrays are by the URL numbers of `graph`."""

    graph: Graph
    other: Graph
    key: Ints
    """A number that the same URL has in both crawls. Both URLs of a moved page share one."""
    other_key: Ints
    """The `key` of the other crawl, by its own URL numbers."""
    twin: Ints
    """The same URL's number in the other crawl or, for a moved page, its own there; or NONE."""
    is_old: bool

    def there(self, values: np.ndarray, otherwise: object) -> np.ndarray:
        """Return an array of the other crawl in the order of this one's URLs."""
        return look_up(values, self.twin, otherwise)

    @cached_property
    def in_both(self) -> np.ndarray:
        """What is a page in both crawls."""
        return self.graph.is_page & self.there(self.other.is_page, False)

    def keys_of(self, pointers: Ints) -> Ints:
        return look_up(self.key, pointers, NONE)

    def other_keys_of(self, pointers: Ints) -> Ints:
        return look_up(self.other_key, pointers, NONE)

    def name(self, number: int) -> str:
        """Return a URL as a sentence shows it. A moved page goes by its new one."""
        return self.other.short(self.graph.short(self.url[number]))

    @cached_property
    def url(self) -> Objects:
        """As the newer crawl spells it, where that knows the URL."""
        is_there = self.is_old & (self.twin != NONE)
        return np.where(is_there, self.there(self.other.url, None), self.graph.url)


def _origin(graph: Graph) -> str:
    return f"{graph.origin}/"


def are_paired_by_path(old: Graph, new: Graph) -> bool:
    """Return whether the crawls have different origins, so that URLs are matched by path."""
    return _origin(old) != _origin(new)


def pair(old: Graph, new: Graph) -> tuple[PairedCrawl, PairedCrawl]:
    """Return each crawl as seen from the other.

    Two origins count as one, since a staging copy often names the live site's URLs.
    """
    spelled = np.concatenate([old.url, new.url])
    if are_paired_by_path(old, new):
        origins = _origin(old), _origin(new)
        spelled = np.array(
            [urls.path_and_query(url) if url.startswith(origins) else url for url in spelled],
            object,
        )
    codes, names = pd.factorize(spelled)
    old_key, new_key = np.split(codes.astype(np.int32), [old.count])
    in_old, in_new = _by_key(old, old_key, len(names)), _by_key(new, new_key, len(names))
    return (
        PairedCrawl(old, new, old_key, new_key, _twins(old_key, in_old, in_new), is_old=True),
        PairedCrawl(new, old, new_key, old_key, _twins(new_key, in_new, in_old), is_old=False),
    )


def joined(
    old: PairedCrawl, new: PairedCrawl, moved: Mapping[int, int]
) -> tuple[PairedCrawl, PairedCrawl]:
    """Return the views with each old URL in `moved` paired with its new one instead."""
    before, after = np.array(list(moved), np.int32), np.array(list(moved.values()), np.int32)
    keys = np.arange(old.graph.count + new.graph.count, dtype=np.int32)
    keys[old.key[before]] = new.key[after]
    views = []
    for view, own, theirs in ((old, before, after), (new, after, before)):
        twin = np.where(np.isin(view.twin, theirs), NONE, view.twin)
        twin[own] = theirs
        views.append(replace(view, key=keys[view.key], other_key=keys[view.other_key], twin=twin))
    return views[0], views[1]


def _by_key(graph: Graph, key: Ints, count: int) -> Ints:
    """The URL that stands for each key: the one on the root's own origin, if there are two."""
    number = np.full(count, NONE, np.int32)
    own = np.array([url.startswith(_origin(graph)) for url in graph.url], bool)
    for chosen in (numbers(~own), numbers(own)):
        number[key[chosen]] = chosen
    return number


def _twins(key: Ints, here: Ints, there: Ints) -> Ints:
    return np.where(here[key] == np.arange(len(key)), there[key], NONE)
