"""Canonicals that a search engine would ignore, or that take the long way."""

from dataclasses import replace

import numpy as np
import pandas as pd

from analysis.metrics.blocking import blocked
from analysis.metrics.canonicals import differs_from_canonical, honoured
from analysis.metrics.coverage import broken, is_certain, unread, why_not_a_page
from analysis.metrics.locales import locale_folder
from analysis.metrics.named_canonicals import canonical_end, canonical_step, stated_canonical
from analysis.metrics.reach import click_depth, inlinks, page_links
from analysis.metrics.redirects import spell_chains
from analysis.metrics.roles.assign import has_role
from analysis.metrics.roles.own_text import THIN_WORDS, own_words
from analysis.metrics.roles.views import plain_page
from analysis.metrics.similarity.duplicates import merges_into
from analysis.metrics.soft_404s import is_soft_404
from analysis.model.findings import findings_table
from analysis.model.graph import NONE, Graph, look_up, numbers
from analysis.model.issues import HEAD, HIGH, LINKS, LOW, MARKUP, MEDIUM, TEXT, Report, Trait
from analysis.model.roles import LANDING_PAGES
from analysis.model.tickets import Action, Priority, Ticket
from crawlgraph.store.links import Ints, Mask

REPORT = Report(
    "canonicals", 90, needs=HEAD, traits=Trait.RESOLVED_BY_CANONICAL, element="canonical"
)


def _right_canonical(graph: Graph) -> Ints:
    """The page that each one repeats in its own locale, or else itself."""
    repeated = np.where(merges_into(graph) != NONE, merges_into(graph), plain_page(graph))
    is_a_repeat = (repeated != NONE) & (locale_folder(graph) == locale_folder(graph)[repeated])
    return np.where(is_a_repeat, repeated, np.arange(graph.count, dtype=np.int32))


def _last_canonical(graph: Graph) -> Ints:
    """Where each page's canonicals and their redirects end, which may be the page itself."""
    return np.where(canonical_end(graph) != NONE, canonical_end(graph), _right_canonical(graph))


_POINT_AT_THE_PAGE = "Name the indexable page with the same content, or the page itself."
_NAMES_A_PAGE = Ticket(
    check="The canonical in the source of {pages} names the page itself, or an indexable page "
    "with the same content.",
    action=Action.SET_CANONICAL,
    better=_right_canonical,
)
_HIDES_THE_PAGE = replace(
    _NAMES_A_PAGE,
    priority=Priority.HIGH,
    mends=(
        "sitemap_canonicalised",
        "canonical_chain",
        "canonical_to_redirect",
        "hreflang_to_non_canonical",
    ),
)
_TAKES_THE_LONG_WAY = replace(_NAMES_A_PAGE, priority=Priority.LOW, better=_last_canonical)

LOOP = REPORT.issue(
    "canonical_loop",
    HIGH,
    "The canonicals lead round in a circle, so all of them are ignored.",
    _POINT_AT_THE_PAGE,
    title="Canonicals that go round in a loop",
    detail="Chain",
    ticket=replace(
        _HIDES_THE_PAGE,
        title="Break the loop of canonicals on {pages}",
        fact="the canonicals lead {detail}",
    ),
)
TO_ERROR = REPORT.issue(
    "canonical_to_error",
    HIGH,
    "The canonical is an error or a soft 404, so it is ignored.",
    _POINT_AT_THE_PAGE,
    title="Canonicals that name an error",
    detail="Canonical",
    ticket=replace(
        _HIDES_THE_PAGE,
        title="Correct the broken canonical of {pages}",
        fact="the canonical is {detail}, which is an error",
    ),
)
TO_NOINDEX = REPORT.issue(
    "canonical_to_noindex",
    HIGH,
    "The canonical is noindex, so both pages may drop out of the index.",
    _POINT_AT_THE_PAGE,
    title="Canonicals that name a hidden page",
    detail="Canonical",
    ticket=replace(
        _HIDES_THE_PAGE,
        title="Stop naming a noindex page as the canonical of {pages}",
        fact="the canonical is {detail}",
    ),
)
TO_BLOCKED = REPORT.issue(
    "canonical_to_blocked",
    MEDIUM,
    "robots.txt blocks the canonical, so a search engine cannot confirm it.",
    _POINT_AT_THE_PAGE,
    title="Canonicals that name a blocked URL",
    detail="Canonical",
    ticket=replace(
        _HIDES_THE_PAGE,
        title="Stop naming a blocked URL as the canonical of {pages}",
        fact="the canonical is {detail}",
    ),
)
TO_NON_PAGE = REPORT.issue(
    "canonical_to_non_page",
    MEDIUM,
    "The canonical is a file, or redirects without reaching a page, so it is ignored.",
    _POINT_AT_THE_PAGE,
    title="Canonicals that name no page",
    detail="Canonical",
    ticket=replace(
        _HIDES_THE_PAGE,
        title="Name a page as the canonical of {pages}",
        fact="the canonical is {detail}",
    ),
)
TO_DIFFERENT = REPORT.issue(
    "canonical_to_different_content",
    MEDIUM,
    "The page asks search engines to show another page in its place, and is lost if they obey.",
    "Make the page its own canonical.",
    title="Canonicals that name a different page",
    detail="Canonical",
    needs=TEXT,
    traits=Trait.DEPENDS_ON_TEXT,
    ticket=replace(
        _HIDES_THE_PAGE,
        title="Correct the wrong canonical of {pages}",
        fact="the canonical is {detail}, which has other content",
        edit="Name {better} as the canonical.",
    ),
)
AGAINST_HREFLANG = REPORT.issue(
    "canonical_against_hreflang",
    MEDIUM,
    "The page is offered for its own language, but its canonical names another language's page. "
    "Search engines then show that one to everybody.",
    "Make each language's page its own canonical.",
    title="Canonicals that name another language",
    detail="Canonical",
    needs=MARKUP,
    ticket=replace(
        _HIDES_THE_PAGE,
        title="Stop naming another language as the canonical of {pages}",
        fact="the canonical is {detail}",
    ),
)
INVALID = REPORT.issue(
    "invalid_canonical",
    MEDIUM,
    "The canonical is malformed, or is no http(s) URL, so it is ignored.",
    "Write the page's full https URL in the link element or the Link header.",
    title="Canonicals that are no URL",
    ticket=replace(_NAMES_A_PAGE, title="Correct the malformed canonical of {pages}"),
)
SEVERAL = REPORT.issue(
    "conflicting_canonicals",
    MEDIUM,
    "The page names more than one canonical, so all may be ignored.",
    "Keep one, in the head or in the Link header.",
    title="Pages with several canonicals",
    detail="First canonical",
    ticket=Ticket("Keep one canonical on {pages}", "the first of several is {detail}"),
)
TO_REDIRECT = REPORT.issue(
    "canonical_to_redirect",
    MEDIUM,
    "The canonical redirects, so the two signals disagree.",
    "Name the URL at which the redirect ends.",
    title="Canonicals that redirect",
    detail="Canonical",
    ticket=replace(
        _TAKES_THE_LONG_WAY,
        title="Point the canonical of {pages} past a redirect",
        fact="the canonical is {detail}, which redirects",
        edit="Name {better} instead.",
    ),
)
CHAIN = REPORT.issue(
    "canonical_chain",
    MEDIUM,
    "The canonical names yet another canonical, which may not be followed.",
    "Name the last page of the chain directly.",
    title="Canonicals in a chain",
    detail="Chain",
    ticket=replace(
        _TAKES_THE_LONG_WAY,
        title="Point the canonical of {pages} at the end of its chain",
        fact="the canonicals lead {detail}",
        edit="Name {better} directly. If the site makes this canonical from an alias or a "
        "redirect, point that at {better} instead.",
    ),
)
OUTSIDE = REPORT.issue(
    "canonical_outside",
    LOW,
    "The canonical is on another site, which asks search engines to show that site instead.",
    "Leave it if the page is a copy; else name the page itself.",
    title="Canonicals that name another site",
    detail="Canonical",
    ticket=replace(
        _HIDES_THE_PAGE,
        title="Confirm that another site should be shown in place of {pages}",
        fact="the canonical is {detail}",
        edit="Is this a copy of the other site's page? If so, leave it, and keep it out of the "
        "sitemap. If not, make the page its own canonical.",
    ),
)
VIA_VARIANT = REPORT.issue(
    "linked_only_through_variant",
    LOW,
    "Every link goes to a variant, so the page gets their rank only if its canonical is honoured.",
    "Link to the canonical URL itself.",
    title="Pages linked only under another URL",
    needs=LINKS,
    ticket=Ticket("Link to {pages} by the canonical URL"),
    roles=LANDING_PAGES,
)


@REPORT.rows
def canonicals(graph: Graph) -> pd.DataFrame:
    """Return a row for each fault in a page's canonical, and for each unread canonical."""
    stated, step, end = stated_canonical(graph), canonical_step(graph), canonical_end(graph)
    matters = graph.is_page & ~graph.noindex & ~is_soft_404(graph)
    goes_on = matters & (look_up(step, step, NONE) != NONE)
    chain = np.full(graph.count, None, object)
    chain[goes_on] = [" -> ".join(urls) for urls in spell_chains(graph, step, numbers(goes_on))]
    named, last = graph.urls_of(stated), graph.urls_of(end)
    count = graph.column("canonical_count")

    def ends_at(mask: np.ndarray) -> np.ndarray:
        return matters & look_up(mask, end, False)

    to_error, to_noindex = ends_at(broken(graph) | is_soft_404(graph)), ends_at(graph.noindex)
    is_different = matters & differs_from_canonical(graph) & ~to_error & ~to_noindex
    # A page with nothing to say of its own loses nothing, and only its chain is at fault.
    is_different &= ~(goes_on & (own_words(graph) < THIN_WORDS))
    against_hreflang = matters & _names_an_alternate(graph)
    return findings_table(
        graph,
        [
            (LOOP, goes_on & (end == NONE), chain),
            (TO_ERROR, to_error, last),
            (TO_NOINDEX, to_noindex & ~to_error, last),
            (TO_BLOCKED, ends_at(blocked(graph) & graph.internal), last),
            (
                TO_NON_PAGE,
                ends_at(np.isin(why_not_a_page(graph), ["not_html", "redirect"]) & graph.internal),
                last,
            ),
            (TO_DIFFERENT, is_different & ~against_hreflang, last),
            (AGAINST_HREFLANG, against_hreflang, last),
            (INVALID, matters & (count > 0) & (graph.canonical == NONE), None),
            (SEVERAL, matters & (count > 1), named),
            (
                TO_REDIRECT,
                matters & (look_up(graph.redirect_to, stated, NONE) != NONE),
                named,
            ),
            (CHAIN, goes_on & (end != NONE), chain),
            (OUTSIDE, ends_at(~graph.internal), last),
            (VIA_VARIANT, _linked_only_through_variant(graph), None),
            (None, ends_at(unread(graph)), np.full(graph.count, "unchecked", object)),
        ],
    )


def _names_an_alternate(graph: Graph) -> Mask:
    """Pages that have an hreflang code of their own, and give another to their canonical."""
    page, target = (graph.hreflang[end].to_numpy(np.int32) for end in ("page", "target"))
    has_a_code, names_one = np.zeros((2, graph.count), bool)
    has_a_code[page[page == target]] = True
    names_one[page[canonical_step(graph)[page] == target]] = True
    return np.asarray(has_a_code & names_one & has_role(graph, *LANDING_PAGES))


def _linked_only_through_variant(graph: Graph) -> np.ndarray:
    canonical = honoured(graph)
    is_named = np.isin(np.arange(graph.count), canonical) & (click_depth(graph) != 0)
    source, target = page_links(graph)[:, numbers(is_named)].nonzero()
    target = numbers(is_named)[target]
    is_named[target[canonical[source] != target]] = False  # A variant's own link does not count.
    via_variant = np.isin(np.arange(graph.count), canonical[inlinks(graph) > 0])
    return np.asarray(is_named & via_variant & (inlinks(graph) > 0) & is_certain(graph))
