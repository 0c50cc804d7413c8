from tests.rig.sites import page, redirect

SET = ("Set-Cookie", "seen=1; Path=/")


def needs_cookie(then, otherwise):
    return lambda request: then if request.headers["Cookie"] == "seen=1" else otherwise


def test_a_page_behind_a_redirect_that_sets_a_cookie_is_reached(crawl):
    routes = {
        "/": needs_cookie(page("/self", "/round", "/meta"), redirect("/", 302, SET)),
        "/self": needs_cookie(page("/child"), redirect("/self", 302, SET)),
        "/round": needs_cookie(page(), redirect("/set?back=round", 302)),
        "/set?back=round": redirect("/round", 302, SET),
        "/meta": needs_cookie(page(), redirect("/refresh", 302)),
        "/refresh": page(head='<meta http-equiv="refresh" content="0; url=/meta">', headers=[SET]),
        "/child": needs_cookie(page(), redirect("/child", 302, SET)),
    }
    site = crawl(routes)
    assert site.pages == {"/", "/self", "/round", "/meta", "/child"}
    assert site.found("redirects") == {}


def test_a_cookie_does_not_change_later_pages(serve, crawl):
    def greeting(request):
        return page("/later", title="Hallo" if request.headers["Cookie"] else "Hello")

    routes = {
        "/": page("/?lang=de", "/switch"),
        "/?lang=de": page("/a", headers=[SET]),
        "/switch": redirect("/b", 302, SET),
    }
    server = serve({**routes, "*": greeting})
    site = crawl(server, concurrency=1)
    assert {site.urls[path]["title"] for path in ("/a", "/b", "/later")} == {"Hello"}
    assert not any(seen.headers["Cookie"] for seen in server.seen)


def test_a_loop_that_keeps_setting_cookies_is_still_a_loop(crawl):
    routes = {
        "/": page("/loop"),
        "/loop": lambda request: redirect("/loop", 302, ("Set-Cookie", f"n={request.nth}")),
    }
    assert crawl(routes).found("redirects") == {"redirect_loop": {"/loop"}}
