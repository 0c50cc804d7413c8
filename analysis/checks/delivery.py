"""Pages that arrive too large, too slowly, or by a way that search engines do not follow."""

import numpy as np
import pandas as pd

from analysis.metrics.indexability import indexable
from analysis.metrics.redirects import chain_start, redirect_chains, redirect_end
from analysis.metrics.replaceable import is_sent_home
from analysis.metrics.roles.templates import templates
from analysis.model.findings import findings_table
from analysis.model.graph import NONE, Graph, Objects, numbers
from analysis.model.issues import HIGH, LOW, MEDIUM, Needs, Report
from analysis.model.roles import LANDING_PAGES
from analysis.model.tickets import Action, OnePer, Priority, Ticket
from crawlgraph.core import statuses, urls
from crawlgraph.core.items import FoundBy
from crawlgraph.core.text import counted
from crawlgraph.store.fields import TWINS

REPORT = Report("delivery", 65)

MOST_HOPS = 10
SLOW_SECONDS = 0.8
VERY_SLOW_SECONDS = 1.8
_TIMES_THE_OTHERS = 3
_FEWEST_PAGES = 5

TOO_MANY_HOPS = REPORT.issue(
    "redirect_chain_too_long",
    HIGH,
    f"Google follows {MOST_HOPS} redirects at most, so it never reaches the page.",
    "Redirect the first URL straight to the last.",
    title="Redirect chains too long for Google",
    detail="Redirects",
    ticket=Ticket(
        "Shorten the chain of redirects from {pages}",
        "it takes {detail} redirects to reach {better}",
        check="The first redirect from {pages} leads to a page.",
        one_per=OnePer.SITE,
        action=Action.SHORTEN_REDIRECT,
        priority=Priority.HIGH,
        better=redirect_end,
        mends=("redirect_chain",),
    ),
)
CUT_OFF = REPORT.issue(
    "page_too_large",
    MEDIUM,
    "Googlebot reads only the first 2 MB of a page's HTML, before compression.",
    "Move inline scripts, styles and images into files of their own, or split the page.",
    title="Pages over 2 MB",
    needs=Needs("the details of each head", ("words_past_limit",)),
    ticket=Ticket(
        "Bring the HTML of {pages} under 2 MB",
        "{detail}",
        check="The text and links of {pages} are within the first 2 MB of the source.",
        one_per=OnePer.SITE,
    ),
)
SENT_HOME = REPORT.issue(
    "old_url_redirects_home",
    MEDIUM,
    "The URL of a page now redirects to the home page. Search engines take that for an error, and "
    "visitors do not find what they came for.",
    "Redirect it to the page that replaced it. If there is none, answer 410.",
    title="Old URLs that redirect to the home page",
    ticket=Ticket(
        "Stop redirecting {pages} to the home page",
        edit="Redirect it to the page that replaced it. If there is none, answer 410. Take it out "
        "of any sitemap.",
        one_per=OnePer.SITE,
        action=Action.CHANGE_SETTING,
        mends=("sitemap_redirect",),
    ),
)
TWIN = REPORT.issue(
    "host_variant_not_redirected",
    MEDIUM,
    "People and other sites also write the address with http, and with or without www. Where that "
    "does not lead to the site, they get an error or a second copy of it.",
    "Redirect every URL there, with a 301, to the same path on the site's own address.",
    title="Other addresses that do not lead to the site",
    needs=Needs("the answers of the site's other addresses", (TWINS,)),
    ticket=Ticket(
        "Redirect {pages} to the site's own address",
        "the request {detail}",
        check="A browser that opens {pages} ends on the home page, at its usual address.",
        one_per=OnePer.SITE,
        action=Action.CHANGE_SETTING,
    ),
)
SLOW = REPORT.issue(
    "slow_template",
    MEDIUM,
    "Visitors wait for the server before anything is shown, and search engines crawl a slow site "
    "less.",
    "Time such a page when the server is not being crawled. If it is still slow, cache it, or find "
    "the query that takes the time.",
    title="Slow pages",
    detail="Wait",
    roles=LANDING_PAGES,
    ticket=Ticket(
        "Speed up the server's answer for {pages}",
        "pages of this kind took {detail} to begin their answer",
        check=f"The server begins to answer for {{pages}} within {SLOW_SECONDS} s.",
        one_per=OnePer.EACH_TEMPLATE,
    ),
)
SLOW_REFRESH = REPORT.issue(
    "slow_refresh",
    LOW,
    "The page sends visitors on after a wait. Google takes that for a temporary move, and may keep "
    "the old URL in its results.",
    "If the page has moved, answer with a 301 instead. If not, remove the refresh.",
    title="Pages that redirect after a wait",
    needs=Needs("the details of each head", ("slow_refresh",)),
    roles=LANDING_PAGES,
    ticket=Ticket("Replace the timed refresh on {pages}", "a refresh leads after {detail}"),
)


@REPORT.rows
def delivery(graph: Graph) -> pd.DataFrame:
    """Return a row for each of these faults, and one for each other address of the home page."""
    matters, (end, hops) = indexable(graph), redirect_chains(graph)
    cut_off, slow, refresh = (
        _what_is_cut_off(graph),
        _slow_medians(graph),
        graph.column("slow_refresh"),
    )
    is_linked = graph.found_by & FoundBy.LINK.value != 0
    is_too_long = graph.internal & (hops > MOST_HOPS) & (end != NONE)
    is_too_long &= (chain_start(graph) == np.arange(graph.count)) | is_linked | graph.in_sitemap
    table = findings_table(
        graph,
        [
            (TOO_MANY_HOPS, is_too_long, hops),
            (CUT_OFF, matters & cut_off.astype(bool), cut_off),
            # A link to such a URL has an issue of its own.
            (SENT_HOME, is_sent_home(graph) & ~is_linked, None),
            (SLOW, slow.astype(bool), slow),
            (SLOW_REFRESH, matters & refresh.astype(bool), refresh),
        ],
    )
    table = pd.concat([table, _twins(graph)], ignore_index=True)
    return table.assign(certainty=np.where(table["issue"] == SLOW.name, "candidate", "confirmed"))


def _what_is_cut_off(graph: Graph) -> Objects:
    words, links = graph.column("words_past_limit"), graph.column("links_past_limit")
    size, details = graph.column("size"), np.full(graph.count, None, object)
    for page in numbers(words + links > 0):
        details[page] = (
            f"the HTML is {size[page] / 2**20:.1f} MB, and {counted(words[page], 'word')} and "
            f"links to {counted(links[page], 'URL')} come after the first 2 MB"
        )
    return details


def _slow_medians(graph: Graph) -> Objects:
    """The median time of each slow page's template, if that is slow.

    A crawl slows a small server, so a time that is not very slow counts only beside faster pages.
    """
    seconds, details = graph.column("response_time"), np.full(graph.count, None, object)
    pages = numbers(indexable(graph) & ~np.isnan(seconds))
    template = templates(graph).number[pages]
    times = pd.Series(seconds[pages]).groupby(template).agg(["median", "size"])
    for number, median in times.query("median > @SLOW_SECONDS and size >= @_FEWEST_PAGES")[
        "median"
    ].items():
        others = seconds[pages[template != number]]
        stands_out = len(others) and median >= _TIMES_THE_OTHERS * np.median(others)
        if stands_out or median > VERY_SLOW_SECONDS:
            details[pages[(template == number) & (seconds[pages] > SLOW_SECONDS)]] = (
                f"{median:.1f} s"
            )
    return details


def _twins(graph: Graph) -> pd.DataFrame:
    rows = []
    for url, (status, end) in (
        () if TWIN.unmet_need(graph) else sorted(graph.metadata.twins.items())
    ):
        if status is None:
            is_a_fault, detail = end.startswith("bad certificate"), f"gets no answer: {end}"
        elif urls.origin(end) == graph.origin:
            is_a_fault, detail = False, "leads to the site"
        elif 300 <= status < 400:
            is_a_fault, detail = True, f"is redirected to {end}"
        else:
            is_a_fault = status in (*statuses.OK, 404, 410)
            detail = f"is answered with {status} at {end}, and not redirected"
        rows.append((TWIN.name if is_a_fault else None, url, detail))
    return pd.DataFrame(rows, columns=["issue", "url", "detail"], dtype=object)
