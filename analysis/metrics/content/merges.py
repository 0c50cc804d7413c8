"""Which of two competing articles is the weaker, and whether it should become part of the other."""

from dataclasses import dataclass

import numpy as np

from analysis.metrics.content.articles import article_inlinks, articles_by_worth, copy_of
from analysis.metrics.content.headings import differ_in_a_number
from analysis.metrics.content.needed import is_an_offer, is_for_service
from analysis.metrics.content.rivals import rivals
from analysis.metrics.indexability import indexable
from analysis.metrics.roles.assign import has_role
from analysis.metrics.traffic import visits
from analysis.metrics.wanted import is_in_a_menu
from analysis.model.graph import NONE, Graph, cached, numbers
from analysis.model.roles import Role
from crawlgraph.store.links import Ints, Mask

_ALIKE_IN_TEXT = 0.4
_ALIKE_IN_MEANING = 0.65
_MOSTLY_ALIKE = 0.6
_MUCH_WEAKER = 0.5
_MOST_LINKS = 2


@dataclass(frozen=True)
class Contests:
    """`stronger` and `weaker` have a page for each row of `rivals`; the others, for each URL."""

    stronger: Ints
    weaker: Ints
    loses_to: Ints
    merges_into: Ints
    splits_searches: Mask
    """Whether a stronger page is shown for much the same queries."""


@cached
def needless_copy_of(graph: Graph) -> Ints:
    """Return the original of each indexable content page that is a copy, and else NONE.

    The notes of two releases are both needed, however alike they are.
    """
    original = np.where(indexable(graph) & has_role(graph, Role.CONTENT), copy_of(graph), NONE)
    copies = numbers((original != NONE) & (graph.title != graph.title[original]))
    original[[it for it in copies.tolist() if differ_in_a_number(graph, it, original[it])]] = NONE
    return original


@cached
def contests(graph: Graph) -> Contests:
    """Return who wins each pair of rivals, by visits and then by rank.

    A merge cannot be taken back. So the pages must split their searches and be alike too, or be
    very alike under one title. The weaker must have few links, and under half the other's visits.
    """
    pairs, place = rivals(graph), np.zeros(graph.count, np.int32)
    place[articles_by_worth(graph)] = np.arange(len(articles_by_worth(graph)))
    one, other = (pairs[it].to_numpy(np.int32) for it in ("one", "other"))
    stronger = np.where(place[one] < place[other], one, other)
    weaker = one + other - stronger
    is_alike = (pairs["text"] >= _ALIKE_IN_TEXT) | (pairs["meaning"] >= _ALIKE_IN_MEANING)
    is_a_namesake = (graph.title[one] == graph.title[other]) & (pairs["text"] >= _MOSTLY_ALIKE)
    is_outdone = visits(graph)[weaker] < _MUCH_WEAKER * visits(graph)[stronger]
    is_sure = (pairs["queries"].notna() & is_alike) | is_a_namesake
    is_sure &= is_outdone & (article_inlinks(graph)[weaker] <= _MOST_LINKS)
    is_sure &= ~(graph.is_root | is_in_a_menu(graph) | is_for_service(graph) | is_an_offer(graph))[
        weaker
    ]
    loses_to, merges_into = np.full((2, graph.count), NONE, np.int32)
    for row in np.argsort(place[stronger], kind="stable").tolist():
        winner, loser = stronger[row], weaker[row]
        if merges_into[winner] == NONE:
            loses_to[loser] = winner if loses_to[loser] == NONE else loses_to[loser]
            if is_sure.iloc[row] and merges_into[loser] == NONE:
                merges_into[loser] = winner
    splits_searches = np.zeros(graph.count, bool)
    splits_searches[weaker[pairs["queries"].notna()]] = True
    return Contests(stronger, weaker, loses_to, merges_into, splits_searches)
