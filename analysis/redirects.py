"""Where redirects end, and the ones that take too long about it."""

import numpy as np
import pandas as pd

from analysis.findings import HIGH, MEDIUM, Issue, Report, first_of, whole
from analysis.graph import NONE, Graph, Objects, chain_ends, look_up, numbers, once
from crawlgraph import limits
from crawlgraph.items import Reason
from crawlgraph.store.links import Ints

LOOP = Issue(
    "redirect_loop",
    HIGH,
    "The redirects come round to a URL that they have passed, so no page is ever shown.",
    "Point the first URL straight at the page that it should show.",
)
CHAIN = Issue(
    "redirect_chain",
    MEDIUM,
    "Each extra hop slows visitors, and search engines give up on long chains.",
    "Redirect the first URL straight to the last.",
)
NOWHERE = Issue(
    "redirect_without_target",
    HIGH,
    "The server answers 3xx with no usable Location, so visitors see an error.",
    "Send a valid Location header, or serve the page with status 200.",
)


@once
def _chains(graph: Graph) -> tuple[Ints, Ints]:
    return chain_ends(graph.redirect_to)


def final(graph: Graph) -> Ints:
    """The URL at the end of each URL's redirects: itself if it has none, NONE in a loop."""
    return _chains(graph)[0]


@once
def final_targets(graph: Graph) -> Ints:
    """By slot: where an internal link leads, looking through redirects; NONE for outside ones."""
    return np.where(graph.internal, final(graph), NONE)[graph.links.target]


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


def redirects(graph: Graph) -> pd.DataFrame:
    nowhere = (graph.reason == Reason.BAD_LOCATION) & (graph.status != 304)
    rows = numbers(graph.internal & ((graph.redirect_to != NONE) | nowhere))
    end, steps = (values[rows] for values in _chains(graph))
    loop = end == NONE
    chains = spell_chains(graph, graph.redirect_to, rows)
    hops = np.where(loop, [len(chain) - 1 for chain in chains], steps).astype(int)
    final_status = look_up(graph.status, end, 0)
    issue: Objects = first_of(
        [(loop, LOOP.name), (nowhere[rows], NOWHERE.name), (hops > 1, CHAIN.name)], len(rows)
    )
    return pd.DataFrame(
        {
            "url": graph.url[rows],
            "status": graph.status[rows],
            "final_url": graph.urls_of(np.where(nowhere[rows], NONE, end)),
            "final_status": whole(final_status, (final_status != 0) & ~nowhere[rows]),
            "hops": hops,
            "loop": loop,
            "chain": np.array([" -> ".join(chain) for chain in chains], object),
            "issue": issue,
        }
    )


REPORT = Report("redirects", redirects, (LOOP, NOWHERE, CHAIN))
