"""The crawls in a folder, with their headline figures."""

import logging
from collections.abc import Mapping
from pathlib import Path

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
_COLUMNS = ["date", "label", "root", "complete", *_WHOLE, "average_depth", "file"]


def history(folder: Path, given: Mapping[str, object]) -> pd.DataFrame:
    """Return a row for each crawl, the oldest first. All are judged by today's rules."""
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
    table = pd.DataFrame(rows, columns=_COLUMNS, dtype=object)
    return table.astype({"complete": bool, "average_depth": float} | dict.fromkeys(_WHOLE, "Int64"))
