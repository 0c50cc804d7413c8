"""Writing a page's links as blocks, so that a menu on every page is stored once."""

import sqlite3
from array import array
from collections.abc import Sequence
from itertools import groupby
from operator import attrgetter

from crawlgraph.core.items import Link

_LONGEST_BLOCK = 64
_CACHED = 200_000

_FIND_ANCHOR = "SELECT id FROM anchors WHERE (anchor, rel, nofollow, scripted) = (?, ?, ?, ?)"

_Anchor = tuple[str, str, bool, bool]


def as_json(ids: list[int]) -> str:
    """Return the ids as a JSON list without spaces."""
    return str(ids).replace(" ", "")


class BlockWriter:
    """Writes blocks, and reuses those in its bounded cache. One that is missed costs only space."""

    def __init__(self, connection: sqlite3.Connection):
        self._sql = connection
        self._blocks: dict[bytes, int] = {}
        self._anchors: dict[_Anchor, int] = {}
        self._has_forgotten = False

    def write(self, links: Sequence[Link], targets: list[int]) -> list[int]:
        """Store what is new of these links, whose targets have these ids; returns block ids."""
        known = self._anchors.get
        anchors = [
            known(key := (anchor, rel, nofollow, scripted)) or self._new_anchor(key)
            for _, anchor, rel, _, nofollow, scripted in links
        ]
        blocks, start = [], 0
        for position, run in groupby(links, attrgetter("position")):
            last = start + len(list(run))
            # One target in 16 ends a block, wherever it stands. So a menu that leaves out the
            # current page differs from the others in one block, not in all that follow.
            cuts = [
                end
                for end, it in enumerate(targets[start : last - 1], start + 1)
                if not it * 2654435761 & 0xF000000
            ]
            for cut in (*cuts, last):
                while start < cut:
                    end = min(cut, start + _LONGEST_BLOCK)
                    blocks.append(self._block(position, targets[start:end], anchors[start:end]))
                    start = end
        return blocks

    def _new_anchor(self, anchor: _Anchor) -> int:
        if len(self._anchors) >= _CACHED:
            self._anchors.clear()
            # Only a large site needs it, and would else store an anchor again for most links.
            self._sql.execute("CREATE INDEX IF NOT EXISTS anchors_by_words ON anchors (anchor)")
            self._has_forgotten = True
        if self._has_forgotten and (row := self._sql.execute(_FIND_ANCHOR, anchor).fetchone()):
            return self._anchors.setdefault(anchor, row[0])
        inserted = self._sql.execute("INSERT INTO anchors VALUES (NULL, ?, ?, ?, ?)", anchor)
        assert inserted.lastrowid is not None
        return self._anchors.setdefault(anchor, inserted.lastrowid)

    def _block(self, position: str, targets: list[int], anchors: list[int]) -> int:
        key = position.encode() + array("I", targets + anchors).tobytes()
        if known := self._blocks.get(key):
            return known
        if len(self._blocks) >= _CACHED:
            self._blocks.clear()
        row = str(position), as_json(targets), as_json(anchors)
        inserted = self._sql.execute("INSERT INTO blocks VALUES (NULL, ?, ?, ?)", row)
        assert inserted.lastrowid is not None
        return self._blocks.setdefault(key, inserted.lastrowid)
