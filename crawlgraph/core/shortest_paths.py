"""The one shortest-path kernel, used by the analysis and by the crawl's `max_depth`."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.csgraph import dijkstra

_FREE = 1e-9
"""A sparse matrix has no edges of length 0, so free ones are given next to none."""


def edges(sources: NDArray[np.int32], targets: NDArray[np.int32], count: int) -> csr_array:
    """Return a `count` by `count` matrix that is true for each source and its target."""
    return csr_array((np.ones(len(sources), bool), (sources, targets)), shape=(count, count))


def with_values(matrix: csr_array, values: NDArray[Any]) -> csr_array:
    """Return the matrix with other values. It shares the indices, which `astype` would copy."""
    return csr_array((values, matrix.indices, matrix.indptr), matrix.shape)


def as_boolean(matrix: csr_array) -> csr_array:
    """Return the matrix with every entry set to true."""
    return with_values(matrix, np.ones(matrix.nnz, bool))


def _lengths(clicks: csr_array, free: csr_array) -> csr_array:
    steps = clicks + free if free.nnz else clicks
    lengths = with_values(steps, np.ones(steps.nnz))
    if free.nnz:
        lengths[free.nonzero()] = _FREE
    return lengths


def fewest_clicks(clicks: csr_array, free: csr_array, roots: Sequence[int]) -> NDArray[np.float64]:
    """Return the clicks from the nearest root to each node, or NaN where there is no path.

    Both matrices are square. An edge of `clicks` costs 1, and an edge of `free` nothing.
    """
    if not len(roots):
        return np.full(clicks.shape[0], np.nan)
    distances = dijkstra(_lengths(clicks, free), indices=list(roots), min_only=True)
    return np.where(np.isfinite(distances), np.floor(distances), np.nan)


def shortest_paths(
    steps: csr_array, roots: Sequence[int]
) -> tuple[NDArray[np.int32], NDArray[np.int32]]:
    """Return each node's predecessor on its shortest path, and that path's root, or else -1."""
    if not len(roots):
        return (nowhere := np.full(steps.shape[0], -1, np.int32)), nowhere
    _, before, root = dijkstra(
        steps, indices=list(roots), unweighted=True, min_only=True, return_predecessors=True
    )
    return np.maximum(before, -1), np.maximum(root, -1)


def nearest_roots(steps: csr_array, roots: Sequence[int]) -> NDArray[np.int32]:
    """Return the root nearest to each node, or -1 where none leads to it."""
    return shortest_paths(steps, roots)[1]
