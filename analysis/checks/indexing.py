"""Wanted pages that are kept from search engines, and pages that are offered to them in vain."""

import pandas as pd

from analysis.metrics.blocking import blocked
from analysis.metrics.coverage import broken
from analysis.metrics.indexability import indexable
from analysis.metrics.named_canonicals import canonical_step
from analysis.metrics.roles.assign import Evidence, applies_to, has_role, roles
from analysis.metrics.roles.builds import builds, most_of_its_build, share_among
from analysis.metrics.roles.own_text import THIN_WORDS, own_words
from analysis.metrics.similarity.duplicates import merges_into
from analysis.metrics.wanted import is_in_a_menu
from analysis.model.columns import first_of
from analysis.model.findings import findings_table
from analysis.model.graph import NONE, Graph, Objects
from analysis.model.issues import HEAD, HIGH, LINKS, LOW, MEDIUM, Report, Trait
from analysis.model.roles import LANDING_PAGES, Role
from analysis.model.tickets import Action, OnePer, Priority, Ticket

REPORT = Report("indexing", 85, traits=Trait.ON_ANY_PAGE)

SERVER_ERROR = REPORT.issue(
    "server_error",
    HIGH,
    "The server fails on this URL, so visitors see an error and search engines drop the page.",
    "Find the error in the server's log, and restore the page.",
    title="Server errors",
    detail="Answer",
    ticket=Ticket(
        "Mend the server error on {pages}",
        "the server answers {detail}",
        "Find the error in the server's log, and restore the page. Leave its links and its "
        "sitemap entry as they are.",
        "A browser shows {pages}, with status 200.",
        OnePer.PAGE,
        Action.RESTORE_PAGE,
        Priority.HIGH,
        mends=(
            *("broken_link", "sitemap_error", "traffic_to_broken", "hreflang_to_non_200"),
            *("canonical_to_error", "possible_orphan", "listed_url_broken"),
        ),
    ),
)
BROKEN = REPORT.issue(
    "broken_url",
    HIGH,
    "The URL answers with an error. The file has no links, so what leads to it is unknown.",
    "Restore it, or redirect it to its successor. Import all_inlinks.csv too, to find its links.",
    title="Broken URLs, in an export without links",
    detail="Answer",
    for_lack_of=LINKS,
    ticket=Ticket(
        "Restore or redirect {pages}",
        "the server answers {detail}",
        check="A browser shows a page for {pages}, or a new crawl no longer finds the URL.",
        one_per=OnePer.SITE,
        action=Action.ADD_REDIRECT,
    ),
)
BLOCKED_FOR_GOOGLE = REPORT.issue(
    "blocked_for_googlebot",
    HIGH,
    "robots.txt forbids the page to Googlebot, though not to others, so Google cannot read it.",
    "Unless that is meant, remove the Disallow line under User-agent: Googlebot.",
    title="Pages closed to Google alone",
    ticket=Ticket(
        "Let Google read {pages}",
        edit="Is this meant to be hidden from Google? If so, nothing needs to change. If not, "
        "remove the Disallow line that blocks it in robots.txt, under User-agent: Googlebot.",
        check="No line of robots.txt under User-agent: Googlebot matches {pages}.",
        one_per=OnePer.SITE,
        action=Action.CHANGE_SETTING,
        priority=Priority.HIGH,
        mends=("sitemap_blocked", "link_to_blocked", "traffic_to_hidden", "canonical_to_blocked"),
    ),
)
NOINDEX = REPORT.issue(
    "unexpected_noindex",
    HIGH,
    "The page tells search engines to leave it out, though the site treats it as one to be found.",
    "Remove the noindex, unless it is meant; then take the page out of the sitemap.",
    title="Wanted pages that are hidden from search",
    detail="Why it seems wanted",
    needs=HEAD,
    roles=LANDING_PAGES,
    ticket=Ticket(
        "Remove the noindex from {pages}, unless it is meant",
        "there is a noindex, although {detail}",
        "Should people find this by searching? If so, remove the noindex from its robots meta "
        "element or X-Robots-Tag header. If not, keep it, and leave the page out of the sitemap.",
        "Neither the source nor the headers of {pages} say noindex, or the sitemap lacks the URL.",
        action=Action.REMOVE_NOINDEX,
        priority=Priority.HIGH,
        mends=(
            "sitemap_noindex",
            "traffic_to_hidden",
            "canonical_to_noindex",
            "hreflang_to_noindex",
        ),
    ),
)
UTILITY = REPORT.issue(
    "indexable_utility",
    LOW,
    "Logins, forms and attachment pages answer no search. In the index they take crawling from "
    "the real pages, and may be shown in place of them.",
    'Add <meta name="robots" content="noindex">.',
    title="Logins and forms open to search",
    detail="Why it is a tool",
    needs=HEAD,
    roles=frozenset({Role.UTILITY}),
    ticket=Ticket(
        "Add a noindex to {pages}",
        "the page {detail}",
        check="The source of {pages} says noindex.",
        one_per=OnePer.EACH_TEMPLATE,
        action=Action.ADD_NOINDEX,
    ),
)
VIEW = REPORT.issue(
    "indexable_view",
    MEDIUM,
    "The page adds little or nothing to another page, and may show in search results instead.",
    "Name that page as the canonical, or add a noindex.",
    title="Other views of a page open to search",
    detail="Why it is a view",
    needs=HEAD,
    roles=frozenset({Role.VIEW, Role.CONTINUATION}),
    traits=Trait.RESOLVED_BY_CANONICAL,
    ticket=Ticket(
        "Keep {pages} out of search results",
        "the page {detail}",
        "Add a noindex. Only where it shows the same as the page that it belongs to, change its "
        "canonical to that page instead. Skip any page that people search for.",
        "The source of {pages} says noindex, or names that other page as canonical.",
        OnePer.EACH_TEMPLATE,
        Action.ADD_NOINDEX,
    ),
)

_NEARLY_ALL = 0.9


@REPORT.rows
def indexing(graph: Graph) -> pd.DataFrame:
    """Return a row for each page that is hidden though wanted, or indexable though of no use."""
    asks_to_be_indexed = graph.is_page & ~graph.noindex & (canonical_step(graph) == NONE)
    fails = graph.internal & broken(graph) & (graph.status >= 500)
    is_gone = graph.internal & broken(graph) & ~fails
    is_open, evidence = indexable(graph) & (canonical_step(graph) == NONE), roles(graph).evidence
    is_a_view = has_role(graph, Role.VIEW) | (evidence == Evidence.MINOR_PART.words)
    why_unexpected = _why_a_noindex_is_unexpected(graph)
    return findings_table(
        graph,
        [
            (SERVER_ERROR, fails, graph.status),
            (BROKEN, is_gone & BROKEN.is_sought_in(graph), graph.status),
            (BLOCKED_FOR_GOOGLE, asks_to_be_indexed & blocked(graph), None),
            (NOINDEX, why_unexpected.astype(bool), why_unexpected),
            (UTILITY, is_open & applies_to(graph, UTILITY), evidence),
            (VIEW, is_open & is_a_view & (merges_into(graph) == NONE), evidence),
        ],
    )


def _why_a_noindex_is_unexpected(graph: Graph) -> Objects:
    hidden = graph.noindex & applies_to(graph, NOINDEX) & ~graph.is_root
    is_unusual = hidden & ~most_of_its_build(graph, graph.noindex)
    is_an_article = is_unusual & has_role(graph, Role.CONTENT) & (own_words(graph) >= THIN_WORDS)
    is_a_landing_page = is_an_article | (is_unusual & has_role(graph, Role.LISTING))
    is_the_exception = share_among(builds(graph), ~graph.noindex) >= _NEARLY_ALL
    return first_of(
        [
            (hidden & graph.in_sitemap, "the sitemap lists the page"),
            (is_a_landing_page & is_in_a_menu(graph), "a menu links to the page"),
            (is_an_article & is_the_exception & ~graph.in_sitemap.any(), "pages like it have none"),
        ],
        graph.count,
    )
