"""Pages that are at another URL in the newer crawl, and the folders that were renamed."""

from collections import Counter
from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from enum import Enum
from functools import cached_property

import numpy as np
import pandas as pd

from analysis.metrics.coverage import broken
from analysis.metrics.redirects import redirect_end
from analysis.metrics.roles.assign import has_role
from analysis.metrics.successors.by_content import same_pages
from analysis.metrics.successors.later_pages import match_later_pages
from analysis.metrics.successors.pairs import Pages
from analysis.model.columns import first_of
from analysis.model.graph import NONE, Graph, Objects, look_up, numbers
from analysis.model.roles import Role
from analysis.tools.compare.pairing import PairedCrawl, joined, pair
from analysis.tools.compare.uncertainty import unseen
from crawlgraph.core import statuses, urls
from crawlgraph.store.links import Ints, Mask

_FEWEST_IN_A_FOLDER = 2
_MANY = 5
_A_LARGE_PART = 0.1


class OldUrl(Enum):
    """What the former URL of a moved page does now. The value ends the sentence on the move."""

    REDIRECTS = ""
    REDIRECTS_TEMPORARILY = ", with temporary redirects"
    FAILS = ", without redirects"
    NOT_REQUESTED = None


@dataclass(frozen=True)
class Moves:
    """Page `old[i]` of the older crawl is page `new[i]` of the newer one."""

    before: PairedCrawl
    """The older crawl, paired by URL alone."""
    old: Ints
    new: Ints

    @cached_property
    def old_url(self) -> Objects:
        """An `OldUrl` for each move."""
        graph, there = self.before.other, self.before.twin[self.old]
        end = look_up(redirect_end(graph), there, NONE)
        is_permanent = np.isin(look_up(graph.status, there, 0), statuses.PERMANENT)
        is_open = look_up(unseen(graph) & ~broken(graph), end, False) | (there == NONE)
        cases = [
            ((end == self.new) & is_permanent, OldUrl.REDIRECTS),
            (end == self.new, OldUrl.REDIRECTS_TEMPORARILY),
            (is_open, OldUrl.NOT_REQUESTED),
            (~is_open, OldUrl.FAILS),
        ]
        return first_of(cases, len(end))

    @cached_property
    def _folders(self) -> list[tuple[str, str] | None]:
        old, new = self.before.graph.url[self.old], self.before.other.url[self.new]
        return list(map(_renamed_folder, old, new))

    @cached_property
    def renames(self) -> dict[str, str]:
        """The new path of each folder from which several pages have moved alike."""
        counts = Counter(filter(None, self._folders)).most_common()[::-1]
        return dict(folders for folders, count in counts if count >= _FEWEST_IN_A_FOLDER)

    def renamed(self, path: str) -> str:
        """Return where a path would be now, had it moved with its folder."""
        ends = range(len(path), 0, -1) if self.renames else ()
        folder = next((path[:it] for it in ends if path[:it] in self.renames), "")
        return self.renames.get(folder, "") + path[len(folder) :]

    @cached_property
    def causes(self) -> Objects:
        """A sentence for each move. Those that one edit made share theirs."""
        old, new = self.before.graph, self.before.other
        edits = [
            (it if it and self.renames.get(it[0]) == it[1] else None, how.value or "")
            for it, how in zip(self._folders, self.old_url, strict=True)
        ]
        sizes = Counter(folders for folders, _ in edits if folders)
        if len(sizes) > _MANY:  # Then it is the pages above them that were given new URLs.
            edits = [
                (it if it and sizes[it] >= _A_LARGE_PART * len(edits) else None, how)
                for it, how in edits
            ]
        counts, said = Counter(edits), []
        for (folders, how), one, other in zip(
            edits, old.url[self.old], new.url[self.new], strict=True
        ):
            if folders:
                said.append("the pages under {} were moved to {}".format(*folders) + how)
            elif counts[None, how] >= _MANY:
                said.append(f"{counts[None, how]:,} pages were given new URLs{how}")
            else:
                said.append(f"{old.short(one)} was moved to {new.short(other)}{how}")
        return np.array(said, object)


def _renamed_folder(old: str, new: str) -> tuple[str, str] | None:
    """The two folders that differ, if the rest of the paths is the same."""
    one, other = (urls.path_and_query(it).split("/") for it in (old, new))
    if one[-1] != other[-1]:
        return None
    while len(one) > 1 and len(other) > 1 and one[-1] == other[-1]:
        del one[-1], other[-1]
    return None if one == other else ("/".join([*one, ""]), "/".join([*other, ""]))


def pair_with_moves(old: Graph, new: Graph) -> tuple[PairedCrawl, PairedCrawl, Moves]:
    """Return each crawl as seen from the other, with a moved page paired with its former self."""
    before, after = pair(old, new)
    gone, fresh = _only_here(before), _only_here(after)
    moved: dict[int, int] = {}

    def take(found: Mapping[int, int]) -> None:
        moved.update(found)
        gone[list(found)] = fresh[list(found.values())] = False

    take(dict(_by_redirect(before, gone, fresh)))
    if gone.any() and fresh.any():
        is_later = has_role(old, Role.CONTINUATION)
        take(
            _by_text(
                after, (old, numbers(gone & ~is_later)), fresh & ~has_role(new, Role.CONTINUATION)
            )
        )
        successor = dict(enumerate(before.twin.tolist())) | moved
        take(match_later_pages((old, numbers(gone)), (new, numbers(fresh)), successor))
        take(_by_text(after, (old, numbers(gone & is_later)), fresh))
    moves = Moves(before, *np.array(sorted(moved.items()), np.int32).reshape(-1, 2).T)
    return (*joined(before, after, moved | dict(_moved_along(moves, after))), moves)


def _only_here(view: PairedCrawl) -> Mask:
    """The pages whose URL the other crawl does not know, or found to be no page."""
    return view.graph.is_page & ~view.in_both & ~view.there(unseen(view.other), False)


def _by_redirect(before: PairedCrawl, gone: Mask, fresh: Mask) -> Iterator[tuple[int, int]]:
    """Of several pages that now lead to one, that with its text or its title has moved."""
    old, new = before.graph, before.other
    end = before.there(redirect_end(new), NONE)
    pages = numbers(gone & look_up(fresh, end, False))
    likeness = sum(
        weight * (old.column(name)[pages] == new.column(name)[end[pages]]).astype(int)
        for weight, name in ((2, "content_hash"), (1, "title"))
    )
    table = pd.DataFrame({"old": pages, "new": end[pages], "likeness": likeness})
    best = table[table["likeness"] == table.groupby("new")["likeness"].transform("max")]
    best = best.drop_duplicates("new", keep=False)
    return zip(best["old"].tolist(), best["new"].tolist(), strict=True)


def _by_text(after: PairedCrawl, gone: Pages, fresh: Mask) -> dict[int, int]:
    """A text that a page in both crawls has too is not at a new URL alone."""
    hashes = pd.Index(after.graph.column("content_hash"), dtype=object)
    is_a_copy = hashes.isin(hashes[after.in_both].dropna())
    return same_pages(gone, (after.graph, numbers(fresh & ~is_a_copy)))


def _moved_along(moves: Moves, after: PairedCrawl) -> Iterator[tuple[int, int]]:
    """The files and the dead URLs of a renamed folder, so that their faults are not new."""
    old, new, taken = moves.before.graph, after.graph, set()
    for number in numbers(old.internal & ~old.is_page).tolist() if moves.renames else ():
        there = new.number(new.origin + moves.renamed(urls.path_and_query(old.url[number])))
        if (
            there != NONE
            and after.twin[there] == NONE
            and not new.is_page[there]
            and there not in taken
        ):
            taken.add(there)
            yield number, there
