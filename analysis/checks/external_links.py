"""Links to other sites, and those among them that visitors cannot follow."""

import numpy as np
import pandas as pd

from analysis.checks import broken_links
from analysis.metrics.private_hosts import private_hosts
from analysis.metrics.redirects import redirect_end
from analysis.metrics.roles.assign import has_role
from analysis.metrics.wanted import example_pages
from analysis.model.columns import nullable_int
from analysis.model.graph import NONE, Graph, look_up, numbers
from analysis.model.issues import LINKS, MEDIUM, Report, Trait
from analysis.model.link_matrix import first_rows
from analysis.model.link_rows import distinct_links, link_table
from analysis.model.roles import Role
from analysis.model.tickets import OnePer, Ticket
from crawlgraph.core import urls

PRIVATE_LINKS = Report(
    "private_links",
    22,
    needs=LINKS,
    traits=Trait.IN_LINK | Trait.ON_ANY_PAGE,
    about=("source", "target"),
)
EXTERNAL_LINKS = Report(
    "external_links",
    21,
    needs=LINKS,
    about=("source", "target"),
    sums_up=(PRIVATE_LINKS, broken_links.REPORT),
)

TO_PRIVATE_HOST = PRIVATE_LINKS.issue(
    "link_to_private_host",
    MEDIUM,
    "The link leads to a staging, local or private host. Visitors get an error or an unfinished "
    "copy, and search engines may index that copy.",
    "Link to the page at its public address, or remove the link.",
    title="Links to a staging or private host",
    ticket=Ticket(
        "Correct {targets} on {pages}",
        "a link leads to {target}, which is on {detail}",
        check="No link on {pages} leads to that host.",
        one_per=OnePer.TARGET,
        noun="link",
        mends=("broken_outside_link",),
    ),
)


@EXTERNAL_LINKS.rows
def external_links(graph: Graph) -> pd.DataFrame:
    """Return a row for each outside URL that is linked, with one of the pages that link to it."""
    links, pages = graph.links, example_pages(graph)
    is_outside = ~graph.internal[links.target]
    counts, _ = first_rows(links.matrix(is_outside), pages)
    place = first_rows(links.page_blocks, pages)[1][links.block]
    slots = numbers(is_outside & (place < len(pages)))
    anchor = links.anchor[slots]
    slots = slots[np.lexsort((anchor, graph.anchor_words[anchor] == "", place[slots]))]
    target, first = np.unique(links.target[slots], return_index=True)
    end = redirect_end(graph)[target]
    status, final_status = graph.status[target], look_up(graph.status, end, 0)
    return pd.DataFrame(
        {
            "target": graph.url[target],
            "status": nullable_int(status, status != 0),
            "pages": counts[target],
            "source": graph.url[pages[place[slots[first]]]],
            "anchor": graph.anchor_words[links.anchor[slots[first]]],
            "issue": None,
            "final_url": graph.urls_of(np.where(end == target, NONE, end)),
            "final_status": nullable_int(final_status, final_status != 0),
            "reason": graph.reason[target],
        }
    )


@PRIVATE_LINKS.rows
def private_links(graph: Graph) -> pd.DataFrame:
    """Return a row for each link to a private host.

    One that shows the address in its words is no issue: a manual's author means it.
    """
    kind, is_certain = private_hosts(graph.url, ~graph.internal, graph.origin)
    sources, slots = distinct_links(graph, kind.astype(bool)[graph.links.target])
    table = link_table(graph, sources, slots)
    rows = []
    for number, anchor, is_a_view in zip(
        graph.links.target[slots], table["anchor"], has_role(graph, Role.VIEW)[sources], strict=True
    ):
        target = graph.url[number]
        own = graph.number(graph.origin + urls.path_and_query(target))
        has_it = own not in (NONE, graph.root) and graph.is_page[own]
        is_meant = urls.host(target) in anchor and "staging" not in kind[number]
        remark = f". This site has {graph.url[own]}" if has_it else ""
        remark = ". The link shows the address, so it is taken as meant" if is_meant else remark
        rows.append(
            (
                kind[number] + remark,
                "confirmed" if is_certain[number] else "candidate",
                None if is_meant or is_a_view else TO_PRIVATE_HOST.name,
            )
        )
    return table.join(pd.DataFrame(rows, columns=["detail", "certainty", "issue"], dtype=object))
