"""Dead ends, bottlenecks, and pages that only navigation links to."""

import numpy as np
import pandas as pd

from analysis.metrics.coverage import is_certain
from analysis.metrics.pagination import is_later_page
from analysis.metrics.reach import click_depth
from analysis.metrics.similarity.duplicates import distinct, merges_into
from analysis.metrics.structure.fragility import dominated
from analysis.metrics.structure.navigation import is_dead_end, is_navigation_only
from analysis.model.findings import findings_table
from analysis.model.graph import Graph
from analysis.model.issues import LOW, MEDIUM, Report, Trait

REPORT = Report("weak_spots", 180, traits=Trait.DEPENDS_ON_COVERAGE)

DEAD_END = REPORT.issue(
    "dead_end",
    MEDIUM,
    "The page links to no other page, so visitors and rank stop here.",
    "Add the site's navigation, or links to related pages.",
)
BOTTLENECK = REPORT.issue(
    "bottleneck",
    LOW,
    "Many pages can be reached only through this one, and are cut off if it fails.",
    "Give the pages behind it a second way in.",
)
NAVIGATION_ONLY = REPORT.issue(
    "navigation_only",
    LOW,
    "Only menus link here. That suits a contact page, but not one that should rank for a subject.",
    "Link to it from the text of related pages, with words that describe it.",
)

_MANY_PAGES = 10
_MANY_SHARE = 0.05


@REPORT.rows
def weak_spots(graph: Graph) -> pd.DataFrame:
    """Return a row for each dead end, bottleneck, and page that only navigation links to."""
    matters, behind = distinct(graph), np.nan_to_num(dominated(graph)).astype(int)
    # A link on a page that was not read could overturn either of these.
    sure = matters & ~is_later_page(graph) & is_certain(graph)
    by_a_copy = np.isin(np.arange(graph.count), merges_into(graph)[~is_navigation_only(graph)])
    many = behind >= max(_MANY_PAGES, _MANY_SHARE * len(graph.pages))
    return findings_table(
        graph,
        [
            (DEAD_END, matters & is_dead_end(graph), None),
            (BOTTLENECK, sure & many & (click_depth(graph) > 0), behind),
            (NAVIGATION_ONLY, sure & is_navigation_only(graph) & ~by_a_copy, None),
        ],
    )
