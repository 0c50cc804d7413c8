"""Links whose target answers with an error."""

import numpy as np
import pandas as pd

from analysis.metrics.coverage import broken
from analysis.metrics.redirects import redirect_end
from analysis.metrics.roles.assign import has_role
from analysis.metrics.roles.tool_links import is_a_tool_link
from analysis.model.columns import first_of
from analysis.model.graph import Graph, look_up
from analysis.model.issues import HIGH, LINKS, LOW, MEDIUM, Report, Trait
from analysis.model.link_rows import distinct_links, link_table
from analysis.model.roles import LANDING_PAGES, Role
from analysis.model.tickets import OnePer, Priority, Ticket

REPORT = Report(
    "broken_links",
    20,
    needs=LINKS,
    traits=Trait.IN_LINK | Trait.ON_ANY_PAGE,
    about=("source", "target", "final_url"),
)

INTERNAL = REPORT.issue(
    "broken_link",
    HIGH,
    "Visitors who follow the link get an error, and the rank that it carries is wasted.",
    "Point the link at a page that exists, redirect its target, or remove it.",
    title="Broken links",
    ticket=Ticket(
        one_per=OnePer.LINK,
        priority=Priority.HIGH,
        mends=("link_to_redirect", "redirect_chain", "sitemap_error"),
    ),
)
OUTSIDE = REPORT.issue(
    "broken_outside_link",
    MEDIUM,
    "The link sends visitors to an error on another site.",
    "Find where the page has moved, or remove the link.",
    title="Broken links to other sites",
    option="check_external",
    ticket=Ticket(one_per=OnePer.LINK),
)


@REPORT.rows
def broken_links(graph: Graph) -> pd.DataFrame:
    """Return a row for each link that ends in an error, directly or by way of redirects.

    It is of low severity if it leads to a tool, or stands on a tool, a view or a hidden page.
    """
    leads_nowhere = look_up(broken(graph), redirect_end(graph), False)
    sources, slots = distinct_links(graph, leads_nowhere[graph.links.target])
    end = redirect_end(graph)[graph.links.target[slots]]
    table = link_table(graph, sources, slots)
    table.insert(2, "final_url", graph.url[end])
    table.insert(3, "status", graph.status[end])
    internal = graph.internal[end]
    is_shown = has_role(graph, *LANDING_PAGES, Role.CONTINUATION) & (
        ~graph.noindex | graph.in_sitemap | graph.root_is_noindex
    )
    is_a_tool = is_a_tool_link(graph)[slots] | ~is_shown[sources]
    return table.assign(
        issue=first_of([(internal, INTERNAL.name), (~internal, OUTSIDE.name)], len(end)),
        severity=np.select([is_a_tool, internal], [LOW.value, HIGH.value], MEDIUM.value),
    )
