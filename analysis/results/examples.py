"""The first few leaves, orphans, redirect chains and one-way links, for a map of the site."""

from typing import Any

import numpy as np

from analysis.metrics.orphans import orphan_kinds
from analysis.metrics.rank import ranking
from analysis.metrics.redirects import redirect_chains, spell_chains
from analysis.metrics.structure.navigation import is_dead_end
from analysis.metrics.structure.reciprocity import reciprocity
from analysis.metrics.structure.segments import in_scope
from analysis.model.graph import NONE, Graph, numbers
from analysis.model.issues import LINKS
from crawlgraph.store.links import Ints, Mask

_FIRST = 10


def examples(graph: Graph) -> dict[str, dict[str, Any]]:
    """Return the `count` of each kind in scope, and the `first` few, each as a list of URLs."""

    def ranked(mask: Mask) -> Ints:
        rows = numbers(mask & in_scope(graph))
        return rows[np.lexsort((graph.tie_break[rows], -np.nan_to_num(ranking(graph).rank[rows])))]

    def pages(mask: Mask) -> dict[str, Any]:
        rows = ranked(mask)
        return {"count": len(rows), "first": graph.url[rows[:_FIRST], None].tolist()}

    end, steps = redirect_chains(graph)
    chains = ranked(graph.internal & (end != NONE) & (steps > 1))
    spelled = spell_chains(graph, graph.redirect_to, chains[:_FIRST])
    found = {"redirect_chains": {"count": len(chains), "first": list(map(list, spelled))}}
    if not LINKS.are_met(graph):
        return found
    pairs = np.column_stack(reciprocity(graph).top)
    one_way = len(pairs) if graph.options.only else reciprocity(graph).one_way
    # The links come by the rank of their target, and one of each target says most.
    pairs = pairs[np.diff(pairs[:, 1], prepend=NONE) != 0]
    return found | {
        "leaves": pages(is_dead_end(graph)),
        "orphans": pages(orphan_kinds(graph).orphan),
        "one_way_links": {"count": one_way, "first": graph.url[pairs[:_FIRST]].tolist()},
    }
