"""Random small sites, checked against networkx and against themselves in another order."""

import itertools
from collections import Counter

import networkx as nx
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from analysis import analyze
from analysis.metrics.rank import ranking
from analysis.results.store import ResultStore
from tests.rig import reference
from tests.rig.files import stored
from tests.rig.runner import query
from tests.rig.sites import NOINDEX, a, canonical, copy, hreflang, page, prose, redirect, status

PATHS = ["/", *(f"/{folder}/{n}" for folder in "ab" for n in range(5))]
paths = st.sampled_from(PATHS)
links = st.lists(paths, max_size=5)
heads = (
    st.just("") | st.just(NOINDEX) | paths.map(canonical) | paths.map(lambda it: hreflang(de=it))
)
answers = (
    st.builds(lambda content, nav: page(*content, nav=nav), links, links)
    | st.builds(
        lambda text, nav, head: copy(prose(text // 2, 99) + " end" * (text % 2), *nav, head=head),
        st.integers(0, 3),
        links,
        heads,
    )
    | paths.map(redirect)
    | st.sampled_from([status(404), status(403)])
)


def dominated_by(graph, url):
    without = nx.restricted_view(graph, [url], [])
    left = nx.descendants(without, "/") | {"/"} if url != "/" else set()
    return len(nx.descendants(graph, "/") | {"/"}) - len(left) - 1


@given(st.fixed_dictionaries(dict.fromkeys(PATHS, links)))
def test_every_figure_of_a_plain_site_is_networkxs(tmp_path_factory, targets):
    site = stored(
        {url: page(*to) for url, to in targets.items()}, tmp_path_factory.mktemp("x") / "db"
    )
    graph = nx.DiGraph(targets)
    graph.remove_edges_from(list(nx.selfloop_edges(graph)))
    with analyze(site.db, rank_model="plain") as audit:
        rows, summary = (
            audit.structure.set_axis(site.short(list(audit.structure["url"]))),
            audit.summary,
        )
    depth = nx.single_source_shortest_path_length(graph, "/")
    assert rows["click_depth"].dropna().to_dict() == depth
    assert rows["inlinks"].to_dict() == dict(graph.in_degree)
    assert rows["outlinks"].to_dict() == dict(graph.out_degree)
    assert rows["pagerank"].to_dict() == pytest.approx(reference.pagerank(graph), abs=1e-9)
    assert rows["dominated"].dropna().to_dict() == {url: dominated_by(graph, url) for url in depth}
    components = {frozenset(group.index) for _, group in rows.groupby("component")}
    assert components == set(map(frozenset, nx.strongly_connected_components(graph)))
    lengths = [n for _, row in nx.all_pairs_shortest_path_length(graph) for n in row.values() if n]
    assert summary["connected_pairs"] == pytest.approx(
        len(lengths) / (len(PATHS) * (len(PATHS) - 1))
    )
    if lengths:
        assert summary["average_path_length"] == pytest.approx(sum(lengths) / len(lengths))
        assert summary["reciprocity"] == pytest.approx(nx.reciprocity(graph))


@pytest.mark.slow
@settings(max_examples=40)
@given(st.fixed_dictionaries(dict.fromkeys(PATHS, answers)), st.permutations(PATHS))
def test_reports_do_not_depend_on_the_order_of_arrival(tmp_path_factory, routes, order):
    folder = tmp_path_factory.mktemp("x")
    one, other = (
        stored(routes, folder / "1.db"),
        stored({url: routes[url] for url in order}, folder / "2.db"),
    )
    assert one.reports(folder / "1") == other.reports(folder / "2")
    ranks = [rank for rank in one.column("pages", "pagerank").values() if rank]
    assert not ranks or sum(ranks) == pytest.approx(1)


@settings(max_examples=40)
@given(st.fixed_dictionaries(dict.fromkeys(PATHS, answers)))
def test_each_way_in_is_a_shortest_path_and_rank_sources_are_the_largest(tmp_path_factory, routes):
    site = stored(routes, tmp_path_factory.mktemp("x") / "db")
    with analyze(site.db) as audit, ResultStore(site.db, {}).open() as queries:
        rank = ranking(audit.graph)
        flows = rank.weights.toarray() * rank.per_weight[:, None]
        for place, number in enumerate(rank.ranked.tolist()):
            givers = [
                (it, flow) for it, flow in zip(rank.ranked, flows[:, place], strict=True) if flow
            ]
            givers.sort(key=lambda it: -round(it[1], 15))
            pages, total, largest = queries.rank_sources(number)
            assert (pages, total) == (len(givers), pytest.approx(flows[:, place].sum()))
            assert [it for it, _ in largest] == [it for it, _ in givers[:5]]
        for row in map(queries.url, range(audit.graph.count)):
            depth, clicks = row["click_depth"], 0
            while row["way_in"] >= 0:
                before = queries.url(row["way_in"])
                if row["position"]:
                    clicks += 1
                    links = site.links(site.short(before["url"]))
                    said = {(it["target"], it["position"], it["anchor"]) for it in links}
                    assert (site.short(row["url"]), row["position"], row["anchor"]) in said
                else:
                    assert row["number"] in (before["redirect_to"], before["canonical"])
                row = before
            assert depth is None or (clicks, row["click_depth"]) == (depth, 0)


@given(
    st.lists(
        st.lists(st.tuples(st.integers(0, 30), st.sampled_from("xy")), max_size=90),
        min_size=3,
        max_size=3,
    )
)
def test_blocks_give_back_every_link(tmp_path_factory, parts):
    menu, *own = ([a(f"/t{n}", words) for n, words in part] for part in parts)
    site = stored(
        {f"/{n}": page(*it, nav=menu, footer=menu) for n, it in enumerate(own)},
        tmp_path_factory.mktemp("x") / "db",
    )
    for n in range(2):
        places = zip(("nav", "content", "footer"), (parts[0], parts[n + 1], parts[0]), strict=True)
        expected = [
            (f"/t{target}", words, position) for position, part in places for target, words in part
        ]
        assert [
            (link["target"], link["anchor"], link["position"]) for link in site.links(f"/{n}")
        ] == expected
    with analyze(site.db) as audit:
        assert audit.graph.links.repeats().sum() == 4 * len(parts[0]) + len(parts[1]) + len(
            parts[2]
        )


def test_a_menu_that_leaves_out_the_current_page_is_still_shared(tmp_path):
    urls = [f"/{n}" for n in range(300)]
    site = stored(
        {url: page(nav=[it for it in urls if it != url]) for url in urls}, tmp_path / "db"
    )
    (counted,) = query(site.db, "SELECT sum(json_array_length(targets)) AS links FROM blocks")
    assert counted["links"] < 300 * 299 / 8
    assert Counter(itertools.chain(site.targets("/7"), ["/7"])) == Counter(urls)
