"""Comparing the texts of pages: exactly, or quickly by their stored hashes."""

from functools import lru_cache
from typing import Any, Literal

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.model.graph import NONE, Floats, Graph, cached, numbers
from crawlgraph.core import text
from crawlgraph.extraction.fingerprint import MINHASH_SIZE, MINHASH_TYPE
from crawlgraph.store.links import Ints

Shingles = NDArray[np.int64]
"""Sorted hashes of shingles: a thirtieth of the memory of a set of strings."""

_CACHED_PAGES = 60_000
_CHUNK = 50_000
_SHINGLE_WORDS = 3
_MIX = 0x2545F4914F6CDD1D


def shingles_of(main_text: str) -> Shingles:
    """Return a text's shingles, mixed from the hashes of its words rather than spelled out."""
    words = text.words(main_text)
    hashes = np.fromiter(map(hash, words), np.int64, len(words))
    count = max(len(words) - _SHINGLE_WORDS + 1, min(len(words), 1))
    shingles = hashes[:count].copy()
    for offset in range(1, min(_SHINGLE_WORDS, len(words))):
        shingles = shingles * _MIX + hashes[offset : offset + count]
    shingles.sort()
    return shingles[np.diff(shingles, prepend=shingles[:1] + 1) != 0]


def jaccard(one: Shingles, other: Shingles) -> float:
    """Return the share of all their shingles that both texts have. It is 0 if one is empty."""
    merged = np.concatenate((one, other))
    merged.sort(kind="stable")
    shared = int(np.count_nonzero(merged[1:] == merged[:-1]))
    return shared / (len(merged) - shared) if shared else 0.0


class Texts:
    """Pages with the same `content_hash` share a *text number*; a page without words has NONE."""

    def __init__(self, graph: Graph):
        worded = numbers(graph.column("content_hash").astype(bool))
        codes, _ = pd.factorize(graph.column("content_hash")[worded])
        self.number: Ints = np.full(graph.count, NONE, np.int32)
        self.number[worded] = codes
        self.first_page: Ints = worded[np.unique(codes, return_index=True)[1]]
        """By text number, as are `simhash` and `minhash`."""
        self._graph = graph
        self._shingles = lru_cache(_CACHED_PAGES)(
            lambda number: shingles_of(graph.text(int(self.first_page[number])))
        )

    @property
    def simhash(self) -> NDArray[np.uint64]:
        return _simhashes(self._graph)

    @property
    def minhash(self) -> NDArray[np.uint16]:
        return minhashes(self._graph)

    def shingles(self, page: int) -> Shingles:
        return self._shingles(int(self.number[page]))

    def similarity(self, one: int, other: int) -> float:
        """Return the exact Jaccard similarity of two pages with words."""
        if self.number[one] == self.number[other]:
            return 1.0
        return jaccard(self.shingles(one), self.shingles(other))

    def estimates(self, ones: Ints, others: Ints) -> Floats:
        """Return the similarity of each pair of text numbers by MinHash, right to about 0.04."""
        agreeing = np.empty(len(ones))
        for start in range(0, len(ones), _CHUNK):
            part = slice(start, start + _CHUNK)
            same = self.minhash[ones[part]] == self.minhash[others[part]]
            agreeing[part] = np.bitwise_count(same.view(np.uint64)).sum(axis=1)
        return agreeing / MINHASH_SIZE

    def distance(self, one: int, other: int) -> int:
        """Return the number of bits in which the SimHashes of two pages differ."""
        return int(self.simhash[self.number[one]] ^ self.simhash[self.number[other]]).bit_count()


@cached
def texts(graph: Graph) -> Texts:
    """Return the crawl's `Texts`."""
    return Texts(graph)


@cached
def _simhashes(graph: Graph) -> NDArray[np.uint64]:
    return _stored(graph, "simhash", np.dtype(">u8"), 1)[:, 0].astype(np.uint64)


@cached
def minhashes(graph: Graph) -> NDArray[np.uint16]:
    """Return the MinHash signatures, with a row for each text number."""
    return _stored(graph, "minhash", MINHASH_TYPE, MINHASH_SIZE)


def _stored(
    graph: Graph, name: Literal["simhash", "minhash"], kind: np.dtype[Any], width: int
) -> NDArray[Any]:
    """A row for each text number."""
    values = np.zeros((len(texts(graph).first_page), width), kind)
    for ids, joined in graph.reader.hashes(name):
        number = texts(graph).number[graph.numbers_of(ids)]
        kept = number != NONE  # A simulation may have removed the page.
        values[number[kept]] = np.frombuffer(joined, kind).reshape(-1, width)[kept]
    return values
