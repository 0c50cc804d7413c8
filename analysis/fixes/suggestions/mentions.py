"""Which names each page mentions."""

from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray
from scipy.sparse import csr_array, vstack

from analysis.fixes.suggestions.names import LONGEST
from analysis.metrics.content.headings import Phrase
from analysis.metrics.content.words import ArticleWords, counted, rows_of
from crawlgraph.store.links import Ints

_MIX = np.uint64(0x9E3779B97F4A7C15)


def mentions_in(texts: ArticleWords, phrases: Sequence[Phrase]) -> csr_array:
    """Return how often each page (rows) mentions each phrase (columns)."""
    finder = _Finder(list(map(texts.vocabulary.numbered, phrases)))
    parts = []
    for words, lengths in texts.batches:
        places, found = finder.find(words)
        parts.append(counted(rows_of(lengths)[places], found, (len(lengths), len(phrases))))
    return vstack(parts, "csr")


class _Finder:
    """Finds all phrases at once, by hashes that grow a word at a time while some phrase fits."""

    def __init__(self, phrases: list[Ints]):
        self._lengths = np.array(list(map(len, phrases)))
        padded = np.zeros((len(phrases), LONGEST), np.uint64)
        for row, phrase in zip(padded, phrases, strict=True):
            row[: len(phrase)] = phrase
        self._hashes = [padded[:, 0]]
        for words in padded.T[1:]:
            self._hashes.append(self._hashes[-1] * _MIX + words)

    def find(self, words: Ints) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
        """Where each phrase begins, and which it is. One inside a longer one does not count."""
        places, hashes, found = np.arange(len(words)), words.astype(np.uint64), []
        for length, known in enumerate(self._hashes, 1):
            fits = pd.Series(hashes).isin(known[self._lengths >= length]).to_numpy()
            places, hashes = places[fits], hashes[fits]
            whole = np.flatnonzero(self._lengths == length)
            phrase = pd.Index(known[whole]).get_indexer(pd.Index(hashes))
            found.append((length, places[phrase >= 0], whole[phrase[phrase >= 0]]))
            hashes = hashes * _MIX + words[places + length].astype(np.uint64)
        covered, kept = np.zeros(len(words), bool), []
        for length, places, phrase in reversed(found):
            is_free = ~(covered[places] & covered[places + length - 1])
            kept.append((places[is_free], phrase[is_free]))
            covered[(places[:, None] + np.arange(length)).ravel()] = True
        return np.concatenate([it[0] for it in kept]), np.concatenate([it[1] for it in kept])
