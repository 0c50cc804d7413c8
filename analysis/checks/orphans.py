"""The report of orphans, near orphans and deep pages."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.metrics.coverage import is_certain
from analysis.metrics.frames import is_only_framed
from analysis.metrics.indexability import indexable
from analysis.metrics.orphans import found_by, orphan_before, orphan_kinds
from analysis.metrics.reach import click_depth, inlinks
from analysis.metrics.roles.assign import applies_to
from analysis.metrics.similarity.duplicates import distinct
from analysis.model.columns import first_of, nullable_bool, nullable_int
from analysis.model.graph import NONE, Graph, numbers
from analysis.model.issues import HIGH, LINKS, LOW, MEDIUM, Issue, Report, Trait
from analysis.model.roles import CONTENT_ONLY, LANDING_PAGES
from analysis.model.tickets import Action, OnePer, Ticket
from crawlgraph.store.links import Ints

REPORT = Report(
    "orphans", 30, needs=LINKS, traits=Trait.DEPENDS_ON_COVERAGE | Trait.FOLLOWS_FROM_DEPTH
)

_LINK_TO_IT = Ticket(
    one_per=OnePer.LACK_OF_LINKS,
    action=Action.LINK_ORPHAN,
    mends=("traffic_to_orphan", "near_orphan", "navigation_only", "missing_from_listings", "deep"),
)

ORPHAN = REPORT.issue(
    "orphan",
    HIGH,
    "No page links here, so visitors cannot find the page and it gets next to no rank.",
    "Link to it from related pages or, if it is obsolete, remove it and its sitemap entry.",
    title="Pages that nothing links to",
    traits=Trait.ON_ANY_PAGE,
    change="orphan",
    ticket=replace(_LINK_TO_IT, mends=(*_LINK_TO_IT.mends, "unreachable")),
    roles=LANDING_PAGES,
)
UNREACHABLE = REPORT.issue(
    "unreachable",
    HIGH,
    "The page has links, but only from pages that cannot be reached from the home page either.",
    "Link to this group of pages from a page that the home page leads to.",
    title="Pages cut off from the home page",
    ticket=replace(_LINK_TO_IT, follows_from=orphan_before),
    roles=LANDING_PAGES,
)
NOFOLLOW = REPORT.issue(
    "nofollow_orphan",
    MEDIUM,
    "Every link to the page is one that search engines are told not to follow, so it is as good "
    "as an orphan.",
    "Link to it from related pages or, if it is obsolete, remove it.",
    title="Pages with only nofollow links to them",
    ticket=_LINK_TO_IT,
    roles=LANDING_PAGES,
)
POSSIBLE = REPORT.issue(
    "possible_orphan",
    LOW,
    "No path to the page was found, but a URL that was not read could hold one.",
    "Finish the crawl, or mend what kept URLs from being read, and analyse again.",
    title="Pages that nothing may link to",
    traits=Trait.ON_ANY_PAGE,
    change="orphan",
    ticket=Ticket(
        "Find out whether anything links to {pages}",
        one_per=OnePer.LACK_OF_LINKS,
        mends=("traffic_to_orphan",),
    ),
    roles=LANDING_PAGES,
)
DEEP = REPORT.issue(
    "deep",
    MEDIUM,
    "Pages four or more clicks from the home page are crawled less often and get little rank.",
    "Add links from pages nearer the home page, or shorten the pagination on the way.",
    title="Pages four or more clicks deep",
    ticket=Ticket(
        "Bring {pages} nearer the home page", one_per=OnePer.SITE, mends=("near_orphan",)
    ),
    roles=CONTENT_ONLY,
)
NEAR_ORPHAN = REPORT.issue(
    "near_orphan",
    LOW,
    "A single link, far from the home page, is all that leads here.",
    "Add links from related pages or from the section's main page.",
    title="Deep pages with a single link to them",
    ticket=Ticket("Add more links to {pages}", one_per=OnePer.SITE),
    roles=CONTENT_ONLY,
)

_SUBSTANTIAL_WORDS = 300


def severity_score(graph: Graph) -> Ints:
    """Return what is lost if each URL is not found: 100 for a long page that the sitemap lists."""
    substance = np.minimum(graph.word_count / _SUBSTANTIAL_WORDS, 1)
    score = 10 + 65 * substance + graph.in_sitemap * (5 + 20 * substance)
    return np.round(np.where(distinct(graph), score, score / 5)).astype(np.int32)


@REPORT.rows
def orphans(graph: Graph) -> pd.DataFrame:
    """Return a row for each orphan, unreachable page, near orphan and deep page."""
    return pd.concat(
        [_rows(graph, kind) for kind in (ORPHAN, UNREACHABLE, NOFOLLOW, NEAR_ORPHAN, DEEP)],
        ignore_index=True,
    )


def _rows(graph: Graph, kind: Issue) -> pd.DataFrame:
    rows, scores = numbers(getattr(orphan_kinds(graph), kind.name)), severity_score(graph)
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    score, sure, is_page = scores[rows], is_certain(graph)[rows], graph.is_page[rows]
    by_score = np.select([score >= 60, score >= 30], [HIGH, MEDIUM], LOW)
    cut_off = kind in (ORPHAN, UNREACHABLE)
    # What is noindex, a variant or a tool loses nothing by having no links.
    matters = (indexable(graph) & applies_to(graph, kind) & ~is_only_framed(graph))[rows] | ~is_page
    matters &= sure | (kind is not NOFOLLOW)
    cases = [(~matters, None), (~sure & cut_off, POSSIBLE.name), (rows != NONE, kind.name)]
    return pd.DataFrame(
        {
            "url": graph.url[rows],
            "kind": kind.name,
            "certainty": np.where(sure, "confirmed", "candidate"),
            "severity": by_score if cut_off else kind.severity.value,
            "severity_score": nullable_int(score, is_page & cut_off),
            "found_by": found_by(graph, rows),
            "indexable": nullable_bool(indexable(graph)[rows], is_page),
            "click_depth": nullable_int(click_depth(graph)[rows]),
            "inlinks": inlinks(graph)[rows],
            "title": graph.title[rows],
            "issue": first_of(cases, len(rows)),
        }
    )
