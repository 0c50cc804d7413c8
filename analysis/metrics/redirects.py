"""Where redirects end."""

import numpy as np

from analysis.model.graph import NONE, Graph, cached, chain_ends
from crawlgraph.core import limits
from crawlgraph.store.links import Ints


@cached
def redirect_chains(graph: Graph) -> tuple[Ints, Ints]:
    return chain_ends(graph.redirect_to)


def redirect_end(graph: Graph) -> Ints:
    """The URL at the end of each URL's redirects: itself if it has none, NONE in a loop."""
    return redirect_chains(graph)[0]


@cached
def final_targets(graph: Graph) -> Ints:
    """By slot: where an internal link leads, looking through redirects; NONE for outside ones."""
    return np.where(graph.internal, redirect_end(graph), NONE)[graph.links.target]


def spell_chains(graph: Graph, step: Ints, starts: Ints) -> list[list[str]]:
    """The URLs along each chain, until it ends, comes round or has shown enough."""
    chains = []
    for number in starts.tolist():
        chain = [number]
        while step[chain[-1]] != NONE and len(chain) <= limits.REDIRECT_HOPS + 1:
            chain.append(int(step[chain[-1]]))
            if chain[-1] in chain[:-1]:
                break
        chains.append(list(graph.url[chain]))
    return chains
