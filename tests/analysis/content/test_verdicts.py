"""What an SEO would do with each article of a blog, given its traffic."""

from datetime import UTC, datetime, timedelta

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.rig.server import Reply
from tests.rig.sites import NOINDEX, copy, page, prose

HEADER = "Top pages,Clicks,Impressions,CTR,Position\n"
OLD = "2019-03-04"
LAST_MONTH = str((datetime.now(UTC) - timedelta(30)).date())
PRODUCT = '<script type="application/ld+json">{"@type": "Product", "name": "Cup"}</script>'
TRAFFIC = {
    "/popular": (900, 9_000, 2),
    "/second-page": (2, 800, 13),
    "/dull-title": (1, 5_000, 2),
    "/far-down": (0, 300, 45),
    "/few": (3, 40, 6),
    "/listed-with-none": (0, 2, 60),
    "/orphan": (30, 300, 4),
    "/names-it": (40, 400, 3),
}


def post(*links, published=OLD, head="", **more):
    dated = f'<meta property="article:published_time" content="{published}T09:00:00+01:00">'
    return page(*links, head=dated * bool(published) + head, **more)


def sitemap(request):
    days = {"/orphan": OLD, "/has-a-lastmod": OLD, "/updated": LAST_MONTH}
    entries = (
        f"<url><loc>{request.origin}{it}</loc><lastmod>{days[it]}</lastmod></url>" for it in days
    )
    return Reply(f"<urlset>{''.join(entries)}</urlset>", type="application/xml")


@pytest.fixture(scope="module")
def blog(crawl):
    mention = "Before a long tour it pays to learn about waxing a chain at home in winter."
    routes = {
        **{path: post() for path in TRAFFIC},
        "/popular": post("/cited"),
        "/names-it": post(text=f"{prose(1)}. {mention}"),
        "/second-page": post(text=f"{prose(2)} waxing chain."),
        **{
            path: post()
            for path in ("/forgotten", "/cited", "/updated", "/terms-of-use", "/guide/a")
        },
        "/new": post(published=LAST_MONTH),
        "/undated": post(published=None),
        "/has-a-lastmod": post(published=None),
        "/long": post(text=prose("long", 900)),
        "/cup": post(head=PRODUCT),
        "/hidden": post(head=NOINDEX),
        "/kontakt": post(published=None),
        "/original": copy(prose("same", 200), title="Same"),
        "/original-2": copy(prose("same", 200), title="Same"),
        "/notes-1": copy(prose("notes", 200), title="Release 1.4"),
        "/notes-2": copy(prose("notes", 200), title="Release 1.5"),
    }
    home = page(nav=[it for it in routes if it not in ("/orphan", "/cited")])
    return crawl({"/": home, **routes, "/sitemap.xml": sitemap})


def export(blog, folder, traffic=TRAFFIC):
    rows = (f"{blog.origin}{it},{a},{b},{a / b:.2%},{c}\n" for it, (a, b, c) in traffic.items())
    (folder / "pages.csv").write_text(HEADER + "".join(rows))
    return folder / "pages.csv"


def test_each_article_gets_the_verdict_that_its_facts_call_for(blog, tmp_path):
    rows = {it["url"]: it for it in blog.report("content", traffic=export(blog, tmp_path))}
    by_verdict = {}
    for url, row in rows.items():
        by_verdict.setdefault(row["verdict"], set()).add(url)
    assert by_verdict == {
        "link": {"/second-page", "/orphan"},
        "improve": {"/dull-title", "/far-down", "/long", "/original"},
        "merge": {"/original-2"},
        "prune": {"/forgotten", "/listed-with-none", "/has-a-lastmod"},
        "keep": {
            "/",
            "/popular",
            "/few",
            "/names-it",
            "/cited",
            "/new",
            "/updated",
            "/cup",
            "/kontakt",
            "/terms-of-use",
        },
        "unknown": {"/undated", "/hidden", "/guide/a", "/notes-1", "/notes-2"},
    }
    assert rows["/original-2"]["merge_into"] == "/original"
    assert (rows["/updated"]["published"], rows["/updated"]["modified"]) == (OLD, LAST_MONTH)
    assert (rows["/forgotten"]["clicks"], rows["/guide/a"]["clicks"]) == (0, None)
    assert "filtered" in rows["/guide/a"]["reason"]


def test_nothing_is_pruned_without_traffic_that_covers_it(blog, tmp_path):
    def pruned(**options):
        return {
            url for url, it in blog.column("content", "verdict", **options).items() if it == "prune"
        }

    assert pruned() == set()
    thousand = TRAFFIC | {f"/other-{it}": (1, 9, 3) for it in range(1_000 - len(TRAFFIC))}
    assert pruned(traffic=export(blog, tmp_path, thousand)) == {"/listed-with-none"}
    assert (
        pruned(traffic=export(blog, tmp_path, {"/popular": (5, 50, 2), "/few": (0, 1, 9)})) == set()
    )


def test_no_clicks_by_query_proves_nothing(blog, tmp_path):
    rows = f"{blog.origin}/popular,tea,900,9000,2\n{blog.origin}/forgotten,cups,0,1,50\n"
    (file := tmp_path / "queries.csv").write_text(f"page,query,clicks,impressions,position\n{rows}")
    assert blog.column("content", "verdict", traffic=file)["/forgotten"] == "unknown"


def test_a_visit_from_elsewhere_saves_a_page(blog, tmp_path):
    (tmp_path / "ga4.csv").write_text("Landing page,Sessions\n/forgotten,12\n")
    files = [export(blog, tmp_path), tmp_path / "ga4.csv"]
    assert blog.column("content", "verdict", traffic=files)["/forgotten"] == "keep"


@settings(max_examples=12)
@given(
    st.dictionaries(
        st.sampled_from([*TRAFFIC, "/forgotten", "/new", "/kontakt", "/cup"]),
        st.tuples(st.integers(0, 2), st.integers(2, 99), st.integers(1, 80)),
    )
)
def test_whatever_the_traffic_no_needed_new_or_visited_page_is_pruned(blog, tmp_path_factory, rows):
    rows |= {"/popular": TRAFFIC["/popular"]}
    found = blog.column(
        "content", "verdict", traffic=export(blog, tmp_path_factory.mktemp("t"), rows)
    )
    safe = {"/", "/new", "/undated", "/kontakt", "/terms-of-use", "/cup", "/updated"}
    safe |= {url for url, (clicks, shown, _) in rows.items() if clicks or shown >= 20}
    assert "prune" not in {found[it] for it in safe}


def test_a_page_within_reach_is_offered_links_on_its_own_queries(blog, tmp_path):
    assert blog.report("suggestions") == []
    (queries := tmp_path / "queries.csv").write_text(
        f"page,query,clicks,impressions,position\n{blog.origin}/second-page,waxing a chain,2,700,12\n"
    )
    (first,) = blog.report("suggestions", traffic=[export(blog, tmp_path), queries])
    assert (first["source"], first["target"]) == ("/names-it", "/second-page")
    assert first["anchor"] == "waxing a chain"


def test_explain_gives_the_verdict(blog, cli, tmp_path):
    said = cli("explain", blog.db, "/forgotten", "--traffic", export(blog, tmp_path)).stdout
    assert "Content\n  prune: The traffic files show no visit" in said
