"""The site's articles in named topics, which are communities of pages with like words."""

from collections import Counter
from dataclasses import dataclass
from itertools import chain

import networkx as nx
import numpy as np
from scipy.sparse import csr_array

from analysis.metrics.content.headings import phrase_of
from analysis.metrics.content.meaning import meanings
from analysis.metrics.content.needed import is_for_service
from analysis.metrics.content.words import compared_words, counted, heaviest, rows_of
from analysis.metrics.locales import locale_folder
from analysis.model.graph import NONE, Floats, Graph, cached, numbers
from crawlgraph.store.links import Ints, Mask

_GROUPED_PAGES = 800
"""Of a locale with more, so many are grouped, and the rest join the nearest group."""
_NEIGHBOURS = 5
_ALIKE = 0.08
_RESOLUTION = 1.5
_MANY_PAGES = 100
"""With fewer, that resolution would split a single topic into single pages."""
_FEWEST_PAGES = 3
_WORDS_OF_A_NAME = 3
_WORDS_CONSIDERED = 40
_FAR_IN_MEANING = 0.2


@dataclass(frozen=True)
class Topics:
    """The arrays have a value for each URL."""

    names: list[str]
    number: Ints
    """Its place among the `names`, or NONE."""
    is_typical: Mask
    """Whether it is in the half of its topic that is most like the whole."""


@cached
def topics(graph: Graph) -> Topics:
    """Return the topics of each locale. A page that is like no others has none."""
    found = Topics([], np.full(graph.count, NONE, np.int32), np.zeros(graph.count, bool))
    for words in compared_words(graph):
        in_heading = [set(phrase_of(it)) for it in words.headings]
        everywhere, spelled = Counter(chain(*in_heading)), ["", *words.vocabulary]
        for rows in _groups(words.subjects):
            pages, vectors = words.pages[rows], words.subjects[rows]
            centre = vectors.sum(axis=0).round(9)
            here = Counter(chain(*(in_heading[it] for it in rows)))
            name = _name(centre, spelled, {it: here[it] ** 2 / everywhere[it] for it in here})
            name += f" ({folder})" if (folder := locale_folder(graph)[pages[0]]) else ""
            found.number[pages] = len(found.names)
            found.is_typical[pages] = (fit := (vectors @ centre).round(6)) >= np.median(fit)
            found.names.append(f"{name} {len(found.names) + 1}" if name in found.names else name)
    return found


def _groups(vectors: csr_array) -> list[Ints]:
    """The rows of each Louvain community, where each row is joined to its nearest few."""
    grouped = np.arange(0, vectors.shape[0], vectors.shape[0] // _GROUPED_PAGES + 1)
    alike = (vectors[grouped] @ vectors[grouped].T).toarray().round(6)
    np.fill_diagonal(alike, 0)
    nearest = np.argpartition(-alike, min(_NEIGHBOURS, len(alike) - 1))[:, :_NEIGHBOURS]
    network: nx.Graph[int] = nx.Graph()
    for row, others in enumerate(nearest.tolist()):
        links = ((row, it, float(alike[row, it])) for it in others if alike[row, it] >= _ALIKE)
        network.add_weighted_edges_from(links)
    resolution = _RESOLUTION if len(network) >= _MANY_PAGES else 1
    communities = nx.community.louvain_communities(
        network, resolution=resolution, threshold=1e-3, seed=0
    )
    groups = [grouped[sorted(it)] for it in communities if len(it) >= _FEWEST_PAGES]
    rest = np.setdiff1d(np.arange(vectors.shape[0]), grouped)
    if groups and len(rest):
        sizes = np.array(list(map(len, groups)), np.int32)
        held = counted(rows_of(sizes), np.concatenate(groups), (len(groups), vectors.shape[0]))
        centres = heaviest(held @ vectors, vectors.shape[1])
        fit = (vectors[rest] @ centres.T).toarray().round(6)
        label = np.where(fit.max(axis=1) >= _ALIKE, fit.argmax(axis=1), NONE)
        groups = [np.union1d(it, rest[label == place]) for place, it in enumerate(groups)]
    return [it.astype(np.int32) for it in groups]


def _name(centre: Floats, spelled: list[str], in_headings: dict[str, float]) -> str:
    """A topic's heaviest words. Those that mark its headings count most: an editor chose them."""
    heavy = np.flatnonzero(centre)
    heavy = heavy[np.argsort(-centre[heavy], kind="stable")[:_WORDS_CONSIDERED]]
    worth = {spelled[it]: centre[it] * (0.5 + in_headings.get(spelled[it], 0)) for it in heavy}
    chosen: list[str] = []
    for word in sorted(worth, key=worth.__getitem__, reverse=True):
        if not (word.isdecimal() or any(word[:4] == it[:4] for it in chosen)):
            chosen.append(word)
    return ", ".join(chosen[:_WORDS_OF_A_NAME]) or "numbers"


@cached
def topic_fit(graph: Graph) -> Floats:
    """Return how near each embedded page is in meaning to its nearest topic, and else NaN."""
    fit = np.full(graph.count, np.nan)
    if not graph.options.semantic:
        return fit
    found = meanings(graph)
    label, vectors = topics(graph).number[found.pages], found.vectors
    rows = numbers(label != NONE)
    held = counted(label[rows], rows, (len(topics(graph).names), len(label)))
    is_known = held.sum(axis=1) >= _FEWEST_PAGES
    if is_known.any():
        sums = held @ vectors
        alike = vectors @ _unit(sums).T
        alike[rows, label[rows]] = (vectors[rows] * _unit(sums[label[rows]] - vectors[rows])).sum(1)
        fit[found.pages] = alike[:, is_known].max(axis=1)
    return fit


def _unit(vectors: Floats) -> Floats:
    return vectors / np.maximum(np.linalg.norm(vectors, axis=1, keepdims=True), 1e-9)


def is_off_topic(graph: Graph) -> Mask:
    """Return the mask of the pages that are far from every topic in meaning, and need not be."""
    is_far = topic_fit(graph) < _FAR_IN_MEANING
    return is_far & ~is_for_service(graph, strictly=True) if is_far.any() else is_far
