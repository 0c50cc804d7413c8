"""The links that came and went on pages that both crawls have."""

from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.metrics.reach import way_in
from analysis.model.columns import mask_by_value
from analysis.model.graph import NONE, Objects, numbers
from analysis.model.issues import LINKS
from analysis.model.link_rows import POSITION_NAMES
from analysis.tools.compare.edits import sentences
from analysis.tools.compare.pairing import PairedCrawl
from crawlgraph.core.shortest_paths import as_boolean
from crawlgraph.extraction.directives import forbid_follow, from_meta
from crawlgraph.store.links import Ints

_PAGES_AT_ONCE = 5_000
_LONGEST_ANCHOR = 60


@dataclass
class ChangedLinks:
    """The links that only one crawl has. `slot`, `pages` and `source` have a value for each.

    Links with the same target, anchor, position and nofollow count as one.
    """

    view: PairedCrawl
    slot: Ints
    pages: Ints
    """On how many pages."""
    source: Ints
    """The first of those."""
    on_the_way_in: Ints
    """By URL: such a link on its shortest path's last step, or NONE."""
    retargeted: dict[int, tuple[str, str]] = field(default_factory=dict)
    """By link, the two targets of one whose words and pages have stayed as they were."""

    @cached_property
    def widest(self) -> Ints:
        """By URL: the link to it that most pages differ in, or NONE."""
        changed = numbers(self.pages > 0)
        changed = changed[np.argsort(self.pages[changed], kind="stable")]
        widest = np.full(self.view.graph.count, NONE, np.int32)
        widest[self.view.graph.links.target[self.slot[changed]]] = changed
        return widest

    @cached_property
    def _by_directives(self) -> Objects:
        """A sentence for each page all of whose links differ, since its nofollow came or went."""
        view = self.view
        here, there = (
            mask_by_value(it.column("robots"), lambda it: forbid_follow(from_meta(it)))
            for it in (view.graph, view.other)
        )
        there = view.there(there, False)
        before, now = (here, there) if view.is_old else (there, here)
        cases = {
            "a nofollow was added to {}": now & ~before,
            "the nofollow was removed from {}": before & ~now,
        }
        return sentences(view, cases)

    def sentence(self, link: int) -> str:
        view, slot, count = self.view, self.slot[link], self.pages[link]
        links = view.graph.links
        anchor = view.graph.anchor_words[links.anchor[slot]][:_LONGEST_ANCHOR]
        where = f"{count:,} pages" if count > 1 else view.name(self.source[link])
        if said := self._by_directives[self.source[link]]:
            return str(said)
        named = f"the {POSITION_NAMES[links.position[slot]]} link" + f" “{anchor}”" * bool(anchor)
        if targets := self.retargeted.get(link):
            return f"{named} on {where} was changed from {targets[0]} to {targets[1]}"
        how = "removed from" if view.is_old else "added to"
        return f"{named} to {view.name(links.target[slot])} was {how} {where}"

    @cached_property
    def table(self) -> pd.DataFrame:
        view, changed = self.view, numbers(self.pages > 0)
        graph, slots = view.graph, self.slot[changed]
        return pd.DataFrame(
            {
                "change": "removed" if view.is_old else "added",
                "target": view.url[graph.links.target[slots]],
                "anchor": graph.anchor_words[graph.links.anchor[slots]],
                "position": POSITION_NAMES[graph.links.position[slots]],
                "nofollow": graph.nofollow[slots],
                "pages": self.pages[changed],
                "source": view.url[self.source[changed]],
            },
            index=changed,
        )


def changed_links(old: PairedCrawl, new: PairedCrawl) -> tuple[ChangedLinks, ChangedLinks]:
    """Return the links that only the older crawl has, and those that only the newer one has."""
    numbered, count = _number_links(old, new)
    sides = [
        _nothing_yet(view, link, count) for view, link in zip((old, new), numbered, strict=True)
    ]
    by_block = [
        view.graph.links.by_block(None, link, count)
        for view, link in zip((old, new), numbered, strict=True)
    ]
    shared = numbers(old.in_both & LINKS.are_met(old.graph, new.graph))
    for start in range(0, len(shared), _PAGES_AT_ONCE):
        part = shared[start : start + _PAGES_AT_ONCE]
        pages = part, old.twin[part]
        held = [
            (as_boolean(side.view.graph.links.page_blocks[rows]) @ blocks).astype(np.int8)
            for side, rows, blocks in zip(sides, pages, by_block, strict=True)
        ]
        differing = (held[0] - held[1]).tocoo()
        for side, rows, sign in zip(sides, pages, (1, -1), strict=True):
            own = differing.data == sign
            _count(side, rows[differing.row[own]], differing.col[own])
    _find_retargeted(*sides)
    return sides[0], sides[1]


def _find_retargeted(old: ChangedLinks, new: ChangedLinks) -> None:
    same = ["anchor", "position", "pages", "source"]
    removed, added = (it.table.drop_duplicates(same, keep=False).reset_index() for it in (old, new))
    both = removed.merge(added, on=same).query("anchor != '' and target_x != target_y")
    for one, other in zip(both["index_x"].tolist(), both["index_y"].tolist(), strict=True):
        before, after = (
            it.view.name(it.view.graph.links.target[it.slot[link]])
            for it, link in ((old, one), (new, other))
        )
        old.retargeted[one] = new.retargeted[other] = before, after


def _number_links(old: PairedCrawl, new: PairedCrawl) -> tuple[list[Ints], int]:
    """By slot of each crawl, the number of its link; and how many there are."""
    words = (
        pd.concat([old.graph.anchors, new.graph.anchors]).groupby(["anchor", "nofollow"]).ngroup()
    )
    keys = []
    for view, anchor in zip(
        (old, new), np.split(words.to_numpy(), [len(old.graph.anchors)]), strict=True
    ):
        links = view.graph.links
        place = view.key[links.target].astype(np.int64) * len(POSITION_NAMES) + links.position
        keys.append(place * len(words) + anchor[links.anchor])
    number, distinct = pd.factorize(np.concatenate(keys), sort=True)
    return np.split(number.astype(np.int32), [len(keys[0])]), len(distinct)


def _nothing_yet(view: PairedCrawl, link: Ints, count: int) -> ChangedLinks:
    slot = np.zeros(count, np.int32)
    slot[link] = np.arange(len(link))
    return ChangedLinks(
        view,
        slot,
        pages=np.zeros(count, np.int32),
        source=np.full(count, view.graph.count, np.int32),
        on_the_way_in=np.full(view.graph.count, NONE, np.int32),
    )


def _count(side: ChangedLinks, sources: Ints, links: Ints) -> None:
    graph = side.view.graph
    np.add.at(side.pages, links, 1)
    np.minimum.at(side.source, links, sources)
    targets = graph.links.target[side.slot[links]]
    is_last_step = way_in(graph)[targets] == sources
    np.maximum.at(side.on_the_way_in, targets[is_last_step], links[is_last_step])
