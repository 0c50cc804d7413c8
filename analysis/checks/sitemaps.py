"""A sitemap should list the indexable pages, and nothing else."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.metrics.alternates import hreflang_family
from analysis.metrics.blocking import blocked
from analysis.metrics.canonicals import honoured
from analysis.metrics.coverage import broken
from analysis.metrics.frames import is_only_framed
from analysis.metrics.indexability import why_not_indexable
from analysis.metrics.named_canonicals import canonical_end, canonical_step
from analysis.metrics.replaceable import better_target
from analysis.metrics.roles.utility_names import ends_in_a_utility_name
from analysis.metrics.similarity.duplicates import distinct, merges_into
from analysis.metrics.soft_404s import is_soft_404
from analysis.model.findings import findings_table
from analysis.model.graph import NONE, Graph
from analysis.model.issues import HIGH, LOW, MEDIUM, SITEMAP_ENTRIES, Needs, Report, Trait
from analysis.model.roles import CONTENT_ONLY
from analysis.model.tickets import Action, OnePer, Priority, Ticket
from crawlgraph.store.fields import SITEMAP_FAULTS
from crawlgraph.store.links import Ints, Mask

REPORT = Report("sitemaps", 100, needs=SITEMAP_ENTRIES, traits=Trait.DEPENDS_ON_COVERAGE)


def _to_list_instead(graph: Graph) -> Ints:
    return np.where(honoured(graph) != NONE, honoured(graph), better_target(graph))


def _listed_by_the_ticket(graph: Graph) -> Mask:
    return np.isin(np.arange(graph.count), _to_list_instead(graph)[graph.in_sitemap])


_LIST_ANOTHER = Ticket(
    check="The sitemap no longer lists {pages}.",
    better=_to_list_instead,
    priority=Priority.LOW,
    action=Action.CORRECT_SITEMAP,
    one_per=OnePer.SITE,
    mends=("not_in_sitemap",),
    covers=_listed_by_the_ticket,
)

UNREADABLE = REPORT.issue(
    "sitemap_unreadable",
    HIGH,
    "Search engines cannot use this sitemap, or a part of it.",
    "Mend the file, or stop naming it in robots.txt and in sitemap indexes.",
    title="Sitemaps that cannot be read",
    ticket=Ticket(
        "Mend the sitemap {pages}",
        "the problem is: {detail}",
        priority=Priority.MEDIUM,
        action=Action.CORRECT_SITEMAP,
        one_per=OnePer.SITE,
    ),
)
REJECTED = REPORT.issue(
    "sitemap_invalid",
    MEDIUM,
    "The sitemap breaks the protocol, so search engines reject all or a part of it.",
    "Have the program that writes it follow sitemaps.org: whole and escaped URLs, the namespace, "
    "at most 50,000 URLs a file, and no index within an index.",
    title="Sitemaps that search engines reject",
    needs=Needs("the faults of sitemaps", (SITEMAP_FAULTS,)),
    ticket=Ticket(
        "Correct the format of the sitemap {pages}",
        "{detail}",
        check="Search Console's Sitemaps report shows no error for {pages}.",
        action=Action.CORRECT_SITEMAP,
        one_per=OnePer.SITE,
    ),
)
ERROR = REPORT.issue(
    "sitemap_error",
    HIGH,
    "The sitemap lists a URL that answers with an error or is a soft 404.",
    "Restore the page, or take it out of the sitemap.",
    title="Errors in the sitemap",
    ticket=Ticket(
        "Restore {pages}, or correct the sitemap",
        "the answer is {detail}",
        "Is the page meant to be gone? If so, take it out of the sitemap. If not, restore it.",
        check="Each of these URLs shows its page, or is no longer in the sitemap.",
        mends=("hreflang_to_non_200",),
        action=Action.CORRECT_SITEMAP,
        one_per=OnePer.SITE,
    ),
)
BLOCKED = REPORT.issue(
    "sitemap_blocked",
    MEDIUM,
    "The sitemap asks for a URL to be crawled, and robots.txt forbids it.",
    "Allow the URL, or take it out of the sitemap.",
    title="Blocked URLs in the sitemap",
    ticket=Ticket(
        "Decide whether robots.txt should block {pages}",
        edit="Should people find this by searching? If so, remove the Disallow line that blocks "
        "it from robots.txt. If not, take it out of the sitemap.",
        priority=Priority.HIGH,
        action=Action.CHANGE_SETTING,
        one_per=OnePer.SITE,
        mends=("link_to_blocked", "traffic_to_hidden"),
    ),
)
BLOCKED_UTILITY = REPORT.issue(
    "sitemap_blocked_utility",
    LOW,
    "The sitemap lists a search, a basket or a login, which robots.txt rightly blocks.",
    "Take it out of the sitemap, and leave robots.txt as it is.",
    title="Blocked logins and forms in the sitemap",
    ticket=Ticket(
        "Take {pages} out of the sitemap",
        check="The sitemap no longer lists {pages}.",
        action=Action.CORRECT_SITEMAP,
        one_per=OnePer.SITE,
    ),
)
NOINDEX = REPORT.issue(
    "sitemap_noindex",
    MEDIUM,
    "The sitemap asks for a page to be indexed, and the page forbids it.",
    "Remove the noindex, or take the page out of the sitemap.",
    title="Hidden pages in the sitemap",
    ticket=Ticket(
        "Take {pages} out of the sitemap",
        edit="The noindex suits this kind of page, so take the URL out of the sitemap.",
        check="The sitemap no longer lists {pages}.",
        priority=Priority.LOW,
        action=Action.CORRECT_SITEMAP,
        one_per=OnePer.SITE,
    ),
)
REDIRECT = REPORT.issue(
    "sitemap_redirect",
    MEDIUM,
    "The sitemap lists a URL that redirects.",
    "List the URL at which the redirect ends.",
    title="Redirects in the sitemap",
    ticket=replace(
        _LIST_ANOTHER,
        title="Replace {pages} in the sitemap",
        fact="the URL redirects to {detail}",
    ),
)
CANONICALISED = REPORT.issue(
    "sitemap_canonicalised",
    MEDIUM,
    "The sitemap lists a variant, and so contradicts its canonical.",
    "List the canonical URL instead.",
    title="Variants in the sitemap",
    ticket=replace(
        _LIST_ANOTHER,
        title="List the canonical of {pages} in the sitemap",
        fact="the canonical is {detail}",
    ),
)
OUTSIDE = REPORT.issue(
    "sitemap_outside",
    MEDIUM,
    "The sitemap lists URLs of another host, which search engines ignore.",
    "List URLs on the site's own host. On a staging copy, this is to be expected.",
    title="Other hosts in the sitemap",
    ticket=Ticket(
        "List only this site's URLs in {pages}",
        "{detail} entries are on another host",
        action=Action.CORRECT_SITEMAP,
        one_per=OnePer.SITE,
    ),
)
LACKING = REPORT.issue(
    "not_in_sitemap",
    LOW,
    "The page is indexable but the sitemap lacks it, so its changes are noticed later.",
    "Add it to the sitemap, or set noindex if it should not be found.",
    title="Pages missing from the sitemap",
    ticket=Ticket(
        "Add {pages} to the sitemap",
        check="The sitemap lists {pages}, unless noindex.",
        action=Action.CORRECT_SITEMAP,
        one_per=OnePer.SITE,
    ),
    roles=CONTENT_ONLY,
)


@REPORT.rows
def sitemaps(graph: Graph) -> pd.DataFrame:
    """Return a row for each faulty sitemap, faulty entry, and page that the sitemaps lack."""
    listed, why = graph.in_sitemap, why_not_indexable(graph)
    files = graph.reader.sitemaps()
    unread, has_problem = files["unread"].astype(bool), files["problem"].notna()
    all_are_read = files["problem"].dropna().isin(["lists itself", "empty"]).all()
    of_files = [
        pd.DataFrame({"issue": issue, "url": files["url"], "detail": files[detail]}, dtype=object)[
            rows
        ]
        for issue, rows, detail in (
            (UNREADABLE.name, has_problem & ~unread, "problem"),
            (None, unread, "problem"),
            (OUTSIDE.name, files["outside"] > 0, "outside"),
        )
    ]
    faults = graph.reader.sitemap_faults().rename(columns={"fault": "detail"})
    of_files.append(faults.assign(issue=REJECTED.name))
    is_a_utility = listed & blocked(graph)
    is_a_utility[is_a_utility] = list(map(ends_in_a_utility_name, graph.url[is_a_utility]))
    of_pages = findings_table(
        graph,
        [
            (
                ERROR,
                listed & (broken(graph) | is_soft_404(graph)),
                np.where(graph.is_page, "soft 404", graph.status.astype(str)),
            ),
            (BLOCKED, listed & blocked(graph) & ~is_a_utility, None),
            (BLOCKED_UTILITY, is_a_utility, None),
            (NOINDEX, listed & graph.noindex, None),
            (REDIRECT, listed & (graph.redirect_to != NONE), graph.urls_of(graph.redirect_to)),
            (CANONICALISED, listed & (why == "canonical"), graph.urls_of(canonical_end(graph))),
            (LACKING, _lacking(graph) & bool(all_are_read and listed.any()), None),
        ],
    )
    return pd.concat([*of_files, of_pages], ignore_index=True)


def _lacking(graph: Graph) -> Mask:
    """A page is covered by an entry for its translation, or for another copy of itself."""
    covered = np.isin(hreflang_family(graph), hreflang_family(graph)[graph.in_sitemap])
    covered[merges_into(graph)[graph.in_sitemap & (merges_into(graph) != NONE)]] = True
    is_whole = (canonical_step(graph) == NONE) & ~is_only_framed(graph)
    return distinct(graph) & ~covered & is_whole
