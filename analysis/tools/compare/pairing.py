"""Two crawls side by side: which URL of one is which of the other."""

from dataclasses import dataclass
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
    """A number that the same URL has in both crawls."""
    twin: Ints
    """The same URL's number in the other crawl, or NONE."""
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

    def name(self, number: int) -> str:
        return self.graph.short(self.graph.url[number])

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
        PairedCrawl(old, new, old_key, _twins(old_key, in_old, in_new), is_old=True),
        PairedCrawl(new, old, new_key, _twins(new_key, in_new, in_old), is_old=False),
    )


def _by_key(graph: Graph, key: Ints, count: int) -> Ints:
    """The URL that stands for each key: the one on the root's own origin, if there are two."""
    number = np.full(count, NONE, np.int32)
    own = np.array([url.startswith(_origin(graph)) for url in graph.url], bool)
    for chosen in (numbers(~own), numbers(own)):
        number[key[chosen]] = chosen
    return number


def _twins(key: Ints, here: Ints, there: Ints) -> Ints:
    return np.where(here[key] == np.arange(len(key)), there[key], NONE)
