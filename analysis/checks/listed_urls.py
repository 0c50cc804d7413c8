"""URLs of the `urls` option that do not lead to a page, as those of an old site must."""

import numpy as np
import pandas as pd

from analysis.metrics.indexability import indexable, is_dead, why_not_indexable
from analysis.metrics.reach import roots
from analysis.metrics.redirects import redirect_end
from analysis.metrics.replaceable import has_moved, was_a_page
from analysis.metrics.successors.by_address import successors
from analysis.metrics.successors.candidates import can_succeed
from analysis.metrics.wanted import is_listed
from analysis.model.findings import findings_table
from analysis.model.graph import NONE, Graph, Objects, cached, numbers
from analysis.model.issues import HIGH, Report, Trait
from analysis.model.tickets import Action, OnePer, Priority, Ticket
from analysis.model.url_spelling import meaningful_parameters
from crawlgraph.core import statuses
from crawlgraph.store.links import Ints, Mask

REPORT = Report("listed_urls", 65, traits=Trait.ON_ANY_PAGE, option="urls")

_GONE = 410
_TO_THE_SUCCESSOR = (
    "Redirect each with one 301 to the page that has taken its place, which the ticket suggests "
    "where it can. If there is none, answer 410."
)


@cached
def _successors(graph: Graph) -> Ints:
    """For each listed URL that is not indexable, the page that its address suggests, or NONE."""
    found = np.full(graph.count, NONE, np.int32)
    for number in numbers(is_listed(graph) & ~indexable(graph)).tolist():
        if match := successors(graph).of(graph.url[number]):
            found[number] = match.successor
    return found


def _ticket(title: str) -> Ticket:
    return Ticket(
        title,
        "the URL {detail}",
        _TO_THE_SUCCESSOR,
        "A browser shows a fitting page for {pages}, or the server answers 410.",
        OnePer.SITE,
        Action.ADD_REDIRECT,
        Priority.HIGH,
        better=_successors,
    )


BROKEN = REPORT.issue(
    "listed_url_broken",
    HIGH,
    "A URL that you listed ends in an error, so its visitors and its place in search are lost.",
    "Redirect it to its successor, or answer 410 if it has none.",
    title="Listed URLs that are broken",
    ticket=_ticket("Redirect {pages}, which you listed"),
)
SENT_HOME = REPORT.issue(
    "listed_url_sent_home",
    HIGH,
    "A URL that you listed redirects to the home page. Search engines take that for an error.",
    "Redirect it to its successor or its listing, or answer 410.",
    title="Listed URLs that redirect to the home page",
    ticket=_ticket("Redirect {pages} to a fitting page, not the home page"),
)
MISDIRECTED = REPORT.issue(
    "listed_url_misdirected",
    HIGH,
    "A URL that you listed redirects, but not so that its successor gets its place in search.",
    "Redirect it with 301, straight to the indexable page that has taken its place.",
    title="Listed URLs that redirect wrongly",
    ticket=_ticket("Correct the redirect of {pages}"),
)


@REPORT.rows
def listed_urls(graph: Graph) -> pd.DataFrame:
    """Return a row for each listed URL that is dead, or redirects home or wrongly.

    One that answers 410 was removed on purpose, and its row has no issue.
    """
    end, errors = redirect_end(graph), np.full(graph.count, None, object)
    is_dead_end = is_listed(graph) & is_dead(graph)
    errors[is_dead_end] = [_error(graph, it) for it in end[is_dead_end].tolist()]
    is_retired = is_dead_end & (graph.status == _GONE)
    why_wrong = _why_wrong(graph)
    return findings_table(
        graph,
        [
            (BROKEN, is_dead_end & ~is_retired, errors),
            (
                SENT_HOME,
                _is_sent_home(graph),
                np.full(graph.count, "redirects to the home page", object),
            ),
            (MISDIRECTED, why_wrong.astype(bool), why_wrong),
            (None, is_retired, errors),
        ],
    )


def _error(graph: Graph, end: int) -> str:
    if end == NONE:
        return "redirects in a loop"
    return "ends in a soft 404" if graph.is_page[end] else f"ends in the error {graph.status[end]}"


def _is_sent_home(graph: Graph) -> Mask:
    """Unlike a link's, a listed URL's query may well have named a page."""
    end = redirect_end(graph)
    sent = is_listed(graph) & (graph.redirect_to != NONE) & np.isin(end, roots(graph))
    sent &= ~has_moved(graph)
    sent[sent] = [
        was_a_page(url.partition("?")[0], home) or bool(meaningful_parameters(url))
        for url, home in zip(graph.url[sent], graph.url[end[sent]], strict=True)
    ]
    return sent


def _why_wrong(graph: Graph) -> Objects:
    why, has_its_page = (
        np.full(graph.count, None, object),
        has_moved(graph) & ~np.isin(redirect_end(graph), roots(graph)),
    )
    for number in numbers(is_listed(graph) & has_its_page).tolist():
        end, meant = redirect_end(graph)[number], _successors(graph)[number]
        there = graph.short(graph.url[end])
        if not can_succeed(graph)[end]:
            why[number] = (
                f"redirects to {there}, which is not indexable ({why_not_indexable(graph)[end]})"
            )
        elif meant not in (NONE, end):
            why[number] = (
                f"redirects to {there}, though it seems to mean {graph.short(graph.url[meant])}"
            )
        elif graph.status[number] not in statuses.PERMANENT:
            why[number] = f"redirects to {there} only for the time being"
    return why
