"""The crawls in a folder, with their headline figures."""

import logging
from collections.abc import Mapping
from pathlib import Path
from typing import Any

import pandas as pd

from analysis.results.queries import HEADLINE
from analysis.results.store import ResultStore
from crawlgraph.errors import CrawlgraphError, OptionError
from crawlgraph.store.folder import by_date

logger = logging.getLogger(__name__)

_WHOLE = [
    "health_score",
    "pages",
    "indexable_pages",
    "links",
    "orphans",
    "broken_urls",
    "deep_pages",
    "max_depth",
]
_COLUMNS = ["date", "label", "root", "complete", *_WHOLE, "average_depth", "file", "why"]
_NOTICEABLE = 0.5
"""Of a point of health."""
_MOST_ISSUES = 3


def history(folder: Path, given: Mapping[str, object]) -> pd.DataFrame:
    """Return a row for each crawl, the oldest first. All are judged by today's rules.

    `why` explains the change in health since the site's last complete crawl.
    """
    if not folder.is_dir():
        raise OptionError(f"{folder} is not a folder. Name one that holds crawl files.")
    files = sorted(folder.glob("**/*.db"))
    crawls = [path for path, _ in by_date(files)]
    if not crawls:
        raise CrawlgraphError(f"There is no crawl file under {folder}.")
    rows = []
    for path in [*crawls, *(path for path in files if path not in crawls)]:
        try:
            with ResultStore(path, given).open(HEADLINE) as queries:
                figures = queries.figure("headline")
        except OptionError:
            raise
        except CrawlgraphError as error:
            logger.warning("Left out: %s", error)
        else:
            rows.append(
                figures | {"date": figures["started"], "file": str(path.relative_to(folder))}
            )
    last: dict[str | None, dict[str, Any]] = {}
    for row in rows:
        if row["complete"] and row["health_score"] is not None:
            row["why"] = _why(last.get(row["root"], row), row)
            last[row["root"]] = row
    table = pd.DataFrame(rows, columns=_COLUMNS, dtype=object)
    return table.astype({"complete": bool, "average_depth": float} | dict.fromkeys(_WHOLE, "Int64"))


def _why(before: Mapping[str, Any], now: Mapping[str, Any]) -> str | None:
    """The issues that moved the score most, each with the points that it gave or took."""
    if before["health_score"] == now["health_score"]:
        return None
    was, lost = before["health_breakdown"], now["health_breakdown"]
    gained = {issue: was.get(issue, 0) - lost.get(issue, 0) for issue in sorted({*was, *lost})}
    most = sorted(gained, key=lambda it: -abs(gained[it]))
    # An issue that stays as it was takes a little less when others come, and more when they go.
    total = sum(gained.values())
    least = max(_NOTICEABLE, abs(total) / 10)
    named = [it for it in most if abs(gained[it]) >= least][:_MOST_ISSUES] or most[:1]
    return ", ".join(f"{it} {gained[it]:+.1f}" for it in named) or None
