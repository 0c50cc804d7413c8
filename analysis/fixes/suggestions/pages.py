"""The pages that may hold a suggested link or receive one."""

import numpy as np

from analysis.metrics.content.articles import article_inlinks, articles, originals
from analysis.metrics.content.audience import is_within_reach
from analysis.metrics.reach import click_depth
from analysis.metrics.roles.assign import has_role
from analysis.metrics.roles.own_text import THIN_WORDS, own_words
from analysis.metrics.structure.segments import in_scope
from analysis.metrics.traffic import visits
from analysis.model.graph import Graph, cached
from analysis.model.roles import Role
from crawlgraph.store.links import Mask

_ENOUGH_LINKS = 30


@cached
def may_link(graph: Graph) -> Mask:
    """Return the mask of the pages whose text is worth a new link."""
    return articles(graph) & in_scope(graph) & ~np.isnan(click_depth(graph))


@cached
def needs_links(graph: Graph) -> Mask:
    """Return the mask of the listings and valuable content pages that few articles link to."""
    is_valuable = (own_words(graph) >= THIN_WORDS) | (visits(graph) > 0) | is_within_reach(graph)
    is_valuable |= has_role(graph, Role.LISTING)
    linked = article_inlinks(graph)
    return originals(graph) & is_valuable & (click_depth(graph) != 0) & (linked < _ENOUGH_LINKS)
