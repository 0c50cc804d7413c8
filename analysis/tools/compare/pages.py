"""Pages that came or went, changed, or moved."""

from collections.abc import Iterator

import numpy as np
import pandas as pd

from analysis.metrics.coverage import why_not_a_page
from analysis.metrics.indexability import why_not_indexable
from analysis.metrics.rank import ranking
from analysis.metrics.reach import click_depth
from analysis.metrics.similarity.texts import jaccard, shingles_of
from analysis.model.columns import first_of
from analysis.model.graph import NONE, Graph, Objects, numbers
from analysis.model.issues import HEAD, LINKS, MARKUP, MEDIUM, TEXT
from analysis.tools.compare.causes import has_more_rank, is_nearer
from analysis.tools.compare.crawl_pair import Side
from analysis.tools.compare.edits import is_emptied, structured_data
from analysis.tools.compare.moves import OldUrl
from analysis.tools.compare.uncertainty import obey_alike, unseen, why_texts_differ
from crawlgraph.core.items import State
from crawlgraph.store.links import Mask

_LITTLE_RANK = 0.01


def page_changes(old: Side, new: Side) -> Iterator[pd.DataFrame]:
    """Yield the rows of changes.csv that are about pages, one kind of change at a time."""
    graphs = old.view.graph, new.view.graph
    yield _only_here(old, "removed")
    yield _only_here(new, "added")
    yield _moved(old)
    yield from _answers(old)
    if HEAD.are_met(*graphs):
        yield from _heads(old)
    if MARKUP.are_met(*graphs):
        yield _structured_data(old)
    if TEXT.are_met(*graphs):
        yield _content(old)
    if not LINKS.are_met(*graphs):
        return
    for side in (old, new):
        yield _nearer(side)
    for side in (old, new):
        yield _more_rank(side, old.rank_in_doubt + new.rank_in_doubt < _LITTLE_RANK)


def _statuses(graph: Graph) -> Objects:
    return np.where(graph.status != 0, graph.status.astype(object), why_not_a_page(graph))


def _only_here(side: Side, change: str) -> pd.DataFrame:
    view = side.view
    rows = numbers(view.graph.is_page & ~view.in_both)
    there = view.there(_statuses(view.other), None)[rows]
    here, is_sure = _statuses(view.graph)[rows], ~side.uncertainties[rows].astype(bool)
    return side.rows(change, rows, is_sure, here=here, there=there, cause=side.why_only_here[rows])


def _moved(old: Side) -> pd.DataFrame:
    view, moves = old.view, old.moves
    is_sure = (moves.old_url != OldUrl.NOT_REQUESTED) | (old.why_partial is None)
    here, there = view.graph.url[moves.old], view.other.url[moves.new]
    severity = first_of([(moves.old_url != OldUrl.REDIRECTS, MEDIUM.value)], len(here))
    return old.rows(
        "moved", moves.old, is_sure, here=here, there=there, cause=moves.causes, severity=severity
    )


def _answers(old: Side) -> Iterator[pd.DataFrame]:
    view = old.view
    graph, other = view.graph, view.other
    status = view.there(other.status, 0)
    sure = ~unseen(graph) & ~view.there(unseen(other), True)
    rows = numbers(graph.internal & (graph.status != 0) & (status != 0) & (graph.status != status))
    yield old.rows(
        "status",
        rows,
        sure[rows],
        here=graph.status[rows],
        there=status[rows],
        cause=old.transitions[rows],
    )
    yield _pointers(old, "redirect", "redirect_to", graph.internal & sure, old.transitions)

    why = [
        np.where(it.astype(bool), it, "indexable") for it in map(why_not_indexable, (graph, other))
    ]
    here, there = why[0], view.there(why[1], None)
    is_blocking = (here == State.BLOCKED) | (there == State.BLOCKED)
    is_blocked = is_blocking & obey_alike(view)
    is_a_page = graph.is_page | view.there(other.is_page, False)
    rows = numbers(
        ((view.in_both & HEAD.are_met(graph, other)) | (is_blocked & is_a_page)) & (here != there)
    )
    # A canonical that was not read cannot be honoured.
    rests_on_unread = [(it.canonical != NONE) & unseen(it)[it.canonical] for it in (graph, other)]
    doubtful = (rests_on_unread[0] | view.there(rests_on_unread[1], False)) & (
        (here == "canonical") | (there == "canonical")
    )
    is_artefact = old.is_in_doubt & ~is_blocking
    doubtful |= is_artefact
    yield old.rows(
        "indexability",
        rows,
        ~doubtful[rows],
        here=here[rows],
        there=there[rows],
        cause=first_of(
            [(is_artefact, old.why_partial), (~is_artefact, old.transitions)], graph.count
        )[rows],
    )


def _pointers(old: Side, change: str, name: str, among: Mask, cause: Objects) -> pd.DataFrame:
    view = old.view
    here, there = getattr(view.graph, name), view.there(getattr(view.other, name), NONE)
    rows = numbers(among & (view.keys_of(here) != view.other_keys_of(there)))
    here, there = view.graph.urls_of(here[rows]), view.other.urls_of(there[rows])
    return old.rows(change, rows, here=here, there=there, cause=cause[rows])


def _heads(old: Side) -> Iterator[pd.DataFrame]:
    view = old.view
    turned = old.transitions.astype(bool)
    cause = np.where(turned, old.transitions, old.edits["canonical"])
    yield _pointers(old, "canonical", "canonical", view.in_both, cause)
    for name in ("title", "description", "h1"):
        here, there = view.graph.column(name), view.there(view.other.column(name), None)
        rows = numbers(view.in_both & (here != there))
        yield old.rows(name, rows, here=here[rows], there=there[rows], cause=old.edits[name][rows])


def _structured_data(old: Side) -> pd.DataFrame:
    (here, there), cause = structured_data(old.view), old.edits["structured_data"]
    rows = numbers(cause.astype(bool))
    severity = first_of([(~there[rows].astype(bool), MEDIUM.value)], len(rows))
    return old.rows(
        "structured_data",
        rows,
        here=here[rows],
        there=there[rows],
        cause=cause[rows],
        severity=severity,
    )


def _content(old: Side) -> pd.DataFrame:
    """`old` and `new` are the word counts."""
    view = old.view
    graph, other = view.graph, view.other
    differs = graph.column("content_hash") != view.there(other.column("content_hash"), None)
    rows, uncertainty = numbers(view.in_both & differs), why_texts_differ(view)
    similarity = [
        jaccard(shingles_of(graph.text(page)), shingles_of(other.text(view.twin[page])))
        for page in rows.tolist()
    ]
    here, there = graph.word_count[rows], other.word_count[view.twin[rows]]
    return old.rows(
        "content",
        rows,
        not uncertainty,
        here=here,
        there=there,
        similarity=similarity,
        severity=first_of([(is_emptied(view)[rows], MEDIUM.value)], len(rows)),
        cause=uncertainty or old.edits["text"][rows],
    )


def _nearer(side: Side) -> pd.DataFrame:
    view = side.view
    rows = numbers(view.in_both & is_nearer(view))
    depths = click_depth(view.graph)[rows], click_depth(view.other)[view.twin[rows]]
    here, there = ([None if np.isnan(it) else int(it) for it in each] for each in depths)
    sure, cause = side.is_graph_certain[rows], side.why_nearer[rows]
    return side.rows("click_depth", rows, sure, here=here, there=there, cause=cause)


def _more_rank(side: Side, is_whole: bool) -> pd.DataFrame:
    view = side.view
    rows = numbers(has_more_rank(view))
    here, there = ranking(view.graph).rank[rows], ranking(view.other).rank[view.twin[rows]]
    sure, cause = side.is_graph_certain[rows] & is_whole, side.why_more_rank[rows]
    return side.rows("rank", rows, sure, here=here, there=there, cause=cause)
