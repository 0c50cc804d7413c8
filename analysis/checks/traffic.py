"""URLs that have traffic, and that the site serves badly."""

import numpy as np
import pandas as pd

from analysis.metrics.blocking import blocked
from analysis.metrics.coverage import is_certain, why_uncertain
from analysis.metrics.indexability import is_dead
from analysis.metrics.orphans import orphan_kinds
from analysis.metrics.reach import click_depth
from analysis.metrics.redirects import redirect_end
from analysis.metrics.traffic import credited_traffic, joined_traffic
from analysis.model.columns import first_of, nullable_int
from analysis.model.graph import NONE, Graph, look_up, numbers
from analysis.model.issues import HIGH, LINKS, LOW, MEDIUM, Report, Trait
from analysis.model.roles import LANDING_PAGES
from analysis.model.tickets import Action, OnePer, Priority, Ticket
from crawlgraph.importers.traffic_columns import MEASURES
from crawlgraph.store.links import Mask

REPORT = Report(
    "traffic_issues",
    150,
    traits=Trait.DEPENDS_ON_COVERAGE | Trait.FROM_TRAFFIC,
    is_wanted=lambda graph: bool(graph.options.traffic),
)

BROKEN = REPORT.issue(
    "traffic_to_broken",
    HIGH,
    "Visitors or search engines still arrive at a URL that ends in an error.",
    "Restore the page, or redirect the URL to its nearest replacement.",
    title="Broken URLs with traffic",
    ticket=Ticket(
        one_per=OnePer.DEAD_URL, priority=Priority.HIGH, mends=("listed_url_broken", "broken_url")
    ),
)
HIDDEN = REPORT.issue(
    "traffic_to_hidden",
    HIGH,
    "The page draws visitors, and will lose them: it is noindex, or robots.txt blocks it.",
    "Remove the noindex or the block, unless it is meant.",
    title="Hidden pages with traffic",
    ticket=Ticket(
        "Let search engines keep {pages}, unless the block is meant",
        edit="Should people still find this by searching? If so, remove its noindex, or the line "
        "of robots.txt that blocks it. If not, nothing needs to change.",
        one_per=OnePer.SITE,
        action=Action.REMOVE_NOINDEX,
        priority=Priority.HIGH,
    ),
    roles=LANDING_PAGES,
)
ORPHANED = REPORT.issue(
    "traffic_to_orphan",
    HIGH,
    "The page draws traffic although no path of links leads to it, and would draw more with one.",
    "Link to it from related pages.",
    title="Unlinked pages with traffic",
    needs=LINKS,
    ticket=Ticket(one_per=OnePer.LACK_OF_LINKS, action=Action.LINK_ORPHAN),
)
DEEP = REPORT.issue(
    "traffic_to_deep",
    MEDIUM,
    "The page draws traffic from four or more clicks below the home page.",
    "Link to it from a page nearer the home page.",
    title="Deep pages with traffic",
    needs=LINKS,
    ticket=Ticket(
        "Shorten the way to {pages}, where visitors arrive",
        one_per=OnePer.SITE,
        mends=("deep",),
    ),
)
UNKNOWN = REPORT.issue(
    "traffic_to_unknown",
    MEDIUM,
    "The URL has traffic, but neither links nor sitemaps lead to it: it is an orphan, or gone.",
    "Crawl again with the traffic file as --urls, to learn which.",
    title="URLs with traffic that the crawl did not find",
    ticket=Ticket("Find out what became of {pages}", one_per=OnePer.SITE),
)


@REPORT.rows
def traffic_issues(graph: Graph) -> pd.DataFrame:
    """Return a row for each URL with traffic that is broken, hidden, orphaned, deep or unknown."""
    kinds, sure, data = orphan_kinds(graph), is_certain(graph), joined_traffic(graph)
    cut_off = graph.is_page & (kinds.orphan | kinds.unreachable)
    tables = []
    for issue, chosen, figures, is_sure in (
        (BROKEN, is_dead(graph), data.landed, np.ones(graph.count, bool)),
        (HIDDEN, _is_hidden(graph), data.landed, np.ones(graph.count, bool)),
        (ORPHANED, cut_off & ~is_dead(graph), credited_traffic(graph), sure),
        (DEEP, kinds.deep, credited_traffic(graph), sure),
    ):
        rows = numbers(chosen & np.any([it > 0 for it in figures.values()], axis=0))
        status = look_up(graph.status, redirect_end(graph)[rows], 0)
        columns = {
            "url": graph.url[rows],
            **{name: nullable_int(values[rows]) for name, values in figures.items()},
            "final_status": nullable_int(status, redirect_end(graph)[rows] != NONE),
            "click_depth": nullable_int(click_depth(graph)[rows]),
            "is_sure": is_sure[rows],
        }
        tables.append(pd.DataFrame(columns).assign(issue=issue.name, severity=issue.severity.value))
    unknown = pd.DataFrame(
        [{"url": url, **counts} for url, counts in sorted(data.unknown.items()) if counts.total()],
        columns=["url", *data.landed],
    )
    tables.append(
        unknown.assign(is_sure=not why_uncertain(graph), issue=UNKNOWN.name, severity=MEDIUM.value)
    )
    counts = [*MEASURES, "final_status", "click_depth"]
    table = pd.concat(
        [it.sort_values(list(data.landed), ascending=False, kind="stable") for it in tables]
    ).reindex(columns=["issue", "url", *counts, "is_sure", "severity"])
    table = table.astype(dict.fromkeys(counts, "Int64")).reset_index(drop=True)
    is_sure = table.pop("is_sure").to_numpy(bool) & (
        not any(it["is_doubtful"] for it in data.files)
    )
    # What only a crawler asks for costs no visitor anything.
    of_visitors = [measure for measure in MEASURES if measure != "bot_hits"]
    is_minor = ~is_sure | (table[of_visitors].sum(axis=1) == 0).to_numpy(bool)
    views = table.pop("views")  # New columns come last.
    return table.assign(
        severity=table["severity"].mask(is_minor, LOW.value),
        certainty=first_of([(is_sure, "confirmed"), (~is_sure, "candidate")], len(table)),
        views=views,
    )


def _is_hidden(graph: Graph) -> Mask:
    """Only clicks tell of searches: a basket has sessions, and is hidden on purpose."""
    clicks = joined_traffic(graph).landed.get("clicks", np.zeros(graph.count))
    return np.asarray((graph.noindex | blocked(graph)) & (clicks > 0))
