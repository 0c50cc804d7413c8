"""How old each page is, by its markup and by the sitemap."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from analysis.model.graph import Graph, Objects, cached

Days = NDArray[np.datetime64]

_FEWEST_DATES = 10
_MOST_ON_ONE_DAY = 0.5


@dataclass(frozen=True)
class Dates:
    """Each array has a value for each URL, which is NaT or NaN where nothing tells."""

    published: Days
    modified: Days
    age: NDArray[np.floating]
    """The days for which it had existed at least, when it was crawled."""
    unchanged_for: NDArray[np.floating]
    """The days from the latest of its dates to the crawl."""


@cached
def dates(graph: Graph) -> Dates:
    """Return the dates of all pages."""
    stored = graph.reader.sitemap_dates()
    listed = np.full(graph.count, "NaT", "M8[D]")
    listed[graph.numbers_of(stored["id"].to_numpy())] = _days(stored["day"].to_numpy(object))
    published, changed = (_days(graph.column(name)) for name in ("published", "modified"))
    modified = np.fmax(_unless_automatic(changed), _unless_automatic(listed))
    crawled = np.datetime64((graph.metadata.started or "NaT")[:10], "D")

    def days_since(day: Days) -> NDArray[np.floating]:
        return (crawled - day) / np.timedelta64(1, "D")

    earliest = np.where(np.isnat(published), np.fmin(changed, listed), published)
    return Dates(published, modified, days_since(earliest), days_since(np.fmax(earliest, modified)))


def _days(written: Objects) -> Days:
    code, distinct = pd.factorize(written)
    return np.array([*distinct, "NaT"], "M8[D]")[code]


def _unless_automatic(days: Days) -> Days:
    """A day that most pages have is that of a build or an import, and tells of no edit."""
    distinct, counts = np.unique(days[~np.isnat(days)], return_counts=True)
    if counts.sum() < _FEWEST_DATES or counts.max() <= _MOST_ON_ONE_DAY * counts.sum():
        return days
    return np.where(days == distinct[counts.argmax()], np.datetime64("NaT", "D"), days)
