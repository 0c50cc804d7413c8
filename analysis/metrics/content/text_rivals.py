"""Which alike articles of one locale compete, and which are only neighbours in a series.

"ALTER TABLE" and "CREATE TABLE" share most of their words. But neither dwells on all that the
other is about, so no search could mean both.
"""

import re
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd

from analysis.metrics.content.headings import differ_in_a_number, headings, phrase_of
from analysis.metrics.content.words import ArticleWords, cosines, heaviest, tf_idf
from analysis.model.graph import Graph

_ALIKE = 0.25
_IN_OTHER_WORDS = 0.25
_SEARCHED_WORDS = 10
_MOST_HOLDERS = 100
_WORTH_A_LOOK = 0.1
_NEAREST = 4
_COMPARED_WORDS = 200
_DWELLS = 2
_AS_OFTEN = 0.4
_SEVERAL = 3
_TOP_WORDS = 3
_IDENTIFIER = re.compile(r"[a-z]_[a-z]|\w\.[a-z]+\.\w|^\S*(?:\w[_.]\w|[a-z][A-Z])\S*$|^[A-Z /]+$")
"""In a heading that names a part of a program, such as pg_dump or DROP TABLE."""
_ENDING = re.compile(r"(?<=\w{3})(?:ing|e[dnrs]?|s)$")


@cache
def _stem(word: str) -> str:
    """Enough to take "brewing" for "brew", and "Zelte" for "Zelt"."""
    return _ENDING.sub("", word)


class TextRivals:
    """Within this class, a page is its row of `words`."""

    def __init__(self, graph: Graph, words: ArticleWords):
        self._graph, self._words, self._spelled = graph, words, ["", *words.vocabulary]
        called = headings(graph, words.pages).values()
        self._is_an_entry = [bool(_IDENTIFIER.search(it.main)) for it in called]
        self._headings = [frozenset(map(_stem, phrase_of(it.main))) for it in called]
        self._namesakes = Counter(self._headings)
        holders = np.bincount(words.counts.indices, minlength=words.counts.shape[1])
        self._rarity = np.log((len(words.pages) + 1) / np.maximum(holders, 1))
        self._is_everyday = holders > max(len(words.pages) / 2, _SEVERAL)
        self._stems_of = cache(self._count_stems)

    def competing(self, by_meaning: pd.DataFrame) -> pd.DataFrame:
        """Return `one`, `other`, `text` and `meaning`, with the pairs `by_meaning` that hold up."""
        pages = self._words.pages
        own = by_meaning[by_meaning[["one", "other"]].isin(pages).all(axis=1)]
        table = self._nearest().merge(own, "outer")
        ends = pages.searchsorted(table[["one", "other"]].to_numpy(int))
        rows, places = np.unique(ends, return_inverse=True)
        vectors = tf_idf(self._words.counts[rows], self._rarity, _COMPARED_WORDS)
        text = cosines(vectors, *places.reshape(-1, 2).T)
        # Pages that mean the same in other words cannot be expected to dwell on the same ones.
        is_reworded = table["meaning"].notna().to_numpy() & (text < _IN_OTHER_WORDS)
        kept = [
            (reworded or alike >= _ALIKE)
            and not self._are_of_a_series(one, other)
            and (reworded or (self._answers(one, other) and self._answers(other, one)))
            for (one, other), alike, reworded in zip(ends.tolist(), text, is_reworded, strict=True)
        ]
        return table.assign(text=np.where(is_reworded, np.nan, text))[np.array(kept, bool)]

    def _nearest(self) -> pd.DataFrame:
        """Each page with those that share most of its rare and weighty words."""
        top = heaviest(self._words.subjects, _SEARCHED_WORDS)
        top.data[np.bincount(top.indices)[top.indices] > _MOST_HOLDERS] = 0
        top.eliminate_zeros()
        alike = (top @ top.T).tocoo()
        table = pd.DataFrame({"one": alike.row, "other": alike.col, "alike": alike.data.round(6)})
        table = table[(alike.row != alike.col) & (alike.data >= _WORTH_A_LOOK)]
        table = table.sort_values(["alike", "other"], ascending=False).groupby("one").head(_NEAREST)
        ends = np.sort(self._words.pages[table[["one", "other"]].to_numpy(int)])
        return pd.DataFrame(ends, columns=["one", "other"]).drop_duplicates()

    def _are_of_a_series(self, one: int, other: int) -> bool:
        """Whether they are two entries of a reference, or differ in a number or each in a word.

        A word that its own page does not dwell on, such as "guide", makes no difference.
        """
        first, second = self._headings[one], self._headings[other]
        apart = first ^ second
        if apart and self._is_an_entry[one] and self._is_an_entry[other]:
            return True
        if differ_in_a_number(self._graph, *self._words.pages[[one, other]]):
            return True
        return 2 * len(first & second) >= min(len(first), len(second)) and all(
            any(
                self._stems_of(page)[1].get(it, 0) >= _DWELLS for it in self._headings[page] & apart
            )
            for page in (one, other)
        )

    def _answers(self, page: int, asked: int) -> bool:
        """Whether a page is headed by a word that the asked one is about, and dwells on all."""
        (length, counts), (own_length, own) = self._stems_of(page), self._stems_of(asked)
        heading = self._headings[asked]
        about = [it for it in heading if own.get(it, 0) >= _DWELLS]
        if self._headings[page].isdisjoint(about or heading):
            return False
        if not about or self._namesakes[heading] >= _SEVERAL:  # such as "Introduction"
            about += sorted(own, key=own.__getitem__)[-_TOP_WORDS:]
        scale = _AS_OFTEN * length / own_length
        return all(counts.get(it, 0) >= scale * own[it] for it in about)

    def _count_stems(self, page: int) -> tuple[float, dict[str, float]]:
        """A page's length, and how often it has each stem that most pages lack."""
        matrix = self._words.counts
        row = slice(matrix.indptr[page], matrix.indptr[page + 1])
        words, counts = matrix.indices[row], matrix.data[row]
        is_telling = ~self._is_everyday[words]
        stems: dict[str, float] = {}
        for word, count in zip(
            words[is_telling].tolist(), counts[is_telling].tolist(), strict=True
        ):
            stem = _stem(self._spelled[word])
            stems[stem] = stems.get(stem, 0) + count
        return counts.sum(), stems
