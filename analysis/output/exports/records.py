"""The nodes and edges that every format is made from."""

import re
from collections.abc import Iterator
from typing import Any

import numpy as np
import pandas as pd

from analysis.metrics.indexability import indexable
from analysis.metrics.rank import ranking, scaled
from analysis.metrics.reach import click_depth, inlinks, outlinks
from analysis.metrics.structure.navigation import is_navigation
from analysis.metrics.structure.segments import in_scope, segments
from analysis.model.columns import as_dicts, nullable_bool, nullable_int
from analysis.model.graph import NONE, Graph, numbers
from analysis.model.link_rows import every_link, link_table

_CONTROL = re.compile("[\0-\x1f\x7f\ufffe\uffff]")
_NODES_AT_ONCE = 50_000
_TOP_PAGES = 20


def visible(text: str) -> str:
    """Return the text with a Unicode picture for each control character."""
    pictures = {"\x7f": "\u2421", "\ufffe": "\ufffd", "\uffff": "\ufffd"}
    return _CONTROL.sub(lambda it: pictures.get(it[0]) or chr(0x2400 + ord(it[0])), text)


def _pointers(graph: Graph) -> Iterator[tuple[str, np.ndarray, np.ndarray]]:
    for kind, target in (("redirects-to", graph.redirect_to), ("canonical", graph.canonical)):
        sources = numbers(in_scope(graph) & (target != NONE) & (target != np.arange(graph.count)))
        yield kind, sources, target[sources]


def nodes(graph: Graph) -> Iterator[pd.DataFrame]:
    """Yield tables of the URLs in scope, and of whatever their edges lead to."""
    links, wanted = graph.links, in_scope(graph).copy()
    wanted[
        links.target[np.isin(links.block, links.page_blocks[numbers(in_scope(graph))].indices)]
    ] = True
    for _, _, targets in _pointers(graph):
        wanted[targets] = True
    rows, score = numbers(wanted), scaled(ranking(graph).rank)
    for part in np.split(rows, range(_NODES_AT_ONCE, len(rows), _NODES_AT_ONCE)):
        is_page, internal = graph.is_page[part], graph.internal[part]
        yield pd.DataFrame(
            {
                "id": graph.url[part],
                "url": graph.url[part],
                "title": graph.title[part],
                "external": ~internal,
                "state": graph.state[part],
                "status": nullable_int(graph.status[part], graph.status[part] != 0),
                "indexable": nullable_bool(indexable(graph)[part], is_page),
                "segment": segments(graph).name_of(part),
                "click_depth": nullable_int(np.where(internal, click_depth(graph)[part], np.nan)),
                "pagerank": ranking(graph).rank[part],
                "pagerank_score": score[part],
                "inlinks": nullable_int(inlinks(graph)[part], internal),
                "outlinks": nullable_int(outlinks(graph)[part], is_page),
            }
        )


def top_pages(graph: Graph) -> list[dict[str, Any]]:
    """Return the ranked pages in scope that have most rank, the highest first."""
    rank = ranking(graph).rank
    pages = numbers(in_scope(graph) & ~np.isnan(rank))
    pages = pages[np.lexsort((graph.tie_break[pages], -rank[pages]))[:_TOP_PAGES]]
    columns = {
        "url": graph.url,
        "title": graph.title,
        "pagerank": rank,
        "pagerank_score": scaled(rank),
    }
    return list(as_dicts(pd.DataFrame({name: it[pages] for name, it in columns.items()})))


def links(graph: Graph) -> Iterator[pd.DataFrame]:
    """Yield tables with a row for each occurrence of a link on the pages in scope."""
    rel = graph.anchors["rel"].to_numpy(object)
    for sources, slots in every_link(graph, numbers(in_scope(graph) & graph.is_page)):
        yield link_table(graph, sources, slots).assign(
            rel=pd.Series(rel[graph.links.anchor[slots]], dtype=object),
            kind=pd.Series(
                np.array(["links-to", "nav-of"], object)[is_navigation(graph)[slots].astype(int)],
                dtype=object,
            ),
            internal=graph.internal[graph.links.target[slots]],
            nofollow=graph.nofollow[slots],
        )


def edges(graph: Graph) -> Iterator[pd.DataFrame]:
    """Yield tables of the links, and then of the redirects and canonicals."""
    for table in links(graph):
        yield table[["source", "target", "kind", "anchor", "rel", "position"]]
    for kind, sources, targets in _pointers(graph):
        ends = {"source": graph.url[sources], "target": graph.url[targets]}
        yield pd.DataFrame(ends | {"kind": kind, "anchor": "", "rel": "", "position": None})


def distinct_edges(graph: Graph) -> Iterator[pd.DataFrame]:
    """Yield tables with one edge for each source, target and kind. `weight` counts its repeats."""
    for table in edges(graph):
        weight = table.groupby(["source", "target", "kind"])["kind"].transform("size")
        yield table.assign(weight=weight).drop_duplicates(["source", "target", "kind"])
