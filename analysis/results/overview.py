"""The site boiled down to what a chart can show, whatever its size."""

import heapq
from dataclasses import dataclass

import networkx as nx
import numpy as np
import pandas as pd

from analysis.metrics.rank import ranking
from analysis.metrics.structure.segments import flow_matrix, in_scope, segments
from analysis.model.graph import Floats, Graph, Objects, numbers
from crawlgraph.core import urls
from crawlgraph.store.links import Ints

OTHERS = "other sections"
_MOST_SECTIONS = 24
_MOST_FOLDERS = 80
_MAP_SECTIONS = 7
_MAP_PAGES = 42
_LINES_A_POINT = 2
_ROOM = 0.17
_MOST_POINTS = 1_500


@dataclass(frozen=True)
class Overview:
    """The data of report.html's charts. A *section* is a segment, or the smallest together."""

    boxes: pd.DataFrame
    """Sections and their folders: `section`, `folder`, `pages`, `rank` and `troubled` pages."""
    flows: pd.DataFrame
    """`source`, `target` and `rank`, between the largest sections."""
    points: pd.DataFrame
    """The map: `name`, `section`, `pages`, `rank`, `x`, `y`, `is_page`, and `links_to`."""
    lines: list[tuple[int, int]]
    sample: Objects
    """The URLs of the top pages by rank, and an even sample of the others."""


def overview(graph: Graph, troubled: Ints) -> Overview:
    """Return the charts' data. `troubled` are the URLs with a medium or high issue."""
    rank = ranking(graph).rank
    pages = numbers(~np.isnan(rank) & in_scope(graph))
    pages = pages[np.lexsort((graph.tie_break[pages], -rank[pages]))]
    rest = pages[_MOST_POINTS // 3 :]
    sample = np.concatenate(
        [pages[: _MOST_POINTS // 3], rest[:: len(rest) * 3 // (2 * _MOST_POINTS) + 1]]
    )
    section = _sections(graph, pages, _MAP_SECTIONS)
    points, lines = _map(graph, pages, section)
    return Overview(_boxes(graph, pages, troubled), _flows(graph), points, lines, graph.url[sample])


def _largest(names: Objects, weights: np.ndarray, count: int, others: str) -> Objects:
    """The names, with `others` for all but the weightiest."""
    codes, distinct = pd.factorize(names)
    totals = np.bincount(codes, weights).astype(float).round(12)
    weighty = np.flatnonzero(totals > 0).tolist()
    room = count - (len(weighty) > count)
    kept = heapq.nsmallest(room, weighty, key=lambda it: (-totals[it], distinct[it]))
    return np.where(np.isin(codes, kept), names, others)


def _sections(graph: Graph, pages: Ints, count: int) -> Objects:
    return _largest(segments(graph).name_of(pages), ranking(graph).rank[pages], count, OTHERS)


def _inner_folder(url: str, section: str) -> str:
    path = urls.path(url)
    name, slash, _ = path[len(section) if path.startswith(section) else 1 :].partition("/")
    return name + slash or "its first page"


def _boxes(graph: Graph, pages: Ints, troubled: Ints) -> pd.DataFrame:
    rank, section = ranking(graph).rank[pages], _sections(graph, pages, _MOST_SECTIONS)
    inner = np.array(list(map(_inner_folder, graph.url[pages], section)), object)
    is_kept = _largest(section + "\n" + inner, rank, _MOST_FOLDERS, "") != ""
    table = pd.DataFrame(
        {
            "section": section,
            "folder": np.where(is_kept, inner, "other pages"),
            "pages": 1,
            "rank": rank,
            "troubled": np.isin(pages, troubled),
        }
    )
    return table.groupby(["section", "folder"], as_index=False).sum()


def _flows(graph: Graph) -> pd.DataFrame:
    rank, parts = ranking(graph), segments(graph)
    weights = np.bincount(parts.number[rank.ranked], rank.rank[rank.ranked], len(parts.names))
    section = _largest(parts.names, weights, _MAP_SECTIONS, OTHERS)
    flow = flow_matrix(graph).tocoo()
    table = pd.DataFrame(
        {"source": section[flow.row], "target": section[flow.col], "rank": flow.data}
    )
    table = table[table["source"] != table["target"]]
    return table.groupby(["source", "target"], as_index=False).sum().round(12)


def _map(graph: Graph, pages: Ints, section: Objects) -> tuple[pd.DataFrame, list[tuple[int, int]]]:
    """A point for each section's top pages, and one for all its other pages."""
    code = pd.factorize(section)[0]
    place = pd.Series(code).groupby(code).cumcount().to_numpy()
    is_shown = np.zeros(len(pages), bool)
    is_shown[np.argsort(place, kind="stable")[:_MAP_PAGES]] = True
    is_shown |= np.bincount(code, ~is_shown)[code] == 1
    group, _ = pd.factorize(np.where(is_shown, pages, -1 - code))
    first = np.unique(group, return_index=True)[1]
    flow = ranking(graph).flow_between(pages, group, len(first)).toarray().round(12)
    np.fill_diagonal(flow, 0)

    network = nx.empty_graph(len(first))
    for point, strength in enumerate(flow + flow.T):
        strongest = np.argsort(-strength, kind="stable")[:_LINES_A_POINT]
        network.add_edges_from((point, int(other)) for other in strongest if strength[other] > 0)
    lines = list(network.edges)
    # Ties that are not drawn keep a section together, and what has no links within the picture.
    heads = {name: point for point, name in reversed(list(enumerate(section[first])))}
    network.add_edges_from(
        (point, heads[name]) for point, name in enumerate(section[first]) if point != heads[name]
    )
    network.add_edges_from(((0, head) for head in heads.values() if head), weight=2)
    places = nx.kamada_kawai_layout(network) if len(first) > 2 else nx.circular_layout(network)
    x, y = _apart(np.array([places[point] for point in range(len(first))]).reshape(-1, 2)).T
    points = pd.DataFrame(
        {
            "name": [graph.short(url) for url in graph.url[pages[first]]],
            "section": section[first],
            "is_page": is_shown[first],
            "pages": np.bincount(group),
            "rank": np.bincount(group, ranking(graph).rank[pages]),
            "x": x,
            "y": y,
            "links_to": [np.flatnonzero(row).tolist() for row in flow],
        }
    )
    return points, lines


def _apart(places: Floats) -> Floats:
    """Two points with the same neighbours get the same place, so they are nudged apart."""
    places = places + _ROOM / 10 * np.sin(np.arange(places.size)).reshape(places.shape)
    for _ in range(30):
        between = places[:, None] - places[None]
        distance = np.maximum(np.linalg.norm(between, axis=2, keepdims=True), 1e-9)
        places += (between / distance * np.maximum(_ROOM - distance, 0) / 2).sum(axis=1)
    return places.round(3)
