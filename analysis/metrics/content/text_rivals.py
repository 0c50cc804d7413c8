"""Which alike articles of one locale compete, and which are only neighbours in a series.

"ALTER TABLE" and "CREATE TABLE" share most of their words. But neither dwells on all that the
other is about, so no search could mean both.
"""

import re
from collections import Counter
from functools import cache

import numpy as np
import pandas as pd

from analysis.metrics.content.headings import differ_in_a_number, phrase_of
from analysis.metrics.content.words import READ_CHARACTERS, ArticleWords, heaviest, tf_idf
from analysis.metrics.cosines import cosines
from analysis.metrics.roles.own_text import THIN_WORDS, own_text, own_words
from analysis.model.graph import Graph

_ALIKE = 0.2
_ALIKE_WITH_ONE_HEADING = 0.12
_MOST_SYMBOLS = 0.042
_SYMBOL = re.compile(r"[=(){}\[\]_]")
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
        self._entries = [it if _IDENTIFIER.search(it) else None for it in words.headings]
        self._headings = [frozenset(map(_stem, phrase_of(it))) for it in words.headings]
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
        ones, others = places.astype(np.int32).reshape(-1, 2).T
        text = cosines(vectors, ones, vectors, others)
        # Pages that mean the same in other words cannot be expected to dwell on the same ones.
        is_reworded = table["meaning"].notna().to_numpy() & (text < _IN_OTHER_WORDS)
        kept = list(map(self._compete, *ends.T.tolist(), text.tolist(), is_reworded.tolist()))
        return table.assign(text=np.where(is_reworded, np.nan, text))[np.array(kept, bool)]

    def _nearest(self) -> pd.DataFrame:
        """Each page with those that share most of its rare and weighty words, or its heading."""
        top = heaviest(self._words.subjects, _SEARCHED_WORDS)
        top.data[np.bincount(top.indices)[top.indices] > _MOST_HOLDERS] = 0
        top.eliminate_zeros()
        alike = (top @ top.T).tocoo()
        table = pd.DataFrame({"one": alike.row, "other": alike.col, "alike": alike.data.round(6)})
        table = table[(alike.row != alike.col) & (alike.data >= _WORTH_A_LOOK)]
        table = table.sort_values(["alike", "other"], ascending=False).groupby("one").head(_NEAREST)
        first = {heading: row for row, heading in enumerate(self._headings)}
        namesakes = [
            (row, first[it])
            for row, it in enumerate(self._headings)
            if row != first[it] and self._namesakes[it] < _SEVERAL
        ]
        rows = [*table[["one", "other"]].itertuples(index=False), *namesakes]
        ends = np.sort(self._words.pages[np.array(rows, int).reshape(-1, 2)])
        return pd.DataFrame(ends, columns=["one", "other"]).drop_duplicates()

    def _compete(self, one: int, other: int, alike: float, is_reworded: bool) -> bool:
        if None not in (entries := {self._entries[one], self._entries[other]}) and len(entries) > 1:
            return False  # Each is searched for by its own name.
        if is_reworded:
            are_on_one_subject = self._may_be_reworded(one, other)
        else:
            are_on_one_subject = self._share_a_subject(one, other, alike)
        return (
            are_on_one_subject
            and not self._are_of_a_series(one, other)
            and all(map(self._is_prose, (one, other)))
        )

    def _may_be_reworded(self, one: int, other: int) -> bool:
        """Headings that are the same but for one word set their pages against each other."""
        first, second = self._headings[one], self._headings[other]
        return not (first & second and len(first - second) == len(second - first) == 1)

    def _share_a_subject(self, one: int, other: int, alike: float) -> bool:
        """Whether one's heading names all that the other is about, and each text answers both."""
        first, second = self._headings[one], self._headings[other]
        if first == second and self._namesakes[first] < _SEVERAL:
            return alike >= _ALIKE_WITH_ONE_HEADING
        return (
            alike >= _ALIKE
            and bool(first & second)
            and (set(self._about(one)) <= second or set(self._about(other)) <= first)
            and self._answers(one, other)
            and self._answers(other, one)
        )

    def _is_prose(self, page: int) -> bool:
        """A stub, an index or a listing of source code answers no search that an article does."""
        if own_words(self._graph)[number := self._words.pages[page]] < THIN_WORDS:
            return False
        text = own_text(self._graph, number)[:READ_CHARACTERS]
        return len(_SYMBOL.findall(text)) <= _MOST_SYMBOLS * len(text)

    def _are_of_a_series(self, one: int, other: int) -> bool:
        """Whether they are in sequence, or their headings differ in a number or each in a word.

        A word that its own page does not dwell on, such as "guide", makes no difference.
        """
        first, second = self._headings[one], self._headings[other]
        apart = first ^ second
        pages = self._words.pages[[one, other]]
        if any(self._graph.next[pages] == pages[::-1]) or differ_in_a_number(self._graph, *pages):
            return True
        return 2 * len(first & second) >= min(len(first), len(second)) and all(
            any(
                self._stems_of(page)[1].get(it, 0) >= _DWELLS for it in self._headings[page] & apart
            )
            for page in (one, other)
        )

    def _about(self, page: int) -> list[str]:
        """The words of its heading on which a page dwells, and else its commonest."""
        heading, own = self._headings[page], self._stems_of(page)[1]
        about = [it for it in heading if own.get(it, 0) >= _DWELLS]
        if not about or self._namesakes[heading] >= _SEVERAL:  # such as "Introduction"
            about += sorted(own, key=own.__getitem__)[-_TOP_WORDS:]
        return about

    def _answers(self, page: int, asked: int) -> bool:
        """Whether a page uses each word that the asked one is about, and not much more rarely."""
        (length, counts), (own_length, own) = self._stems_of(page), self._stems_of(asked)
        scale = _AS_OFTEN * length / own_length
        return all(counts.get(it, 0) >= scale * own[it] for it in self._about(asked))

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
