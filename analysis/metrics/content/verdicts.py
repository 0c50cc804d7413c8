"""What to do with each content page. The first rule that holds for a page decides."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from analysis.metrics.content.articles import article_inlinks
from analysis.metrics.content.audience import (
    FEW_IMPRESSIONS,
    FIRST_PAGE,
    is_within_reach,
    known_count,
)
from analysis.metrics.content.dates import dates
from analysis.metrics.content.merges import contests, needless_copy_of
from analysis.metrics.content.needed import is_an_offer, is_for_service
from analysis.metrics.content.topics import topics
from analysis.metrics.coverage import is_certain
from analysis.metrics.indexability import indexable
from analysis.metrics.named_canonicals import canonical_step
from analysis.metrics.orphans import orphan_kinds
from analysis.metrics.roles.assign import has_role
from analysis.metrics.roles.own_text import THIN_WORDS, own_words
from analysis.metrics.searches import search_positions
from analysis.metrics.similarity.translations import untranslated_from
from analysis.metrics.traffic import all_visits, credited_traffic, visit_measure, visits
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
_WORTH_FOLDING = 100
_MANY_IMPRESSIONS = 100
_VERY_MANY_IMPRESSIONS = 1_000
_NEXT_TO_NEVER = 5
_CLICK_RATE_AT_THE_TOP = 0.2
"""Divided by its position, this is a modest click rate for any result on the first page."""
_FAR_FEWER = 0.2
_NO_CHANCE = 4
"""Where so many clicks are expected, getting none is no accident."""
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
    count = known_count(graph, visit_measure(graph) or "")
    shown, position = known_count(graph, "impressions"), search_positions(graph)
    is_popular, when = count >= _EARNS_ITS_PLACE, dates(graph)
    is_unlinked = (orphan_kinds(graph).orphan | orphan_kinds(graph).unreachable) & is_certain(graph)
    expected = shown * _CLICK_RATE_AT_THE_TOP / position
    yield Rule(
        Verdict.MERGE,
        "It competes with a stronger page on its subject. Add to that what it lacks, and redirect.",
        contests(graph).merges_into != NONE,
    )
    yield Rule(
        Verdict.LINK,
        "It is just off the first page of results, and few articles link to it. Add links from "
        "those on its topic.",
        is_within_reach(graph),
    )
    yield Rule(
        Verdict.LINK,
        "Searchers find it, though no path of links leads to it. Link to it from related pages.",
        is_unlinked & ((shown >= FEW_IMPRESSIONS) | (count > 0)),
    )
    yield Rule(
        Verdict.KEEP,
        "The site needs it: it is for contact, help or the law.",
        is_for_service(graph, strictly=True) & np.isnat(when.published),
    )
    yield Rule(
        Verdict.KEEP,
        "It is under six months old, too new to judge.",
        (when.age < _NEW_DAYS) & ~np.isnat(when.published) & ~is_popular,
    )
    yield Rule(
        Verdict.IMPROVE,
        "It gets far fewer clicks than its position brings. Rewrite its title and description.",
        (position <= FIRST_PAGE)
        & (expected >= _NO_CHANCE)
        & (known_count(graph, "clicks") < _FAR_FEWER * expected),
    )
    has_demand = shown >= np.where(is_popular, _VERY_MANY_IMPRESSIONS, _MANY_IMPRESSIONS)
    has_demand |= (count == 0) & (shown >= FEW_IMPRESSIONS) & (own_words(graph) >= _WORTH_REWRITING)
    yield Rule(
        Verdict.IMPROVE,
        "People search for its subject, but it is not on the first page of results. See what the "
        "pages above it offer.",
        has_demand & (position > FIRST_PAGE),
    )
    yield Rule(Verdict.KEEP, "It draws visitors.", is_popular)
    yield Rule(
        Verdict.IMPROVE,
        "A stronger page is shown for its searches. Give it an angle of its own, or merge them.",
        contests(graph).splits_searches,
    )
    yield Rule(Verdict.KEEP, "It draws a few visitors.", _has_any_visit(graph))
    yield Rule(
        Verdict.KEEP,
        "It is shown in results, though too seldom or too low to expect a click.",
        shown >= _NEXT_TO_NEVER,
    )
    yield Rule(
        Verdict.KEEP,
        "The site shows that it wants it: many pages link to it from a menu, footer or sidebar.",
        graph.is_root | is_in_a_menu(graph),
    )
    yield from _for_unvisited_pages(graph, (count == 0) & (all_visits(graph) >= _ENOUGH_VISITS))
    yield Rule(
        Verdict.LINK,
        "No path of links leads to it. Link to it from related pages, unless it is obsolete.",
        is_unlinked,
    )
    yield Rule(
        Verdict.IMPROVE,
        f"It has under {THIN_WORDS} words of its own. Write more, if it is meant to be found.",
        own_words(graph) < THIN_WORDS,
    )
    yield Rule(Verdict.UNKNOWN, "The traffic files hold too few visits to judge it.", count == 0)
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
        Verdict.UNKNOWN,
        "It is not indexable, so searches say nothing of it. See that this is meant.",
        ~indexable(graph),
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
        "It is a copy. Link to the original instead, and redirect to that or name it as canonical.",
        is_a_copy,
    )


def _for_unvisited_pages(graph: Graph, is_unvisited: Mask) -> Iterator[Rule]:
    """Pruning cannot be taken back, so all that speaks for a page comes before it."""
    if not is_unvisited.any():
        return
    when, sides, words = dates(graph), contests(graph), own_words(graph)
    is_an_heir = np.isin(np.arange(graph.count), [needless_copy_of(graph), sides.merges_into])
    topic = topics(graph).number
    of_topic = np.bincount(topic + 1, visits(graph))[topic + 1] * (topic != NONE)
    is_a_part = topics(graph).is_typical | (words >= _WORTH_FOLDING)
    for verdict, reason, holds in (
        (Verdict.KEEP, "but its name suggests that the site needs it.", is_for_service(graph)),
        (Verdict.KEEP, "but it is an offer, which customers browse to.", is_an_offer(graph)),
        (Verdict.KEEP, "but it is new, or newly changed.", when.unchanged_for < _OLD_DAYS),
        (
            Verdict.IMPROVE,
            "though it has much to say. See that it is indexed, and aim it at what people search.",
            words >= _WORTH_REWRITING,
        ),
        (Verdict.KEEP, "but other content pages link to it.", article_inlinks(graph) > 0),
        (
            Verdict.IMPROVE,
            "and another page is to be merged into it. Give it the best of both texts.",
            is_an_heir,
        ),
        (
            Verdict.UNKNOWN,
            "but it has no date, so it may be new. Decide by hand.",
            np.isnan(when.age),
        ),
        (
            Verdict.IMPROVE,
            "though its topic has visitors. Expand it, or fold it into a fuller page on that.",
            (is_a_part & (of_topic >= _EARNS_ITS_PLACE)) | (sides.loses_to != NONE),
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
