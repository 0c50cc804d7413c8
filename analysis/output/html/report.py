"""report.html: how the site is doing, what to do first, and every finding and page."""

from urllib.parse import quote

import numpy as np
import polars as pl

from analysis.metrics.reach import reached
from analysis.model.graph import NONE, Graph, numbers
from analysis.output.html.display import Display
from analysis.output.html.overview import (
    CONTENT_COLUMNS,
    ONLY_IN_THE_CSV,
    PAGE_COLUMNS,
    SECTION_COLUMNS,
    Overview,
)
from analysis.output.html.pack import LinkLists
from analysis.output.html.single_file import single_file
from analysis.results.reports import Reports

_WHOLE_UP_TO = 15_000
"""Pages. The report of a larger site has so many rows of each table, and no links."""
_MOST_ROWS = 5_000_000
_MOST_LINKS = 5_000_000
_MOST_TICKETS = 100
_NOT_FOR_READERS = ("content_hash", "pagerank_score", "link_score", "authority", "path_depth")


def report_page(reports: Reports, graph: Graph) -> str:
    """Return the HTML of report.html."""
    is_whole = reports.summary["pages"] <= _WHOLE_UP_TO
    links = reports.summary["links"]
    display = Display(
        reports.origin,
        link=lambda url: f"#page={quote(display.name(url))}",
        knows=lambda url: graph.number(url) != NONE,
    )
    return single_file(
        "report.html",
        display,
        _MOST_ROWS if is_whole else _WHOLE_UP_TO,
        _links(graph) if is_whole and links is not None and links <= _MOST_LINKS else None,
        is_whole=is_whole,
        reports=reports,
        summary=reports.summary,
        overview=Overview(reports),
        pages=reports.pages_by_rank().without(*_NOT_FOR_READERS),
        content_columns=CONTENT_COLUMNS,
        page_columns=PAGE_COLUMNS,
        section_columns=SECTION_COLUMNS,
        only_in_the_csv=ONLY_IN_THE_CSV,
        most_tickets=_MOST_TICKETS,
    )


def _links(graph: Graph) -> LinkLists:
    internal = numbers(graph.internal)
    matrix = reached(graph)[internal][:, internal]
    urls = pl.Series(graph.url[internal].tolist(), dtype=pl.String)
    return LinkLists(urls, np.asarray(matrix.indptr), np.asarray(matrix.indices))
