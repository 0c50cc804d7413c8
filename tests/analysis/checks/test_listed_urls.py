from tests.rig.sites import NOINDEX, page, redirect, status


def test_old_urls_that_fail_are_findings_and_fail_the_gate(crawl, cli, tmp_path):
    old = {
        "/old/blue-teapot": status(404),
        "/old/sale": redirect("/"),
        "/item.php?id=3": redirect("/", 302),
        "/old/red-teapot": redirect("/shop/blue-teapot"),
        "/old/hidden": redirect("/hidden"),
        "/old/for-now": redirect("/shop/red-teapot", 302),
        "/old/retired": status(410),
        "/old/right": redirect("/shop/red-teapot"),
        "/index.html": redirect("/"),
    }
    pages = {"/shop/blue-teapot": page("/"), "/shop/red-teapot": page("/")}
    (listed := tmp_path / "old.txt").write_text("\n".join(old))
    site = crawl({"/": page(*pages), "/hidden": page(head=NOINDEX)} | pages | old, urls=listed)
    assert site.found("listed_urls") == {
        "listed_url_broken": {"/old/blue-teapot"},
        "listed_url_sent_home": {"/old/sale", "/item.php?id=3"},
        "listed_url_misdirected": {"/old/red-teapot", "/old/hidden", "/old/for-now"},
    }
    assert site.column("listed_urls", "detail")["/old/red-teapot"] == (
        "redirects to /shop/blue-teapot, though it seems to mean /shop/red-teapot"
    )
    (fix,) = (it for it in site.report("fixes") if it["issue"] == "listed_url_broken")
    assert (fix["priority"], fix["action"], fix["replacement"]) == (
        "high",
        "add-redirect",
        "/shop/blue-teapot",
    )
    failing = cli("analyze", site.db, "--fail-on", "high", exits=3).stderr
    assert all(it in failing for it in site.found("listed_urls"))


def test_a_page_that_a_recrawl_finds_deleted_is_no_listed_url(serve, crawl):
    server = serve({"/": page("/a"), "/a": page("/")})
    earlier = crawl(server)
    server.routes = {"/": page()}
    later = crawl(server, since=earlier.db)
    assert later.outcome("/a") == ("fetched", 404)
    assert later.found("listed_urls") == {}
