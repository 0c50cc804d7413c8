"""Reading all links of a crawl as arrays, without spelling out the blocks that pages share."""

import sqlite3
from collections.abc import Sequence
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray
from scipy.sparse import csr_array

from crawlgraph.items import FoundBy, Position

Ints = NDArray[np.int32]
Mask = NDArray[np.bool_]

POSITIONS = list(Position)


@dataclass(frozen=True)
class Links:
    """URLs are numbered from 0. A *slot* is one link of one block; masks select slots."""

    page_blocks: csr_array
    """How often each URL's page holds each block."""
    block: Ints
    target: Ints
    anchor: Ints
    position: NDArray[np.int8]
    """Indexes into POSITIONS."""

    def renumbered(self, old_numbers: Ints, new_numbers: Ints) -> "Links":
        """The same links, where URL `old_numbers[i]` is now `i`; `new_numbers` is the inverse."""
        return replace(
            self, page_blocks=self.page_blocks[old_numbers], target=new_numbers[self.target]
        )

    def at(self, *positions: Position) -> Mask:
        return np.isin(self.position, [POSITIONS.index(position) for position in positions])

    def repeats(self) -> Ints:
        """How often each slot occurs on the site."""
        return np.asarray(self.page_blocks.sum(axis=0), np.int32)[self.block]

    def matrix(
        self, mask: Mask | None = None, columns: Ints | None = None, width: int | None = None
    ) -> csr_array:
        """Occurrences, by source and by target or whatever `columns` gives each slot instead."""
        count, blocks = self.page_blocks.shape
        chosen = slice(None) if mask is None else mask
        columns = (self.target if columns is None else columns)[chosen]
        slots = csr_array(
            (np.ones(len(columns), np.int32), (self.block[chosen], columns)),
            shape=(blocks, count if width is None else width),
        )
        return self.page_blocks @ slots

    def occurrences(self, mask: Mask) -> tuple[Ints, Ints]:
        """The source and the slot of each occurrence of the selected slots, by source."""
        slots = np.arange(len(self.target), dtype=np.int32)
        found = self.matrix(mask, slots, len(slots)).tocoo()
        return np.repeat(found.row, found.data), np.repeat(found.col, found.data)


def read_links(connection: sqlite3.Connection) -> Links:
    """A URL's number is its id less one, and so is an anchor's."""
    (count,) = connection.execute("SELECT coalesce(max(id), 0) FROM urls").fetchone()
    rows = connection.execute(
        "SELECT position, targets, anchors FROM blocks ORDER BY id"
    ).fetchall()
    numbers = {position.value: number for number, position in enumerate(POSITIONS)}
    position = np.array([numbers[row[0]] for row in rows], np.int8)
    target, block = _lists([row[1] for row in rows])
    anchor, _ = _lists([row[2] for row in rows])
    rows = connection.execute(
        "SELECT id - 1, blocks FROM documents WHERE blocks != '[]'"
    ).fetchall()
    held, holder = _lists([row[1] for row in rows])
    pages = np.array([row[0] for row in rows], np.int32)
    page_blocks = csr_array(
        (np.ones(len(held), np.int32), (pages[holder], held)), shape=(count, len(position))
    )
    return Links(page_blocks, block, target, anchor, position[block])


def _lists(lists: Sequence[str]) -> tuple[Ints, Ints]:
    """The numbers in some JSON lists of ids, and which list each one is from."""
    # Each list's closing bracket becomes a 0, which no id is.
    joined = ",".join(lists).replace("[", "").replace("]", ",0")
    ids = np.fromstring(joined, np.int32, sep=",")
    is_id = ids != 0
    return ids[is_id] - 1, np.cumsum(~is_id, dtype=np.int32)[is_id]


def read_pointers(connection: sqlite3.Connection, kind: FoundBy) -> tuple[Ints, Ints]:
    """The sources and targets of one kind of edge that is not a link."""
    query = {
        FoundBy.REDIRECT: "SELECT id, redirect_to FROM answers WHERE redirect_to",
        FoundBy.CANONICAL: "SELECT id, canonical FROM documents WHERE canonical != id",
        FoundBy.NEXT: "SELECT id, next FROM documents WHERE next",
        FoundBy.HREFLANG: "SELECT page, target FROM hreflang",
    }[kind]
    pairs = np.array(connection.execute(query).fetchall(), np.int32).reshape(-1, 2) - 1
    return pairs[:, 0], pairs[:, 1]
