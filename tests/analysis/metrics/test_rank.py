import networkx as nx
import numpy as np
import pytest

from tests.rig import reference
from tests.rig.server import Reply
from tests.rig.sites import NOINDEX, a, canonical, copy, page, prose, redirect


def ranks(site, **options):
    return {url: rank for url, rank in site.column("pages", "pagerank", **options).items() if rank}


def solved(shares, damping=0.85):
    """Ranks from the share of its rank that each page passes to each other; the rest spreads."""
    urls = list(shares)
    matrix = np.array(
        [[shares[source].get(target, 0) for source in urls] for target in urls], float
    )
    matrix += (1 - matrix.sum(axis=0)) / len(urls)
    rank = np.linalg.solve(
        np.eye(len(urls)) - damping * matrix, np.full(len(urls), (1 - damping) / len(urls))
    )
    return pytest.approx(dict(zip(urls, rank, strict=True)), abs=1e-9)


@pytest.fixture(scope="module")
def site(crawl):
    return crawl(
        {
            "/": page(
                "/a",
                "/gone",
                "/hidden",
                a("/b", rel="nofollow"),
                "/file.pdf",
                "http://127.0.0.1:1/",
                nav=["/a", "/old"],
                footer=["/copy"],
            ),
            "/old": redirect("/variant"),
            "/file.pdf": Reply("%PDF", type="application/pdf"),
            "/a": page("/a", footer=["/", "/missing"]),
            "/missing": page("/", title="Page not found", text="Sorry."),
            "/hidden": page("/b", head=NOINDEX),
            "/b": copy(prose("b"), "/"),
            "/variant": copy(prose("b"), "/a", "/c", head=canonical("/b")),
            "/c": copy(prose("c"), "/"),
            "/copy": copy(prose("c")),
        }
    )


def test_the_search_model_worked_out_on_paper(site):
    # From /: /a 1, /gone 1, /hidden 1, /b 1 of which the menu link passes 0.7, and /c 0.4.
    shares = {
        "/": {"/a": 1 / 4.4, "/b": 0.7 / 4.4, "/c": 0.4 / 4.4},
        "/a": {"/": 0.5},
        "/b": {"/": 1 / 3, "/a": 1 / 3, "/c": 1 / 3},
        "/c": {"/": 1},
    }
    rank = ranks(site)
    assert rank == solved(shares)
    assert ranks(site, damping=0.5) == solved(shares, 0.5)
    assert {url: rule for url, rule in site.column("pages", "rank_excluded").items() if rule} == {
        "/hidden": "noindex", "/missing": "soft_404", "/variant": "canonical", "/copy": "duplicate",
    }  # fmt: skip
    assert site.summary()["wasted_rank"] == pytest.approx(
        0.85 * (rank["/"] * 2.3 / 4.4 + rank["/a"] / 2)
    )


def test_no_collapse_keeps_duplicates_apart(site):
    assert ranks(site, no_collapse=True).keys() == {"/", "/a", "/b", "/c", "/copy"}


def test_the_plain_model_is_networkxs(site):
    links = {
        "/": ["/a", "/hidden", "/b", "/variant", "/copy"],
        "/a": ["/", "/missing"],
        "/missing": ["/"],
        "/hidden": ["/b"],
        "/b": ["/"],
        "/variant": ["/a", "/c"],
        "/c": ["/"],
    }
    assert ranks(site, rank_model="plain") == pytest.approx(
        reference.pagerank(nx.DiGraph(links)), abs=1e-9
    )


def test_scores_run_from_0_to_100(site, crawl):
    rows = sorted(
        (row for row in site.report("pages") if row["pagerank"]), key=lambda row: row["pagerank"]
    )
    low, middle, high = (rows[place]["pagerank"] for place in (0, 1, -1))
    assert [rows[place]["pagerank_score"] for place in (0, 1, -1)] == pytest.approx(
        [0, 100 * (middle - low) / (high - low), 100]
    )
    assert [rows[place]["link_score"] for place in (0, 1, -1)] == pytest.approx(
        [0, 100 * np.log(middle / low) / np.log(high / low), 100]
    )
    ring = crawl({"/": page("/a"), "/a": page("/b"), "/b": page("/")})
    assert (
        set(ring.column("pages", "pagerank_score").values())
        == set(ring.column("pages", "link_score").values())
        == {100}
    )


def test_adding_nofollow_gains_the_other_links_nothing(crawl):
    def gap(second_link):
        rank = ranks(crawl({"/": page("/a", second_link), "/a": page(), "/b": page()}))
        return rank["/a"] / rank["/"]

    assert gap(a("/b", rel="nofollow")) == pytest.approx(gap("/b"))
