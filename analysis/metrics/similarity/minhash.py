"""Proposing pairs of texts that may be similar, by locality-sensitive hashing."""

import numpy as np
import pandas as pd

from analysis.metrics.similarity.texts import Texts
from crawlgraph.extraction.fingerprint import MINHASH_SIZE
from crawlgraph.store.links import Ints

_NEIGHBOURS = 4
"""Within a bucket a text meets only so many others, which keeps 50,000 look-alikes cheap."""
_MISSED = 0.001
_STANDARD_ERRORS = 4


def proposed_pairs(texts: Texts, threshold: float) -> tuple[Ints, Ints]:
    """Return pairs of text numbers that may reach the threshold, the likeliest first."""
    count, rows = len(texts.minhash), _rows_per_band(threshold)
    weights = np.random.default_rng(0).integers(2**63, size=rows, dtype=np.uint64)
    keys = [
        texts.minhash[:, start : start + rows].astype(np.uint64) @ weights
        for start in range(0, MINHASH_SIZE - rows + 1, rows)
    ]
    found = []
    for band, key in enumerate(keys):
        # Ordering a bucket by two more bands puts its most similar texts side by side.
        shared = np.flatnonzero(pd.Index(key).duplicated(keep=False))
        order = shared[np.lexsort([keys[it][shared] for it in (band - 2, band - 1, band)])]
        for gap in range(1, _NEIGHBOURS + 1):
            same = key[order[gap:]] == key[order[:-gap]]
            one, other = order[:-gap][same], order[gap:][same]
            found.append(np.minimum(one, other) * count + np.maximum(one, other))
    pairs = np.sort(np.concatenate(found))
    pairs = pairs[np.diff(pairs, prepend=-1) != 0]  # np.unique would hash them, far more slowly.
    ones, others = (part.astype(np.int32) for part in np.divmod(pairs, max(count, 1)))
    estimate = texts.estimates(ones, others)
    error = np.sqrt(threshold * (1 - threshold) / MINHASH_SIZE)
    likely = np.flatnonzero(estimate >= threshold - _STANDARD_ERRORS * error)
    likely = likely[np.argsort(-estimate[likely], kind="stable")]
    return ones[likely], others[likely]


def _rows_per_band(threshold: float) -> int:
    """The widest band with which a pair at the threshold nearly always shares a bucket."""
    return max(
        rows for rows in range(1, 17) if (1 - threshold**rows) ** (MINHASH_SIZE // rows) <= _MISSED
    )
