"""The hashed, sparse vectors against TF-IDF as a textbook has it."""

import math
from collections import Counter
from itertools import pairwise

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis.metrics.successors.terms import Corpus, vectors

TEXTS = st.lists(
    st.lists(st.sampled_from(["tea", "Pot", "чай", "2", "cup"]), max_size=8), min_size=1, max_size=5
)


def plain_vectors(sides):
    def terms(words):
        words = [it.lower() for it in words]
        return Counter([*words, *pairwise(words)])

    def rarity(term, side):
        holders = max(sum(term in terms(it) for it in side), 1)
        return 1 - math.log(holders) / math.log(len(side) + 2)

    def vector(words):
        weights = {
            term: (1 + math.log(count)) * min(rarity(term, it) for it in sides)
            for term, count in terms(words).items()
        }
        return {term: it / math.hypot(*weights.values()) for term, it in weights.items()}

    return [list(map(vector, side)) for side in sides]


@settings(max_examples=25)
@given(TEXTS, TEXTS)
def test_similarities_and_the_nearest_equal_a_plain_computation(old, new):
    corpora = (
        Corpus(range(len(it)), [", ".join(words) for words in it].__getitem__) for it in (old, new)
    )
    (found,) = vectors(*corpora, 100, [(1, 2)])
    before, after = plain_vectors([old, new])
    expected = np.array(
        [
            [
                sum(it * other.get(term, 0) for term, it in one.items())
                if one and other
                else np.nan
                for other in after
            ]
            for one in before
        ]
    )
    rows, columns = np.indices(expected.shape).reshape(2, -1)
    assert found.cosines(rows, columns) == pytest.approx(expected.ravel(), abs=1e-5, nan_ok=True)
    rows, columns = found.nearest(1)
    best = np.nan_to_num(expected).max(axis=1)
    assert rows.tolist() == np.flatnonzero(best).tolist()
    assert expected[rows, columns] == pytest.approx(best[rows], abs=1e-5)
