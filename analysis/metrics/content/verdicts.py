"""What to do with each content page. The first rule that holds for a page decides."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analysis.metrics.content.articles import article_inlinks
from analysis.metrics.content.audience import (
    FEW_IMPRESSIONS,
    is_within_reach,
    known_count,
)
from analysis.metrics.content.dates import dates
from analysis.metrics.content.merges import contests, needless_copy_of
from analysis.metrics.content.needed import is_an_offer, is_for_service
from analysis.metrics.coverage import is_certain
from analysis.metrics.indexability import indexable
from analysis.metrics.named_canonicals import canonical_step
from analysis.metrics.orphans import orphan_kinds
from analysis.metrics.roles.assign import has_role
from analysis.metrics.roles.own_text import THIN_WORDS, own_words
from analysis.metrics.searches import search_positions
from analysis.metrics.similarity.translations import untranslated_from
from analysis.metrics.traffic import all_visits, credited_traffic, visit_measure
from analysis.metrics.wanted import is_in_a_menu
from analysis.model.graph import NONE, Graph, Objects, cached, numbers
from analysis.model.roles import Role
from analysis.model.verdicts import Verdict
from crawlgraph.importers.traffic import VISIT_MEASURES
from crawlgraph.store.links import Ints, Mask

_NEW_DAYS = 180
_OLD_DAYS = 365
_ENOUGH_VISITS = 100
"""In a file with fewer, that a page has none is chance."""
_WORTH_REWRITING = 300
_MANY_IMPRESSIONS = 200
_POOR_CLICK_RATE = 0.01
_GOOD_POSITION = 5
_FAR_DOWN = 20
_EARNS_ITS_PLACE = 10


class Rule(NamedTuple):
    """A verdict, its reason, and the mask of the URLs for which it holds."""

    verdict: Verdict
    reason: str
    holds: Mask


@dataclass(frozen=True)
class Verdicts:
    """Each array has a value for each of `pages`."""

    pages: Ints
    verdict: Objects
    reason: Objects
    other: Ints
    """The page to merge it into, or with which it competes; else NONE."""


@cached
def verdicts(graph: Graph) -> Verdicts:
    """Return a verdict for each content page."""
    pages, rules = numbers(has_role(graph, Role.CONTENT)), list(_rules(graph))
    first = np.argmax([it.holds[pages] for it in rules], axis=0)
    verdict = np.array([it.verdict.value for it in rules], object)[first]
    others = needless_copy_of(graph), contests(graph).merges_into, contests(graph).loses_to
    other = np.select([it != NONE for it in others], others, NONE)[pages]
    return Verdicts(pages, verdict, np.array([it.reason for it in rules], object)[first], other)


def _rules(graph: Graph) -> Iterator[Rule]:
    yield from _for_copies_and_hidden_pages(graph)
    visits = known_count(graph, visit_measure(graph) or "")
    shown, position = known_count(graph, "impressions"), search_positions(graph)
    is_shown, is_popular = shown >= FEW_IMPRESSIONS, visits >= _EARNS_ITS_PLACE
    is_thin, when = own_words(graph) < THIN_WORDS, dates(graph)
    is_new = (when.age < _NEW_DAYS) & ~np.isnat(when.published)
    yield Rule(
        Verdict.MERGE,
        "It competes with a stronger page on its subject. Add to that what it lacks, and redirect.",
        contests(graph).merges_into != NONE,
    )
    yield Rule(
        Verdict.LINK,
        "It is just off the first page of results, and few pages link to it. See suggestions.csv.",
        is_within_reach(graph),
    )
    is_cut_off = (orphan_kinds(graph).orphan | orphan_kinds(graph).unreachable) & is_certain(graph)
    yield Rule(
        Verdict.LINK,
        "Searchers find it, though no path of links leads to it. Link to it from related pages.",
        is_cut_off & (is_shown | (visits > 0)),
    )
    yield Rule(
        Verdict.KEEP,
        "The site needs it: it is for contact, help or the law.",
        is_for_service(graph) & np.isnat(when.published),
    )
    yield Rule(Verdict.KEEP, "It is under six months old, too new to judge.", is_new & ~is_popular)
    yield Rule(
        Verdict.IMPROVE,
        "It is high in the results but seldom clicked. Rewrite its title and description.",
        (shown >= _MANY_IMPRESSIONS)
        & (position <= _GOOD_POSITION)
        & (known_count(graph, "clicks") < _POOR_CLICK_RATE * shown),
    )
    yield Rule(Verdict.KEEP, "It draws visitors.", is_popular)
    yield Rule(
        Verdict.IMPROVE,
        "A stronger page is shown for its searches. Give it an angle of its own, or merge them.",
        contests(graph).splits_searches,
    )
    yield Rule(
        Verdict.IMPROVE,
        "People search for its subject, but it is far down the results. Answer them more fully.",
        is_shown & (position > _FAR_DOWN),
    )
    yield Rule(Verdict.KEEP, "It draws a few visitors.", _has_any_visit(graph))
    yield Rule(
        Verdict.IMPROVE,
        "It is shown in results, and nobody clicks. Match its title and text to those searches.",
        is_shown & (visits == 0),
    )
    yield Rule(
        Verdict.KEEP,
        "The site shows that it wants it: many pages link to it from a menu, footer or sidebar.",
        graph.is_root | is_in_a_menu(graph),
    )
    yield from _for_unvisited_pages(graph, (visits == 0) & (all_visits(graph) >= _ENOUGH_VISITS))
    yield Rule(
        Verdict.LINK,
        "No path of links leads to it. Link to it from related pages, unless it is obsolete.",
        is_cut_off,
    )
    yield Rule(
        Verdict.IMPROVE,
        f"It has under {THIN_WORDS} words of its own. Write more, if it is meant to be found.",
        is_thin,
    )
    yield Rule(Verdict.UNKNOWN, "The traffic files hold too few visits to judge it.", visits == 0)
    lack = "The traffic files do not cover it: they may be cut off, or filtered."
    if not visit_measure(graph):
        lack = "Nothing says whether it has visitors. Give --traffic an export of Search Console."
    yield Rule(Verdict.UNKNOWN, lack, np.ones(graph.count, bool))


def _for_copies_and_hidden_pages(graph: Graph) -> Iterator[Rule]:
    yield Rule(
        Verdict.KEEP,
        "Its canonical names another page, which gets its traffic.",
        ~indexable(graph) & (canonical_step(graph) != NONE),
    )
    yield Rule(
        Verdict.UNKNOWN, "It is not indexable, so searches say nothing of it.", ~indexable(graph)
    )
    yield Rule(
        Verdict.IMPROVE,
        "Its text is that of another language's page. Translate it.",
        untranslated_from(graph) != NONE,
    )
    is_a_copy = needless_copy_of(graph) != NONE
    yield Rule(
        Verdict.IMPROVE,
        "It has the text of another product. Describe what differs, or name that as canonical.",
        is_a_copy & is_an_offer(graph),
    )
    yield Rule(
        Verdict.MERGE,
        "It is a copy. Redirect it to the original, or name that as canonical.",
        is_a_copy,
    )


def _for_unvisited_pages(graph: Graph, is_unvisited: Mask) -> Iterator[Rule]:
    """Pruning cannot be taken back, so all that speaks for a page comes before it."""
    if not is_unvisited.any():
        return
    when = dates(graph)
    cited = article_inlinks(graph) > 0
    for verdict, reason, holds in (
        (Verdict.KEEP, "but its name says that the site needs it.", is_for_service(graph)),
        (
            Verdict.KEEP,
            "but it is an offer, which customers reach by browsing.",
            is_an_offer(graph),
        ),
        (Verdict.KEEP, "but other articles send their readers to it.", cited),
        (Verdict.UNKNOWN, "but it has no date, and may be new.", np.isnan(when.age)),
        (
            Verdict.KEEP,
            "but it was written or changed within a year.",
            when.unchanged_for < _OLD_DAYS,
        ),
        (
            Verdict.IMPROVE,
            "but it has much to say. Aim its title and text at what people search for.",
            own_words(graph) >= _WORTH_REWRITING,
        ),
        (Verdict.UNKNOWN, "but unread pages may link to it. Finish the crawl.", ~is_certain(graph)),
        (
            Verdict.PRUNE,
            "it is over a year old, and no article links to it. Unless other sites or your "
            "customers need it, remove it.",
            is_unvisited,
        ),
    ):
        yield Rule(verdict, f"The traffic files show no visit, {reason}", is_unvisited & holds)


def _has_any_visit(graph: Graph) -> Mask:
    counts = (it for name, it in credited_traffic(graph).items() if name in VISIT_MEASURES)
    return np.any([np.zeros(graph.count, bool), *(it > 0 for it in counts)], axis=0)
