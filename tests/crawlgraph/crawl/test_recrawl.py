import sqlite3
from contextlib import closing

import pytest

from tests.rig.runner import query
from tests.rig.server import Reply
from tests.rig.sites import (
    NOINDEX,
    a,
    cacheable,
    canonical,
    copy,
    hreflang,
    page,
    prose,
    sitemap,
    tree,
)


def asked_if_changed(server):
    return {
        it.path
        for it in server.seen
        if it.headers["If-None-Match"] or it.headers["If-Modified-Since"]
    }


RICH = page(
    "/same",
    a("/gone", "Gone", rel="nofollow"),
    "http://[bad",
    head=hreflang(en="/rich", de="/same")
    + '<link rel="next" href="/same"><script type="application/ld+json">{"@type": "Product"}</script>',
    body='<img src="/a.png">',
    footer=["/"],
    headers=[("Link", '</rich>; rel="canonical"')],
)


def site():
    routes = {
        "/": page(
            "/same",
            "/edited",
            "/rich",
            "/dropped",
            "/noindex",
            "/variant",
            "/misdirected",
            "/hidden",
            "/shown",
        ),
        "/same": copy(prose("same")),
        "/edited": page("/same"),
        "/rich": RICH,
        "/dropped": page(),
        "/noindex": page(head=NOINDEX),
        "/variant": copy(prose("same"), head=canonical("/same")),
        "/misdirected": page(head=canonical("/same")),
        "/hidden": page(),
        "/shown": page(headers=[("X-Robots-Tag", "noindex")]),
    }
    return {
        path: cacheable(route, "Last-Modified" if path == "/same" else "ETag")
        for path, route in routes.items()
    }


def test_a_recrawl_equals_a_full_crawl_of_the_pages_that_were_indexable(serve, crawl, tmp_path):
    server = serve(site())
    first = crawl(server, extract="title=title::text")
    listed = tmp_path / "urls.txt"
    listed.write_text(
        "\n".join(url for url, it in first.column("pages", "indexable").items() if it)
    )
    changes = {
        "/": page("/same", "/edited", "/rich", "/hidden", "/shown"),
        "/edited": page("/new", title="Edited"),
        "/new": page(),
        "/hidden": page(headers=[("X-Robots-Tag", "noindex")]),
        "/shown": page(),
    }
    server.routes |= {path: cacheable(route) for path, route in changes.items()}
    again = crawl(server, since=first.db, extract="title=title::text")
    first.db.unlink()
    full = crawl(server, urls=listed, extract="title=title::text")

    assert "had not changed: 4." in again.log
    assert again.reports(tmp_path / "again") == full.reports(tmp_path / "full")
    assert again.links("/rich") == full.links("/rich")
    assert again.found("orphans")["orphan"] == {"/dropped", "/misdirected"}
    assert (again.urls["/hidden"]["noindex"], again.urls["/shown"]["noindex"]) == (1, 0)


def test_a_site_large_enough_for_the_parse_pool_is_carried_over_whole(serve, crawl):
    server = serve({path: cacheable(route) for path, route in tree(500).items()})
    first = crawl(server)
    again = crawl(server, since=first.db, delay=0.002)
    assert "had not changed: 499." in again.log  # The root is always downloaded.
    everything = "SELECT * FROM links JOIN (SELECT url, title, simhash FROM pages) ON url = source ORDER BY 1, 2"
    assert query(again.db, everything) == query(first.db, everything)


def test_alternates_that_a_sitemap_gave_are_not_carried_over(serve, crawl):
    def with_alternates(request):
        entry = f'<url><loc>{request.origin}%s</loc><x:link rel="alternate" hreflang="de" href="{request.origin}/de"/></url>'
        return Reply(
            f'<urlset xmlns:x="http://www.w3.org/1999/xhtml">{entry % "/en"}{entry % "/de"}</urlset>',
            type="text/xml",
        )

    server = serve(
        {
            "/": page("/en", "/de"),
            "/en": cacheable(page()),
            "/de": cacheable(page()),
            "/sitemap.xml": with_alternates,
        }
    )
    first = crawl(server)
    server.routes["/sitemap.xml"] = sitemap("/en", "/de")
    assert first.urls["/en"]["hreflang"]
    assert crawl(server, since=first.db).urls["/en"]["hreflang"] is None


@pytest.mark.parametrize("change", [{"content": "p"}, {"extract": "x=h1::text"}, {}])
def test_no_validators_are_sent_when_pages_would_be_read_differently(serve, crawl, change):
    server = serve(site())
    first = crawl(server)
    if not change:
        with closing(sqlite3.connect(first.db)) as file, file:
            file.execute("""UPDATE metadata SET value = '"older"' WHERE name = 'extractor'""")
    assert "downloaded again" in crawl(server, since=first.db, **change).log
    assert asked_if_changed(server) == set()


def test_last_is_the_newest_finished_crawl_of_the_same_site(serve, cli, tmp_path):
    server, other = serve(site()), serve(site())
    assert "no earlier crawl" in cli("crawl", server.url, "--since", "last", "--db", "a.db").stderr
    cli("crawl", other.url, "--db", "b.db")
    cli("crawl", server.url, "--db", "trial.db", "--max-pages", 1)
    assert "a.db" in cli("crawl", server.url, "--since", "last", "--db", "c.db").stderr
    cli("crawl", server.url)
    assert "Z.db\n" in cli("crawl", server.url, "--since", "last", "--db", "d.db").stderr
    newest = tmp_path / "d.db"
    assert {"/same", "/rich"} <= asked_if_changed(server)
    assert query(newest, "SELECT status FROM pages WHERE url LIKE '%/same'") == [{"status": 200}]
    assert "not of example.test" in cli("crawl", "example.test", "--since", "a.db", exits=2).stderr
    assert "does not exist" in cli("crawl", server.url, "--since", "none.db", exits=1).stderr


def test_no_page_is_carried_over_through_a_users_pipeline(serve, crawl):
    server = serve({"/": cacheable(page("/a")), "/a": cacheable(page(title="A"))})
    tagging = {"ITEM_PIPELINES": '{"tests.rig.components.Tagger": 300}'}
    first = crawl(server, settings=tagging)
    again, without = crawl(server, settings=tagging, since=first.db), crawl(server, since=first.db)
    assert [it.urls["/a"]["title"] for it in (first, again, without)] == ["A [EN]", "A [EN]", "A"]
