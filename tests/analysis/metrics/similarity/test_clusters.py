from unittest import mock

import networkx as nx
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.sparse.csgraph import connected_components

from analysis import analyze
from analysis.metrics.similarity import hamming
from tests.rig.sites import copy, page, prose


@settings(max_examples=40)
@given(st.integers(0, 2**32), st.integers(0, 17), st.sampled_from([20_000, hamming._BATCH]))
def test_no_close_pair_is_missed(seed, distance, batch):
    chance = np.random.default_rng(seed)
    hashes = np.repeat(chance.integers(2**64, size=150, dtype=np.uint64), 4)
    for place in range(len(hashes)):
        for bit in chance.choice(64, distance // 2 + place % 2, replace=False):
            hashes[place] ^= np.uint64(1 << int(bit))

    def accept(ones, others):
        return (ones + others) % 7 != 0

    numbers = np.arange(len(hashes))
    close = (np.bitwise_count(hashes[:, None] ^ hashes) <= distance) & accept(
        numbers[:, None], numbers
    )
    expected = set(map(frozenset, nx.connected_components(nx.from_numpy_array(close))))
    with mock.patch.object(hamming, "_BATCH", batch):
        found = hamming.CloseHashes(hashes, distance, accept)
    assert {
        frozenset(np.flatnonzero(found.label == label)) for label in set(found.label)
    } == expected
    assert all(close[pair] for pair in found.pairs)


def test_crowds_are_connected_as_by_comparing_all(monkeypatch):
    monkeypatch.setattr(hamming, "_BATCH", 2_000)
    chance = np.random.default_rng(1)
    hashes = np.repeat(chance.integers(2**64, size=3, dtype=np.uint64), 400)
    for _ in range(7):
        hashes ^= np.uint64(1) << chance.integers(64, size=len(hashes), dtype=np.uint64)
    close = np.bitwise_count(hashes[:, None] ^ hashes) <= 7
    count, expected = connected_components(close)
    found = hamming.CloseHashes(hashes, 7, lambda ones, _: ones >= 0).label
    assert 3 < count < 1_000
    assert len(set(found)) == len(set(zip(found, expected, strict=True))) == count


@pytest.fixture(scope="module")
def site(crawl):
    def family(name, titles):
        return {
            f"/{name}/{n}": copy(f"{prose(name, 300)} {prose((name, n), 4)}", title=title)
            for n, title in enumerate(titles)
        }

    routes = (
        family("high", ["Same", "Same", None])
        | family("some", ["Twice", "Twice", *[None] * 6])
        | family("large", [None] * 11)
        | family("low", [None] * 3)
        | family("pair", [None] * 2)
    )
    return crawl({"/": page(*routes), **routes})


def test_clusters_and_their_risk(site):
    found = {
        (row["cluster"], row["url"].split("/")[1], row["size"], row["risk"])
        for row in site.report("clusters")
    }
    assert found == {
        (1, "large", 11, "medium"),
        (2, "some", 8, "medium"),
        (3, "high", 3, "high"),
        (4, "low", 3, "low"),
    }
    assert site.found("clusters", similarity=1) == {
        "competing_pages": {"/high/0", "/high/1", "/some/0", "/some/1"}
    }


def test_the_options_group_more_or_less(site):
    assert "/pair/0" in site.column("clusters", "size", min_cluster_size=2)
    assert len(site.report("clusters", cluster_threshold=0)) < len(site.report("clusters"))
    assert "/" not in site.column("clusters", "size", cluster_threshold=32)


def test_the_search_reads_no_file_from_its_threads(site, monkeypatch):
    monkeypatch.setattr(hamming.CloseHashes, "_connect_neighbours", lambda _: None)
    monkeypatch.setattr(hamming, "_BATCH", 200)
    with analyze(site.db) as audit:
        assert audit.clusters["cluster"].nunique() == 4
