"""Internal links that work, but not as well as they could."""

import numpy as np
import pandas as pd

from analysis.metrics.blocking import blocked
from analysis.metrics.canonicals import honoured
from analysis.metrics.indexability import indexable
from analysis.metrics.locales import versions
from analysis.metrics.redirects import final_targets
from analysis.metrics.replaceable import has_moved, is_needless_variant, is_sent_home
from analysis.metrics.roles.assign import has_role
from analysis.metrics.roles.utility_names import has_a_utility_path
from analysis.metrics.soft_404s import is_soft_404
from analysis.metrics.structure.navigation import is_navigation
from analysis.metrics.unwritten import unwritten_page
from analysis.model.graph import NONE, Graph, look_up
from analysis.model.issues import LINKS, LOW, MEDIUM, Report, Trait
from analysis.model.link_rows import distinct_links, link_table
from analysis.model.roles import LANDING_PAGES, Role
from analysis.model.tickets import Action, OnePer, Priority, Ticket
from crawlgraph.core.items import Reason
from crawlgraph.store.links import Mask

REPORT = Report("link_issues", 130, needs=LINKS, traits=Trait.IN_LINK, about=("source", "target"))

TO_UNWRITTEN = REPORT.issue(
    "link_to_unwritten_page",
    MEDIUM,
    "The link leads to a page that nobody has written, so readers get an empty form.",
    "Write the page, point the link at one that exists, or remove it.",
    title="Links to pages that nobody has written",
    ticket=Ticket(one_per=OnePer.LINK, mends=("broken_link", "soft_404", "link_to_soft_404")),
)
TO_SOFT_404 = REPORT.issue(
    "link_to_soft_404",
    MEDIUM,
    "Visitors who follow the link are told that there is no such page.",
    "Point the link at a page that exists, or remove it.",
    title="Links to pages that say they do not exist",
    traits=Trait.DEPENDS_ON_TEXT,
    ticket=Ticket(one_per=OnePer.LINK, priority=Priority.HIGH),
)
TO_HOME = REPORT.issue(
    "redirect_to_home",
    MEDIUM,
    "The link promises a page and ends on the home page. Search engines take that for an error.",
    "Link to the page that replaced it, or remove the link.",
    title="Links that end on the home page",
    ticket=Ticket(one_per=OnePer.LINK, mends=("redirect_chain",)),
)
TO_HTTP = REPORT.issue(
    "link_to_http",
    MEDIUM,
    "The link leaves the https site for its unencrypted address.",
    "Link to the https URL.",
    title="Links to the insecure address",
    ticket=Ticket("Link to https from {pages}", "a link leads to {target}"),
)
TO_REDIRECT = REPORT.issue(
    "link_to_redirect",
    LOW,
    "Every visitor and crawler who follows the link makes an extra request.",
    "If the redirect is permanent, link to the URL in the final_url column.",
    title="Links that redirect",
    ticket=Ticket(one_per=OnePer.LINK, mends=("redirect_chain", "link_to_http")),
)
TO_VARIANT = REPORT.issue(
    "link_to_variant",
    LOW,
    "The link names a variant of a page, and so contradicts that page's canonical.",
    "Link to the canonical URL, which is in the final_url column.",
    title="Links to a variant of a page",
    ticket=Ticket(one_per=OnePer.LINK, mends=("linked_only_through_variant",)),
)
NOFOLLOW = REPORT.issue(
    "nofollow_link",
    LOW,
    "A nofollow link to an indexable page wastes its share of rank.",
    "Remove the nofollow from the link, or from the page's robots directives.",
    title="Nofollow links within the site",
    ticket=Ticket("Remove nofollow from the links on {pages}", "the link to {target} is nofollow"),
)
EMPTY_ANCHOR = REPORT.issue(
    "empty_anchor",
    LOW,
    "A link without words tells neither readers nor search engines where it goes.",
    "Give the link text, its image an alt, or its icon an aria-label.",
    title="Links without words",
    ticket=Ticket("Give words to the links on {pages}", "the link to {target} has no words"),
)
TO_BLOCKED = REPORT.issue(
    "link_to_blocked",
    LOW,
    "The link leads to a URL that search engines may not crawl.",
    "Allow the URL in robots.txt if it should be found; else this can be ignored.",
    title="Links to blocked URLs",
    ticket=Ticket(
        "Confirm that robots.txt should block {pages}",
        "robots.txt blocks the URL, and {target} links to it",
        "Should people find the blocked page by searching? If so, remove its Disallow line from "
        "robots.txt. If not, nothing needs to change.",
        one_per=OnePer.SITE,
        is_about_the_target=True,
        action=Action.CHANGE_SETTING,
        priority=Priority.HIGH,
    ),
)


@REPORT.rows
def link_issues(graph: Graph) -> pd.DataFrame:
    """Return a row for each faulty internal link on an indexable page, once for each issue."""
    links, end = graph.links, final_targets(graph)
    is_http = np.array([url.startswith("http:") for url in graph.url], bool)
    is_empty = graph.anchor_words == ""
    cases = {
        TO_UNWRITTEN: (unwritten_page(graph) != NONE)[links.target] & ~is_navigation(graph),
        TO_SOFT_404: look_up(is_soft_404(graph), end, False),
        TO_HOME: is_sent_home(graph)[links.target],
        TO_HTTP: is_http[links.target] & (graph.metadata.root or "").startswith("https:"),
        TO_REDIRECT: has_moved(graph)[links.target],
        TO_VARIANT: is_needless_variant(graph)[links.target]
        | (_may_be_needless(graph)[links.target] & ~is_navigation(graph)),
        NOFOLLOW: graph.nofollow
        & look_up(indexable(graph) & has_role(graph, *LANDING_PAGES), end, False),
        EMPTY_ANCHOR: is_empty[links.anchor] & (graph.reason != Reason.ACTION)[links.target],
        # A nofollow says that the block is meant.
        TO_BLOCKED: look_up(_is_blocked_content(graph), end, False) & ~graph.nofollow,
    }
    tables, internal = [], graph.internal[links.target]
    for issue, chosen in cases.items():
        sources, slots = distinct_links(graph, chosen & internal)
        matters = indexable(graph)[sources] & (sources != links.target[slots])
        if issue is TO_BLOCKED:  # The fault, if it is one, is in robots.txt and not in each link.
            matters[matters] = ~pd.Index(end[slots[matters]]).duplicated()
        table = link_table(graph, sources[matters], slots[matters])
        table.insert(0, "issue", issue.name)
        ends = end[slots[matters]]
        tables.append(
            table.assign(
                final_url=graph.urls_of(honoured(graph)[ends] if issue is TO_VARIANT else ends)
            )
        )
    return pd.concat(tables, ignore_index=True)


def _may_be_needless(graph: Graph) -> Mask:
    """Content under a second URL, with the very title of its canonical. It may be an option."""
    canonical = honoured(graph)
    is_twin = has_role(graph, Role.CONTENT) & (canonical != NONE)
    is_twin &= (graph.title == graph.title[canonical]) & (
        versions(graph) != versions(graph)[canonical]
    )
    return np.asarray(is_twin)


def _is_blocked_content(graph: Graph) -> Mask:
    """A site blocks its basket, its search and its queries on purpose."""
    found = blocked(graph) & graph.internal & ~has_role(graph, Role.UTILITY, Role.VIEW)
    found[found] = ["?" not in url and not has_a_utility_path(url) for url in graph.url[found]]
    return found
