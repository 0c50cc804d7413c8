"""What robots.txt forbids to Googlebot, which is not always what it forbids to us."""

import numpy as np

from analysis.model.graph import Graph, Objects, cached
from crawlgraph.core import urls
from crawlgraph.core.items import State
from crawlgraph.extraction.robots import GOOGLEBOT, RobotsTxt
from crawlgraph.store.links import Mask


@cached
def blocked(graph: Graph) -> Mask:
    """Return the mask of the URLs that Googlebot may not crawl.

    A crawl that ignored robots.txt is of a site whose file is not meant, so nothing is blocked.
    """
    return blocked_among(graph, graph.url, graph.state == State.BLOCKED, GOOGLEBOT)


def blocked_among(graph: Graph, known: Objects, blocked_for_us: Mask, agent: str) -> Mask:
    """Return the mask of the `known` URLs that another user agent may not crawl."""
    mask, options = blocked_for_us.copy(), graph.crawl_options
    for origin, body in graph.reader.robots().items() if options.robots == "obey" else ():
        rules = RobotsTxt(body, agent)
        if rules.names_the_agent or RobotsTxt(body, options.user_agent).names_the_agent:
            own = np.fromiter((urls.origin(it) == origin for it in known), bool, len(known))
            mask[own] = ~np.fromiter(map(rules.allows, known[own]), bool, own.sum())
    return mask
