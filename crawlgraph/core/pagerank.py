"""The one PageRank kernel, used by the analysis and by the crawl's `order=pagerank`."""

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array
from scipy.sparse.linalg import LinearOperator


def pagerank(
    weights: "csr_array | LinearOperator[np.float64]",
    out_weight: NDArray[np.float64],
    damping: float = 0.85,
    tolerance: float = 1e-10,
) -> NDArray[np.float64]:
    """Return the rank of each row of a square matrix of link weights. The ranks sum to 1.

    `out_weight` is what each page's links weigh in all, which may be more than its row holds. Rank
    without an outlet, which includes that difference, spreads evenly.
    """
    count = weights.shape[0]
    if count == 0:
        return np.zeros(0)
    share = np.divide(damping, out_weight, out=np.zeros(count), where=out_weight > 0)
    incoming = weights.T
    rank = np.full(count, 1 / count)
    while True:
        passed = incoming @ (rank * share)
        passed += (1 - passed.sum()) / count
        if np.abs(passed - rank).sum() < tolerance:
            return np.asarray(passed)
        rank = passed
