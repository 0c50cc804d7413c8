"""One pass over the own texts of a locale's articles: their words, and what each is about."""

import itertools
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from analysis.metrics.content.articles import articles, articles_by_worth, locales
from analysis.metrics.content.headings import headings
from analysis.metrics.roles.own_text import own_text
from analysis.model.graph import Floats, Graph, cached
from crawlgraph.core import text
from crawlgraph.store.links import Ints

READ_CHARACTERS = 100_000
"""Of each page. Few readers get further."""
MOST_PAGES = 20_000
"""Above this, all texts are read only on request."""
SAMPLED_ARTICLES = 3_000
"""So many are compared then."""
_PAGES_AT_ONCE = 200
_TOP_WORDS = 80


class Vocabulary(defaultdict[str, int]):
    """Gives each new word the next number, from 1."""

    def __init__(self) -> None:
        super().__init__(itertools.count(1).__next__)

    def numbered(self, words: Sequence[str]) -> Ints:
        return np.fromiter(map(self.__getitem__, words), np.int32, len(words))


@dataclass(frozen=True)
class ArticleWords:
    """The matrices have a row for each of `pages`, and a column for each word of their texts."""

    pages: Ints
    headings: list[str]
    vocabulary: Vocabulary
    batches: list[tuple[Ints, Ints]]
    """The words of some pages in a row, and how many each has. An empty word ends each page."""
    counts: csr_array
    subjects: csr_array
    """Unit vectors of each page's most telling words, by TF-IDF."""


def reads_all_texts(graph: Graph) -> bool:
    """Return whether the site is small enough for that, or the `suggest` option asks for it."""
    return graph.options.suggest or len(graph.pages) <= MOST_PAGES


def compared_words(graph: Graph) -> Iterator[ArticleWords]:
    """Yield the words of the articles that are compared, for each locale that has several."""
    for locale in range(len(locales(graph))):
        if (words := article_words(graph, locale, reads_all_texts(graph))) and len(words.pages) > 1:
            yield words


@cached
def article_words(graph: Graph, locale: int, of_all: bool) -> ArticleWords | None:
    """Return the words of one of the `locales`: `of_all` its articles, or of the site's best."""
    pages = locales(graph)[locale]
    pages = pages[articles(graph)[pages]]
    if not of_all:
        pages = np.intersect1d(pages, articles_by_worth(graph)[:SAMPLED_ARTICLES])
    if not len(pages):
        return None
    vocabulary, batches = Vocabulary(), []
    for start in range(0, len(pages), _PAGES_AT_ONCE):
        texts = [
            vocabulary.numbered([*text.words(own_text(graph, page)[:READ_CHARACTERS]), ""])
            for page in pages[start : start + _PAGES_AT_ONCE].tolist()
        ]
        batches.append((np.concatenate(texts), np.array(list(map(len, texts)), np.int32)))
    counts = vstack(
        [
            counted(rows_of(lengths), words, (len(lengths), len(vocabulary) + 1))
            for words, lengths in batches
        ],
        "csr",
    )
    holders = np.bincount(counts.indices, minlength=counts.shape[1])
    # A word that stands on one page alone relates it to no other.
    rarity = np.log((len(pages) + 1) / np.maximum(holders, 1)) * (holders > 1)
    rarity[vocabulary[""]] = 0
    called = [it.main for it in headings(graph, pages).values()]
    return ArticleWords(
        pages, called, vocabulary, batches, counts, tf_idf(counts, rarity, _TOP_WORDS)
    )


def rows_of(lengths: Ints) -> NDArray[np.intp]:
    """Return the row of each value, for rows of these lengths."""
    return np.repeat(np.arange(len(lengths)), lengths)


def counted(
    rows: NDArray[np.integer], columns: NDArray[np.integer], shape: tuple[int, int]
) -> csr_array:
    """Return a matrix of how often each row and column occur together."""
    cells, counts = np.unique(rows.astype(np.int64) * shape[1] + columns, return_counts=True)
    return csr_array((counts.astype(np.float32), np.divmod(cells, shape[1])), shape)


def tf_idf(counts: csr_array, rarity: Floats, most: int) -> csr_array:
    """Return a unit vector of the `most` heaviest words of each row."""
    weights = (1 + np.log(counts.data)) * rarity[counts.indices]
    return heaviest(csr_array((weights, counts.indices, counts.indptr), counts.shape), most)


def heaviest(matrix: csr_array, most: int) -> csr_array:
    """Return the rows as unit vectors of their `most` greatest values, and any that tie."""
    kept = matrix.copy()
    for start, end in itertools.pairwise(kept.indptr.tolist()):
        row = kept.data[start:end]
        if len(row) > most:
            row[row < np.partition(row, -most)[-most]] = 0
        row /= np.sqrt(row @ row) or 1
    kept.eliminate_zeros()
    return kept
