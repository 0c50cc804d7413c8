"""Texts as sparse TF-IDF vectors, and the nearest of many such vectors.

Terms are hashed into columns, so no vocabulary is kept.
"""

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import reduce
from itertools import pairwise, repeat
from operator import add

import numpy as np
import polars as pl
from scipy.sparse import csr_array, vstack

from analysis.metrics.cosines import cosines
from analysis.model.chunks import runs
from analysis.model.graph import Floats
from crawlgraph.core.text import spaced_words
from crawlgraph.store.links import Ints

Lengths = tuple[int, ...]
"""A kind of term: the runs of so many words."""

_SAMPLE = 3_000
"""The texts of each side from which a term's rarity is learnt."""
_CHARACTERS_AT_ONCE = 4_000_000
_COLUMNS_FOR_A_TEXT = 128
_FEWEST_COLUMNS = 2**20
_POSTINGS = 60_000_000
"""The most pairs of a text and another with one of its terms that a search looks at."""
_FEWEST_POSTINGS = 200
_POSTINGS_AT_ONCE = 3_000_000
_MIX = np.uint64(0x2545F4914F6CDD1D)


@dataclass(frozen=True)
class Corpus:
    """Texts that are read when they are needed. `text_of` takes one of `items`."""

    items: Sequence[int]
    text_of: Callable[[int], str]

    def chunks(self) -> Iterator[list[str]]:
        chunk, size = [], 0
        for text in map(self.text_of, self.items):
            chunk.append(spaced_words(text))
            if (size := size + len(text) + 100) > _CHARACTERS_AT_ONCE:
                yield chunk
                chunk, size = [], 0
        yield chunk

    def sample(self) -> "Corpus":
        return Corpus(self.items[:: len(self.items) // _SAMPLE + 1], self.text_of)


@dataclass(frozen=True)
class Vectors:
    """A row of length one for each old text and each new one. An empty text has an empty row."""

    old: csr_array
    new: csr_array

    def cosines(self, old: Ints, new: Ints) -> Floats:
        """Return the similarity of each pair of rows, which is NaN if either is empty."""
        found = cosines(self.old, old, self.new, new)
        has_terms = (np.diff(self.old.indptr)[old] > 0) & (np.diff(self.new.indptr)[new] > 0)
        return np.where(has_terms, np.minimum(found, 1), np.nan)

    def nearest(self, count: int) -> tuple[Ints, Ints]:
        """Return pairs of an old row and each of about the `count` new rows most like it.

        On a large site only a text's rarest terms are looked up, which bounds the work.
        """
        holders = csr_array(self.new.T)
        queries = _rarest(self.old, np.diff(holders.indptr))
        postings = np.cumsum(queries.astype(bool) @ np.diff(holders.indptr).astype(np.int64))
        found = vstack(
            [
                _heaviest(queries[rows] @ holders, count)
                for rows in runs(postings, _POSTINGS_AT_ONCE)
            ]
        ).tocoo()
        return found.row.astype(np.int32), found.col.astype(np.int32)


def vectors(old: Corpus, new: Corpus, terms: int, kinds: Sequence[Lengths]) -> list[Vectors]:
    """Return the texts as vectors of their heaviest `terms`, once for each kind of term."""
    width = max(_FEWEST_COLUMNS, _COLUMNS_FOR_A_TEXT * max(len(old.items), len(new.items)))
    # A term that only one side has must not seem rarer than one that both have.
    rarity = np.minimum(*(_rarity(it.sample(), kinds, width) for it in (old, new)))

    def weighed(corpus: Corpus) -> list[csr_array]:
        parts = [
            list(map(_weighed, _counts(chunk, kinds, width), rarity, repeat(terms)))
            for chunk in corpus.chunks()
        ]
        return [csr_array(vstack(it, format="csr")) for it in zip(*parts, strict=True)]

    return list(map(Vectors, weighed(old), weighed(new)))


def _counts(spaced: list[str], kinds: Sequence[Lengths], width: int) -> Iterator[csr_array]:
    """Yield how often each text (rows) has each term (columns), for each kind of term."""
    word = pl.col("word")
    table = pl.DataFrame({"word": pl.Series(spaced, dtype=pl.String).str.split(" ")})
    table = table.with_row_index().explode("word").filter(word != "").with_columns(word.hash())
    text, words = table["index"].to_numpy().astype(np.int32), table["word"].to_numpy()

    def of_runs(length: int) -> csr_array:
        count = max(len(words) - length + 1, 0)
        term = words[:count]
        for offset in range(1, length):
            term = term * _MIX + words[offset : offset + count]
        is_whole = text[:count] == text[length - 1 :]
        places = text[:count][is_whole], (term[is_whole] % np.uint64(width)).astype(np.int32)
        return csr_array((np.ones(len(places[0]), np.float32), places), (len(spaced), width))

    return (reduce(add, map(of_runs, lengths)) for lengths in kinds)


def _rarity(sample: Corpus, kinds: Sequence[Lengths], width: int) -> Floats:
    """The inverse document frequency of each column, from 0 to 1, with a row for each kind."""
    holders = np.zeros((len(kinds), width), np.float32)
    for chunk in sample.chunks():
        for row, counts in zip(holders, _counts(chunk, kinds, width), strict=True):
            np.add.at(row, counts.indices, np.float32(1))
    np.log(np.maximum(holders, 1, out=holders), out=holders)
    holders /= -math.log(len(sample.items) + 2)
    return np.add(holders, 1, out=holders)


def _weighed(counts: csr_array, rarity: Floats, terms: int) -> csr_array:
    counts.data = (1 + np.log(counts.data)) * rarity[counts.indices]
    kept = _heaviest(counts, terms)
    length = np.sqrt(kept.power(2).sum(axis=1))
    kept.data /= np.maximum(np.repeat(length, np.diff(kept.indptr)), 1e-9)
    return kept


def _heaviest(matrix: csr_array, count: int) -> csr_array:
    """Keep the `count` greatest values of each row. Overwrites `matrix`.

    Ties go by the column, so that two long texts keep the same sample of their rare terms.
    """
    order = matrix.data.astype(float) + matrix.indices * 1e-16
    for start, end in pairwise(matrix.indptr.tolist()):
        if end - start > count:
            matrix.data[start + order[start:end].argpartition(-count)[:-count]] = 0
    matrix.eliminate_zeros()
    return matrix.copy()


def _rarest(matrix: csr_array, holders: Ints) -> csr_array:
    """Keep the terms of each row that fewest texts hold, up to its share of the work."""
    budget = max(_POSTINGS // max(matrix.shape[0], 1), _FEWEST_POSTINGS)
    kept, cost = matrix.copy(), holders[matrix.indices]
    for start, end in pairwise(matrix.indptr.tolist()):
        order = cost[start:end].argsort(kind="stable")
        kept.data[start + order[cost[start:end][order].cumsum() > budget]] = 0
    kept.eliminate_zeros()
    return kept
