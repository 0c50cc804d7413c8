"""The endless URL patterns that the crawl stopped following."""

import pandas as pd

from analysis.findings import MEDIUM, Issue, Report
from analysis.graph import Graph, numbers
from crawlgraph.items import Reason

TRAP = Issue(
    "crawl_trap",
    MEDIUM,
    "The site makes URLs without end, on which search engines spend their visits.",
    "Stop linking further, or block the pattern in robots.txt. Crawl with traps=off if it is real.",
)


def traps(graph: Graph) -> pd.DataFrame:
    rows = numbers(graph.reason == Reason.TRAP)
    skipped = pd.DataFrame({"pattern": graph.column("detail")[rows], "url": graph.url[rows]})
    table = skipped.groupby("pattern", as_index=False).agg(
        skipped=("url", "size"), url=("url", "first")
    )
    return table.assign(issue=TRAP.name)


REPORT = Report("traps", traps, (TRAP,))
