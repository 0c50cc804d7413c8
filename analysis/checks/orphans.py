"""The report of orphans, near orphans and deep pages."""

import numpy as np
import pandas as pd

from analysis.metrics.coverage import is_certain
from analysis.metrics.indexability import indexable
from analysis.metrics.orphans import found_by, orphan_kinds
from analysis.metrics.reach import click_depth, inlinks
from analysis.metrics.similarity.duplicates import distinct
from analysis.metrics.traffic import visits
from analysis.model.columns import first_of, nullable_bool, nullable_int
from analysis.model.graph import NONE, Graph, numbers
from analysis.model.issues import HIGH, LOW, MEDIUM, Fixer, Issue, Report, Ticket, Trait
from crawlgraph.store.links import Ints

REPORT = Report("orphans", 30, traits=Trait.DEPENDS_ON_COVERAGE | Trait.FOLLOWS_FROM_DEPTH)

ORPHAN = REPORT.issue(
    "orphan",
    HIGH,
    "No page links here, so visitors cannot find the page and it gets next to no rank.",
    "Link to it from related pages or, if it is obsolete, remove it and its sitemap entry.",
    traits=Trait.ON_ANY_PAGE,
    change="orphan",
    ticket=Ticket(Fixer.ORPHANS),
)
UNREACHABLE = REPORT.issue(
    "unreachable",
    HIGH,
    "The page has links, but only from pages that cannot be reached from the root either.",
    "Link to this group of pages from a page that the root leads to.",
    ticket=Ticket(Fixer.ORPHANS),
)
POSSIBLE = REPORT.issue(
    "possible_orphan",
    LOW,
    "No path to the page was found, but a URL that was not read could hold one.",
    "Finish the crawl, or mend what kept URLs from being read, and analyse again.",
    traits=Trait.ON_ANY_PAGE,
    change="orphan",
)
DEEP = REPORT.issue(
    "deep",
    MEDIUM,
    "Pages four or more clicks from the root are crawled less often and get little rank.",
    "Link to them from pages nearer the root, or shorten the pagination that leads to them.",
)
NEAR_ORPHAN = REPORT.issue(
    "near_orphan",
    LOW,
    "A single link, far from the root, is all that leads here.",
    "Add links from related pages or from the section's main page.",
)

_SUBSTANTIAL_WORDS = 300


def severity_score(graph: Graph) -> Ints:
    """Return what is lost if each URL is not found: 100 for a long page that the sitemap lists."""
    substance = np.minimum(graph.word_count / _SUBSTANTIAL_WORDS, 1)
    score = 10 + 65 * substance + graph.in_sitemap * (5 + 20 * substance)
    score = np.where(distinct(graph), score, score / 5)
    # A page that people visit is worth finding, however short it is.
    visited = visits(graph)
    by_traffic = 60 + 40 * np.log1p(visited) / np.log1p(visited.max(initial=1))
    return np.round(np.maximum(score, by_traffic * (visited > 0))).astype(np.int32)


@REPORT.rows
def orphans(graph: Graph) -> pd.DataFrame:
    """Return a row for each orphan, unreachable page, near orphan and deep page."""
    return pd.concat(
        [_rows(graph, kind) for kind in (ORPHAN, UNREACHABLE, NEAR_ORPHAN, DEEP)], ignore_index=True
    )


def _rows(graph: Graph, kind: Issue) -> pd.DataFrame:
    rows, scores = numbers(getattr(orphan_kinds(graph), kind.name)), severity_score(graph)
    rows = rows[np.argsort(-scores[rows], kind="stable")]
    score, sure, is_page = scores[rows], is_certain(graph)[rows], graph.is_page[rows]
    by_score = np.select([score >= 60, score >= 30], [HIGH, MEDIUM], LOW)
    cut_off = kind in (ORPHAN, UNREACHABLE)
    # What is noindex or a variant loses nothing by having no links.
    matters = indexable(graph)[rows] | ~is_page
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
