"""The similarity of pairs of sparse unit vectors."""

import numpy as np
from scipy.sparse import csr_array

from analysis.model.chunks import on_all_cores
from analysis.model.graph import Floats
from crawlgraph.store.links import Ints

_PAIRS_AT_ONCE = 20_000


def cosines(left: csr_array, left_rows: Ints, right: csr_array, right_rows: Ints) -> Floats:
    """Return the dot product of each of `left_rows` with its partner in `right_rows`."""

    def of(start: int) -> Floats:
        part = slice(start, start + _PAIRS_AT_ONCE)
        return np.asarray(left[left_rows[part]].multiply(right[right_rows[part]]).sum(axis=1))

    return np.concatenate([[], *on_all_cores(of, range(0, len(left_rows), _PAIRS_AT_ONCE))])
