"""The successor of a linked file, such as a PDF, of which a crawl reads only the headers."""

from collections import defaultdict
from collections.abc import Callable, Hashable
from urllib.parse import unquote

import numpy as np

from analysis.metrics.successors.match import Confidence, Match
from analysis.model.graph import NONE, Graph, numbers
from crawlgraph.core import statuses, urls
from crawlgraph.store.links import Mask

_Key = Callable[[Graph, int], Hashable]
_TELLING_SIZE = 10_000
"""Smaller files have the same size by chance."""


def is_a_file(graph: Graph) -> Mask:
    """Return the mask of the internal URLs that answer with something other than a page."""
    is_there = np.isin(graph.status, statuses.OK) & (graph.redirect_to == NONE)
    return graph.internal & is_there & ~graph.is_page


def _path(graph: Graph, file: int) -> str:
    path, mark, query = urls.path_and_query(graph.url[file]).partition("?")
    return path.removesuffix("/") + mark + query


def _name(graph: Graph, file: int) -> str:
    return unquote(_path(graph, file)).rpartition("/")[2].lower()


def _size(graph: Graph, file: int) -> Hashable:
    size = graph.column("size")[file]
    return (graph.column("content_type")[file], size) if size >= _TELLING_SIZE else None


def _name_and_size(graph: Graph, file: int) -> Hashable:
    size = graph.column("size")[file]
    return (_name(graph, file), size) if size > 0 and _name(graph, file) else None


_EVIDENCE: list[tuple[_Key, Confidence, str]] = [
    (_path, Confidence.SURE, "same path"),
    (_name_and_size, Confidence.SURE, "same file name and size"),
    (_size, Confidence.LIKELY, "same type and size"),
    (_name, Confidence.LIKELY, "same file name"),
]


def match_files(old: Graph, new: Graph) -> dict[int, Match]:
    """Return the successor, by the number of each old file that has one."""
    left = [set(numbers(is_a_file(graph)).tolist()) for graph in (old, new)]
    matches = {}
    for key, confidence, evidence in _EVIDENCE:
        before, now = _alone(old, left[0], key), _alone(new, left[1], key)
        for shared in before.keys() & now.keys():
            matches[before[shared]] = Match(now[shared], confidence, evidence)
            left[0].remove(before[shared])
            left[1].remove(now[shared])
    return matches


def _alone(graph: Graph, files: set[int], key: _Key) -> dict[Hashable, int]:
    """The files that share their key with no other."""
    by_key = defaultdict(list)
    for file in files:
        by_key[key(graph, file)].append(file)
    return {value: it[0] for value, it in by_key.items() if value and len(it) == 1}
