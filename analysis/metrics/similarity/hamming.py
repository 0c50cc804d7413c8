"""Connecting 64-bit hashes that differ in few bits, without comparing every pair.

Cut a hash into four 16-bit bands. Two hashes within distance d must be within about d/4 in one
band, so it is enough to look in the buckets near each band's own. Pairs that are connected
already are never compared, so a crowd of look-alikes costs little.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain

import numpy as np
from numpy.typing import NDArray
from scipy.sparse.csgraph import connected_components

from analysis.model.chunks import on_all_cores, ranges, runs
from crawlgraph.core.shortest_paths import edges
from crawlgraph.store.links import Ints, Mask

EXACT_UP_TO = 200_000

_BANDS = 4
_BUCKETS = 2**16
_BATCH = 200_000
"""Probes or comparisons. Their arrays stay in the processor's cache."""
_BATCHES_BETWEEN_JOINS = 8
_BITS = np.bitwise_count(np.arange(_BUCKETS))

Hashes = NDArray[np.uint64]
Places = NDArray[np.intp]
Pairs = tuple[Ints, Ints]


class CloseHashes:
    """`label` names each hash's connected set, and `pairs` are enough to connect the sets."""

    def __init__(self, hashes: Hashes, distance: int, accept: Callable[[Ints, Ints], Mask]):
        self._hashes = hashes
        self._distance = distance
        self._accept = accept
        self.label: Ints = np.arange(len(hashes), dtype=np.int32)
        self.pairs: list[tuple[int, int]] = []
        if len(hashes) > 1:
            self._connect_neighbours()
            for band in range(_BANDS):
                # The radii, each plus one, add up to more than the distance.
                radius = (distance - band) // _BANDS
                self._search(band, radius if len(hashes) <= EXACT_UP_TO else min(radius, 1))

    def _connect_neighbours(self) -> None:
        """A cheap first pass that joins most of any crowd."""
        for ones, others in on_all_cores(self._neighbours, range(8, 64, 8)):
            self._join([self._joining(ones, others)])

    def _neighbours(self, bits: int) -> Pairs:
        rotated = self._hashes << np.uint64(bits) | self._hashes >> np.uint64(64 - bits)
        order = np.argsort(rotated, kind="stable").astype(np.int32)
        ones, others = np.r_[order[1:], order[2:]], np.r_[order[:-1], order[:-2]]
        close = np.bitwise_count(self._hashes[ones] ^ self._hashes[others]) <= self._distance
        return ones[close], others[close]

    def _search(self, band: int, radius: int) -> None:
        flips, step = np.flatnonzero(radius >= _BITS), max(1, _BATCH // len(self._hashes))
        batches = [flips[start : start + step] for start in range(0, len(flips), step)]
        buckets = None
        for start in range(0, len(batches), _BATCHES_BETWEEN_JOINS):
            if buckets is None or buckets.label is not self.label:
                buckets = _Buckets(self._hashes, band, self.label)
            part = batches[start : start + _BATCHES_BETWEEN_JOINS]
            self._join(chain.from_iterable(on_all_cores(partial(self._probe, buckets), part)))

    def _probe(self, buckets: "_Buckets", flips: Places) -> list[Pairs]:
        return [self._joining(*close) for close in buckets.close_pairs(flips, self._distance)]

    def _joining(self, ones: Ints, others: Ints) -> Pairs:
        """Of some close pairs, one that is accepted for each two sets that they connect."""
        keep = self.label[ones] != self.label[others]
        keep[keep] = self._accept(ones[keep], others[keep])
        ones, others = ones[keep], others[keep]
        sets = self.label[ones].astype(np.int64) * len(self.label) + self.label[others]
        _, first = np.unique(sets, return_index=True)
        return ones[first], others[first]

    def _join(self, found: Iterable[Pairs]) -> None:
        if found := [pairs for pairs in found if len(pairs[0])]:
            ones, others = map(np.concatenate, zip(*found, strict=True))
            self.pairs += zip(ones.tolist(), others.tolist(), strict=True)
            joined = edges(self.label[ones], self.label[others], len(self.label))
            self.label = connected_components(joined, directed=False)[1][self.label]


class _Buckets:
    """The hashes in the order of one band's value, and within such a bucket, of their labels."""

    def __init__(self, hashes: Hashes, band: int, label: Ints):
        self.label = label
        bucket = (hashes >> np.uint64(16 * band)).astype(np.uint16)
        self._order = np.lexsort((label, bucket)).astype(np.int32)
        self._hashes, self._bucket = hashes[self._order], bucket[self._order]
        self._keys = self._bucket.astype(np.int64) << 32 | label[self._order]
        self._has_company = (np.bincount(label) > 1)[label[self._order]]
        self._starts = np.searchsorted(self._bucket, np.arange(_BUCKETS + 1))
        self._is_filled = np.diff(self._starts) > 0

    def close_pairs(self, flips: Places, distance: int) -> Iterator[Pairs]:
        """Those whose buckets differ by one of the flips, a batch at a time."""
        seeker, first, size = self._comparisons(flips)
        for run in runs(np.cumsum(size), _BATCH):
            seekers, sizes = seeker[run], size[run]
            others = ranges(first[run], sizes)
            differing = np.repeat(self._hashes[seekers], sizes) ^ self._hashes[others]
            close = np.flatnonzero(np.bitwise_count(differing) <= distance)
            ones = seekers[np.searchsorted(np.cumsum(sizes), close, side="right")]
            yield self._order[ones], self._order[others[close]]

    def _comparisons(self, flips: Places) -> tuple[Places, Places, Places]:
        """Which hash is compared with which run of hashes: its first, and how many."""
        probed = self._bucket ^ flips[:, None].astype(np.uint16)
        # Two buckets meet once, from the lower one.
        hits = np.flatnonzero((probed >= self._bucket) & self._is_filled.take(probed))
        probed, seeker = probed.take(hits).astype(np.intp), hits % len(self._bucket)
        first, end = self._starts[probed], self._starts[1:][probed]
        # A hash that is connected already takes what lies before and after its own set.
        split = np.flatnonzero(self._has_company[seeker])
        own = probed[split] << 32 | self._keys[seeker[split]] & 0xFFFFFFFF
        before = first[split]
        first[split] = np.searchsorted(self._keys, own, side="right")
        size = np.r_[end - first, np.searchsorted(self._keys, own) - before]
        return np.r_[seeker, seeker[split]], np.r_[first, before], size
