"""Work on a large site a part at a time, which bounds its memory and lets cores share it.

numpy and scipy release the interpreter while they compute, so threads are enough. A part's work
may only read arrays: neither the crawl file nor an analysis that is not computed yet. Results
come in order, so no figure depends on timing.
"""

import threading
from collections.abc import Callable, Iterator, Sequence
from concurrent.futures import ThreadPoolExecutor
from itertools import pairwise
from typing import TypeVar

import numpy as np
from numpy.typing import NDArray

from crawlgraph.core.platforms import cores

T = TypeVar("T")
R = TypeVar("R")

_MOST_THREADS = 4


def on_all_cores(work: Callable[[T], R], parts: Sequence[T]) -> Iterator[R]:
    """Yield the result of `work` for each part, in order, from several threads."""
    if len(parts) < 2 or threading.current_thread().name.startswith(__name__):
        yield from map(work, parts)
        return
    with ThreadPoolExecutor(min(cores(), _MOST_THREADS), __name__) as threads:
        yield from threads.map(work, parts)


def runs(ends: NDArray[np.integer], size: int) -> list[slice]:
    """Return slices of rows that hold about `size` things each. `ends` is their running total."""
    cuts = np.searchsorted(ends, np.arange(size, ends[-1] if len(ends) else 0, size))
    return [slice(*run) for run in pairwise([0, *np.unique(cuts[cuts > 0]).tolist(), len(ends)])]


def ranges(firsts: NDArray[np.integer], sizes: NDArray[np.integer]) -> NDArray[np.intp]:
    """Return the numbers of several ranges, one range after the other."""
    return np.repeat(firsts - (np.cumsum(sizes) - sizes), sizes) + np.arange(sizes.sum())
