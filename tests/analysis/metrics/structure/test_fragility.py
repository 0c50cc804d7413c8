import networkx as nx
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rig.files import stored
from tests.rig.sites import hreflang, page

PATHS = ["/", *(f"/{name}" for name in "abcdefgh")]


@settings(max_examples=40)
@given(
    st.sets(st.tuples(st.sampled_from(PATHS), st.sampled_from(PATHS)), min_size=6, max_size=18),
    st.booleans(),
)
def test_a_page_dominates_what_is_lost_without_it(tmp_path_factory, links, has_two_roots):
    roots = ["/", "/a"] if has_two_roots else ["/"]
    routes = {
        path: page(
            *(target for source, target in sorted(links) if source == path),
            head=hreflang(de="/a") * (has_two_roots and path == "/"),
        )
        for path in PATHS
    }
    network = nx.DiGraph([*links, *(("above", root) for root in roots)])
    reached = nx.descendants(network, "above")
    expected = {
        path: len(reached)
        - 1
        - len(nx.descendants(nx.restricted_view(network, [path], []), "above"))
        for path in reached
    }
    site = stored(routes, tmp_path_factory.mktemp("site") / "site.db")
    assert site.column("structure", "dominated") == dict.fromkeys(PATHS) | expected
