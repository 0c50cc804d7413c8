"""The endless URL patterns that the crawl stopped following."""

import pandas as pd

from analysis.model.graph import Graph, numbers
from analysis.model.issues import MEDIUM, Report
from crawlgraph.core.items import Reason

REPORT = Report("traps", 80)

TRAP = REPORT.issue(
    "crawl_trap",
    MEDIUM,
    "The site makes URLs without end, on which search engines spend their visits.",
    "Stop linking further, or block the pattern in robots.txt. Crawl with traps=off if it is real.",
)


@REPORT.rows
def traps(graph: Graph) -> pd.DataFrame:
    """Return a row for each pattern, with the number of URLs skipped and the first of them."""
    rows = numbers(graph.reason == Reason.TRAP)
    skipped = pd.DataFrame({"pattern": graph.column("detail")[rows], "url": graph.url[rows]})
    table = skipped.groupby("pattern", as_index=False).agg(
        skipped=("url", "size"), url=("url", "first")
    )
    return table.assign(issue=TRAP.name)
