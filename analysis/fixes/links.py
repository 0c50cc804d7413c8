"""Links to replace, repair or remove: one fix for each target and position."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.checks import broken_links, redirects, soft_404s, traffic
from analysis.checks.links import TO_REDIRECT, TO_VARIANT
from analysis.fixes.fix import Accepted, Action, Fix
from analysis.fixes.successors import Successors
from analysis.metrics.coverage import broken
from analysis.metrics.indexability import is_dead
from analysis.metrics.rank import rank_carried, ranking
from analysis.metrics.redirects import redirect_end
from analysis.metrics.replaceable import better_target
from analysis.metrics.soft_404s import is_soft_404
from analysis.metrics.structure.segments import in_scope
from analysis.metrics.traffic import visits
from analysis.model.columns import first_of
from analysis.model.graph import NONE, Graph, Objects, cached, look_up, numbers
from analysis.model.issues import Issue
from analysis.model.link_rows import POSITION_NAMES
from crawlgraph.store.links import Ints, Mask


@cached
def _faults(graph: Graph) -> Objects:
    """For each URL, the issue of a link to it."""
    end, is_replaceable = redirect_end(graph), better_target(graph) != NONE
    is_broken = look_up(broken(graph), end, False)
    return first_of(
        [
            (graph.internal & (end == NONE), redirects.LOOP),
            (is_broken & look_up(graph.internal, end, False), broken_links.INTERNAL),
            (is_broken, broken_links.OUTSIDE),
            (look_up(is_soft_404(graph), end, False), soft_404s.SOFT_404),
            (is_replaceable & (graph.redirect_to != NONE), TO_REDIRECT),
            (is_replaceable, TO_VARIANT),
        ],
        graph.count,
    )


def _why(graph: Graph, target: int, issue: Issue) -> str:
    how = "answers" if graph.redirect_to[target] == NONE else "redirects to a"
    stated = issue.ticket and issue.ticket.because
    return stated or f"{how} {graph.status[redirect_end(graph)[target]]}"


def link_fixes(graph: Graph, accepted: Accepted) -> Iterator[Fix]:
    """Yield a fix for each faulty target and position, and for each dead URL that has visitors."""
    fault, successors = _faults(graph), Successors(graph)
    for issue in sorted(set(fault) - {None}, key=lambda it: it.name):
        targets = numbers(fault == issue)
        is_open = np.zeros(graph.count, bool)
        is_open[targets[~accepted(issue, targets)]] = True
        sources = in_scope(graph) & graph.is_page
        sources[sources] = ~accepted(issue, numbers(sources))
        yield from _fixes(graph, issue, is_open, sources, successors)
    yield from _redirects_to_add(graph, accepted, successors)


def _fixes(
    graph: Graph, issue: Issue, targets: Mask, sources: Mask, successors: Successors
) -> Iterator[Fix]:
    links = graph.links
    slots = targets[links.target]
    keys, number = np.unique(
        links.target[slots].astype(np.int64) * len(POSITION_NAMES) + links.position[slots],
        return_inverse=True,
    )
    target, position = np.divmod(keys, len(POSITION_NAMES))
    columns = np.zeros(len(slots), np.int32)
    columns[slots] = number
    held = links.matrix(slots, columns, len(keys)).tocsc()
    gain = rank_carried(graph, slots, columns, target, sources)
    anchors = _commonest_anchors(graph, slots, columns[slots])
    rank = np.nan_to_num(ranking(graph).rank)
    # Only a redirect wins back the clicks on a dead URL, and no click counts twice.
    clicks = visits(graph, landed=True) * ~is_dead(graph)
    for place in np.argsort(-gain, kind="stable").tolist():
        url, pages = int(target[place]), held.indices[held.indptr[place] : held.indptr[place + 1]]
        pages = np.sort(pages[sources[pages] & (pages != url)])
        if len(pages):
            action, better = _remedy(graph, url, anchors[place], successors)
            yield Fix(
                action,
                issue,
                [(graph.url[url], None if better == NONE else graph.url[better])],
                _why(graph, url, issue),
                gain[place] if graph.internal[url] else 0.0,
                pages[np.argsort(-rank[pages], kind="stable")],
                clicks[url],
                POSITION_NAMES[position[place]],
                anchors[place],
            )
            clicks[url] = 0


def _commonest_anchors(graph: Graph, slots: Mask, number: Ints) -> Objects:
    links = graph.links
    uses = pd.Series(links.repeats()[slots]).groupby([number, links.anchor[slots]]).sum()
    best = uses.sort_values(ascending=False, kind="stable").groupby(level=0).head(1).sort_index()
    return graph.anchor_words[best.index.get_level_values(1)]


def _remedy(graph: Graph, url: int, anchor: str, successors: Successors) -> tuple[Action, int]:
    if (better := better_target(graph)[url]) != NONE:
        return Action.REPLACE_LINK, better
    end = redirect_end(graph)[url]
    if end == NONE or (graph.internal[end] and graph.status[end] >= 500):
        return Action.RESTORE_PAGE, NONE
    better = successors.of(url, anchor) if graph.internal[end] else NONE
    return Action.REMOVE_LINK if better == NONE else Action.REPAIR_LINK, better


def _redirects_to_add(graph: Graph, accepted: Accepted, successors: Successors) -> Iterator[Fix]:
    """Mending the site's own links does nothing for those who arrive from a search."""
    clicks = visits(graph, landed=True)
    dead = numbers(is_dead(graph) & (clicks > 0) & in_scope(graph))
    for url in dead[~accepted(traffic.BROKEN, dead)].tolist():
        action, better = _remedy(graph, url, "", successors)
        yield Fix(
            action if action is Action.RESTORE_PAGE else Action.ADD_REDIRECT,
            traffic.BROKEN,
            [(graph.url[url], None if better == NONE else graph.url[better])],
            f"still draws visitors, and {_why(graph, url, _faults(graph)[url])}",
            0.0,
            np.array([url], np.int32),
            clicks[url],
        )
