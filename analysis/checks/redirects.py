"""Redirects that loop, lead nowhere, or take more than one hop."""

import numpy as np
import pandas as pd

from analysis.metrics.redirects import chain_start, redirect_chains, redirect_end, spell_chains
from analysis.model.columns import first_of, nullable_int
from analysis.model.graph import NONE, Graph, Objects, look_up, numbers
from analysis.model.issues import HIGH, MEDIUM, Report
from analysis.model.tickets import Action, OnePer, Priority, Ticket
from crawlgraph.core.items import Reason

REPORT = Report("redirects", 60, target="final_url", detail="chain")

LOOP = REPORT.issue(
    "redirect_loop",
    HIGH,
    "The redirects come round to a URL that they have passed, so no page is ever shown.",
    "Point the first URL straight at the page that it should show.",
    title="Redirects that go round in a loop",
    ticket=Ticket(
        "End the redirect loop at {pages}",
        "the redirects lead {detail}{linked_from}",
        check="A browser shows a page for {pages}.",
        action=Action.RESTORE_PAGE,
        one_per=OnePer.SITE,
        priority=Priority.HIGH,
        mends=(
            *("sitemap_redirect", "traffic_to_broken", "link_to_redirect"),
            *("hreflang_to_non_200", "listed_url_broken"),
        ),
    ),
)
NOWHERE = REPORT.issue(
    "redirect_without_target",
    HIGH,
    "The server answers 3xx with no usable Location, so visitors see an error.",
    "Send a valid Location header, or serve the page with status 200.",
    title="Redirects that lead nowhere",
    ticket=Ticket(
        "Give the redirect at {pages} a target",
        action=Action.RESTORE_PAGE,
        one_per=OnePer.SITE,
        priority=Priority.HIGH,
    ),
)
CHAIN = REPORT.issue(
    "redirect_chain",
    MEDIUM,
    "Each extra hop slows visitors, and search engines give up on long chains.",
    "Redirect the first URL straight to the last.",
    title="Redirects in a chain",
    ticket=Ticket(
        "Shorten the chain of redirects from {pages}",
        "the redirects lead {detail}",
        check="The first redirect from {pages} leads to a page.",
        action=Action.SHORTEN_REDIRECT,
        one_per=OnePer.SITE,
        better=redirect_end,
        follows_from=chain_start,
        priority=Priority.LOW,
    ),
)


@REPORT.rows
def redirects(graph: Graph) -> pd.DataFrame:
    """Return a row for each internal URL that redirects, whether or not that is a fault."""
    nowhere = (graph.reason == Reason.BAD_LOCATION) & (graph.status != 304)
    has_no_end = nowhere | (graph.reason == Reason.RANDOM_REDIRECT)
    rows = numbers(graph.internal & ((graph.redirect_to != NONE) | has_no_end))
    end, steps = (values[rows] for values in redirect_chains(graph))
    loop = end == NONE
    chains = spell_chains(graph, graph.redirect_to, rows)
    hops = np.where(loop, [len(chain) - 1 for chain in chains], steps).astype(int)
    final_status = look_up(graph.status, end, 0)
    issue: Objects = first_of(
        [
            (loop, LOOP.name),
            (nowhere[rows], NOWHERE.name),
            ((hops > 1) & ~graph.noindex[end], CHAIN.name),
        ],
        len(rows),
    )
    return pd.DataFrame(
        {
            "url": graph.url[rows],
            "status": graph.status[rows],
            "final_url": graph.urls_of(np.where(has_no_end[rows], NONE, end)),
            "final_status": nullable_int(final_status, (final_status != 0) & ~has_no_end[rows]),
            "hops": hops,
            "loop": loop,
            "chain": np.array([" -> ".join(chain) for chain in chains], object),
            "issue": issue,
        }
    )
