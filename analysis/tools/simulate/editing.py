"""The graph that a new crawl would give, once the steps of a plan are taken."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from scipy.sparse import csc_array, hstack

from analysis.metrics.reach import discovery_steps, starts
from analysis.model.graph import NONE, Graph, numbers
from analysis.tools.simulate.plan import Action, Step
from crawlgraph.core.items import FoundBy, Position
from crawlgraph.core.shortest_paths import nearest_roots
from crawlgraph.errors import OptionError
from crawlgraph.store.links import POSITIONS, Ints, Links, Mask


def edited(graph: Graph, steps: Iterable[Step]) -> Graph:
    """Return a new graph with the steps taken, less the pages that a crawl would no longer find."""
    links, draft = _LinkEditor(graph), graph.draft()
    for step in steps:
        if step.action is Action.ADD_LINK:
            links.add(step)
        elif step.action is Action.REMOVE_LINK:
            links.remove(step)
        elif step.action is Action.NOINDEX:
            draft.noindex[step.sources] = True
        elif step.action is Action.REMOVE_PAGE:
            draft.set_status(step.sources, 404)
        else:
            if not len(sources := step.sources[step.sources != step.targets[0]]):
                raise OptionError(f"{step.where}: a URL cannot redirect to itself.")
            draft.set_status(sources, 301, step.targets[0])
    draft.links, draft.nofollow = links.result()
    after = draft.draft()
    # A crawl would not come upon these, and no more would a search engine.
    after.is_page[_is_found(graph) & ~_is_found(after)] = False
    return after.draft()


def _is_found(graph: Graph) -> Mask:
    seeds = numbers(graph.found_by & (FoundBy.SITEMAP | FoundBy.LIST).value != 0).tolist()
    return nearest_roots(discovery_steps(graph), starts(graph) + seeds) != NONE


@dataclass
class _Link:
    position: int
    anchor: int
    nofollow: bool
    pages: Ints


class _LinkEditor:
    """A link that is edited leaves its block, which other pages share, for a block of its own."""

    def __init__(self, graph: Graph):
        self._graph = graph
        self._is_in_its_block = np.ones(len(graph.links.target), bool)
        self._loose: dict[int, list[_Link]] = defaultdict(list)
        """By target."""

    @cached_property
    def _holders(self) -> csc_array:
        return self._graph.links.page_blocks.tocsc()

    @cached_property
    def _slots(self) -> csc_array:
        """Which slots lead to each URL."""
        target = self._graph.links.target
        shape = len(target), self._graph.count
        return csc_array((np.ones(len(target), bool), (np.arange(len(target)), target)), shape)

    def add(self, step: Step) -> None:
        position = POSITIONS.index(step.position or Position.CONTENT)
        self._loose[step.targets[0]].append(_Link(position, 0, False, step.sources))

    def remove(self, step: Step) -> None:
        is_source, removed = np.zeros(self._graph.count, bool), 0
        is_source[step.sources] = True
        for target in step.targets.tolist():
            self._loosen(target)
            for link in self._loose[target]:
                if step.position in (None, POSITIONS[link.position]):
                    removed += is_source[link.pages].sum()
                    link.pages = link.pages[~is_source[link.pages]]
        if not removed:
            place = f" in the position {step.position}" if step.position else ""
            raise OptionError(f"{step.where}: no source has a link to that target{place}.")

    def _loosen(self, target: int) -> None:
        links, slots = self._graph.links, _column(self._slots, target)
        for slot in slots[self._is_in_its_block[slots]].tolist():
            pages, nofollow = _column(self._holders, links.block[slot]), self._graph.nofollow[slot]
            self._loose[target].append(
                _Link(links.position[slot], links.anchor[slot], nofollow, pages)
            )
        self._is_in_its_block[slots] = False

    def result(self) -> tuple[Links, Mask]:
        """The links, and `nofollow` by slot."""
        old, kept = self._graph.links, self._is_in_its_block
        targets = [target for target, links in self._loose.items() for _ in links]
        loose = [link for links in self._loose.values() for link in links]
        pages = np.concatenate([np.zeros(0, np.int32), *(link.pages for link in loose)])
        ends = np.cumsum([0, *(len(link.pages) for link in loose)])
        held = csc_array(
            (np.ones(len(pages), np.int32), pages, ends), (self._graph.count, len(loose))
        )

        def joined(values: np.ndarray, more: Iterable[object]) -> np.ndarray:
            return np.concatenate([values[kept], np.array(list(more), values.dtype)])

        links = Links(
            hstack([old.page_blocks, held], "csr"),
            joined(old.block, old.page_blocks.shape[1] + np.arange(len(loose))),
            joined(old.target, targets),
            joined(old.anchor, (link.anchor for link in loose)),
            joined(old.position, (link.position for link in loose)),
        )
        return links, joined(self._graph.nofollow, (link.nofollow for link in loose))


def _column(matrix: csc_array, number: int) -> Ints:
    return matrix.indices[matrix.indptr[number] : matrix.indptr[number + 1]]
