"""The one shortest-path kernel, used by the analysis and by the crawl's `max_depth`."""

from collections.abc import Sequence

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

_FREE = 1e-9
"""A sparse matrix has no edges of length 0, so free ones are given next to none."""


def edges(sources: NDArray[np.int32], targets: NDArray[np.int32], count: int) -> csr_array:
    """A square matrix that is true for each pair."""
    return csr_array((np.ones(len(sources), bool), (sources, targets)), shape=(count, count))


def fewest_clicks(clicks: csr_array, free: csr_array, roots: Sequence[int]) -> NDArray[np.float64]:
    """The clicks from the nearest root to each node; NaN where there is no path."""
    if not len(roots):
        return np.full(clicks.shape[0], np.nan)
    lengths = (clicks.astype(bool) > free).astype(np.float64) + free.astype(np.float64) * _FREE
    distances = dijkstra(lengths, indices=list(roots), min_only=True)
    return np.where(np.isfinite(distances), np.floor(distances), np.nan)
