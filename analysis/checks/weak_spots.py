"""Dead ends, bottlenecks, and pages that only navigation links to."""

import numpy as np
import pandas as pd

from analysis.metrics.coverage import is_certain, why_uncertain
from analysis.metrics.frames import is_only_framed
from analysis.metrics.reach import click_depth
from analysis.metrics.roles.assign import has_role
from analysis.metrics.roles.builds import share_among
from analysis.metrics.roles.memberships import is_in_no_category
from analysis.metrics.roles.templates import templates
from analysis.metrics.similarity.duplicates import distinct, merges_into
from analysis.metrics.structure.fragility import dominated_among
from analysis.metrics.structure.navigation import is_dead_end, is_navigation, is_navigation_only
from analysis.metrics.wanted import is_in_a_menu, is_in_the_main_menu
from analysis.model.findings import findings_table
from analysis.model.graph import NONE, Graph
from analysis.model.issues import LINKS, LOW, MEDIUM, TEXT, Report, Trait
from analysis.model.roles import CONTENT_ONLY, LANDING_PAGES, Role
from analysis.model.tickets import OnePer, Ticket
from crawlgraph.core.items import Reason
from crawlgraph.store.links import Mask

REPORT = Report("weak_spots", 180, needs=LINKS, traits=Trait.DEPENDS_ON_COVERAGE)

DEAD_END = REPORT.issue(
    "dead_end",
    MEDIUM,
    "The page links to no other page, so visitors and rank stop here.",
    "Add the site's navigation, or links to related pages.",
    title="Pages that link nowhere",
    ticket=Ticket("Add links that lead on from {pages}", mends=("text_without_links",)),
    roles=LANDING_PAGES,
)
BOTTLENECK = REPORT.issue(
    "bottleneck",
    LOW,
    "Many pages can be reached only through this one, and are cut off if it fails.",
    "Give the pages behind it a second way in.",
    title="Pages that many others depend on",
    ticket=Ticket(
        "Give a second way in to the pages behind {pages}",
        "{detail} pages have no other way in",
        one_per=OnePer.SITE,
    ),
)
NAVIGATION_ONLY = REPORT.issue(
    "navigation_only",
    LOW,
    "Only menus link here. That suits a contact page, but not one that should rank for a subject.",
    "Link to it from the text of related pages, with words that describe it.",
    title="Pages that only menus link to",
    ticket=Ticket("Link to {pages} from the text of related pages", one_per=OnePer.SITE),
    roles=CONTENT_ONLY,
)

NO_LINKS_IN_TEXT = REPORT.issue(
    "text_without_links",
    LOW,
    "Nearly all pages like this one link onward from their text. Here, readers have only the menu.",
    "Link to related pages from the text, and file the page in a category.",
    title="Pages without links in their text",
    roles=CONTENT_ONLY,
    ticket=Ticket("Link onward from the text of {pages}", one_per=OnePer.SITE),
)
UNLISTED = REPORT.issue(
    "missing_from_listings",
    MEDIUM,
    "Nearly all pages like this one are in a category. This one is only in the list of "
    "everything, so few visitors come upon it.",
    "File it in the category that holds the pages most like it.",
    title="Pages in no category",
    roles=CONTENT_ONLY,
    needs=TEXT,
    ticket=Ticket(
        "File {pages} in a category", check="A category page links to {pages}.", one_per=OnePer.SITE
    ),
)

_NEARLY_ALL = 0.9
_MANY_PAGES = 10
_MANY_SHARE = 0.05


@REPORT.rows
def weak_spots(graph: Graph) -> pd.DataFrame:
    """Return a row for each page that too few links lead to, or away from."""
    matters = distinct(graph) & ~is_only_framed(graph)
    behind = np.nan_to_num(dominated_among(graph, has_role(graph, *LANDING_PAGES))).astype(int)
    # A link on a page that was not read could overturn either of these.
    sure = matters & has_role(graph, *LANDING_PAGES) & is_certain(graph)
    by_a_copy = np.isin(np.arange(graph.count), merges_into(graph)[~is_navigation_only(graph)])
    many = behind >= max(_MANY_PAGES, _MANY_SHARE * len(graph.pages))
    # To be the way to its entries is what a listing in the menu is for.
    is_a_section = has_role(graph, Role.LISTING) & is_in_a_menu(graph)
    needs_a_listing = matters & ~is_in_a_menu(graph) & (not why_uncertain(graph))
    return findings_table(
        graph,
        [
            (DEAD_END, matters & is_dead_end(graph), None),
            (BOTTLENECK, sure & many & (click_depth(graph) > 0) & ~is_a_section, behind),
            (
                NAVIGATION_ONLY,
                sure & is_navigation_only(graph) & ~by_a_copy & ~is_in_the_main_menu(graph),
                None,
            ),
            (NO_LINKS_IN_TEXT, matters & _is_an_exception(graph, ~_links_onward(graph)), None),
            (UNLISTED, needs_a_listing & _is_an_exception(graph, is_in_no_category(graph)), None),
        ],
    )


def _links_onward(graph: Graph) -> Mask:
    links = graph.links
    slots = (
        ~is_navigation(graph)
        & ~graph.nofollow
        & ~has_role(graph, Role.UTILITY, Role.VIEW)[links.target]
    )
    slots &= graph.internal[links.target] & (graph.reason != Reason.SAMPLED)[links.target]
    has_one = np.bincount(links.block[slots], minlength=links.page_blocks.shape[1]) > 0
    return np.asarray(links.page_blocks @ has_one.astype(np.int32) > 0)


def _is_an_exception(graph: Graph, mask: Mask) -> Mask:
    """The pages of the mask, in templates of which nearly all pages are outside it."""
    template = np.where(
        distinct(graph) & ((graph.in_sitemap) | ~graph.in_sitemap.any()),
        templates(graph).number,
        NONE,
    )
    return mask & (share_among(template, ~mask) >= _NEARLY_ALL)
