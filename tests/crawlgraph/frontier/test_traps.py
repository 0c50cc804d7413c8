import calendar
import re
import secrets
from urllib.parse import parse_qsl, urlencode

import pytest

from tests.rig.sites import a, page, plain, prose, redirect, sitemap


def number(request):
    return int((re.findall(r"\d+", request.path) or [0])[-1])


def months(request):
    n = number(request)
    name = calendar.month_name[n % 12 + 1]
    days = [f"/cal?day={n * 30 + day}" for day in range(5)] if "month" in request.path else []
    return page(
        f"/cal?month={n + 1}",
        f"/cal?month={max(n - 1, 0)}",
        *days,
        h1=f"{name} {n // 12}",
        text="No events.",
    )


def growing(request):
    return page("more/", h1="", text="The same page at any depth.")


def months_with_extras(request):
    n = number(request)
    extras = [f"/calendar.ics?month={n}", f"/cal-add/{n}", f"/logout?from={n}"]
    if ".ics" in request.path:
        return plain("BEGIN:VCALENDAR")
    return (
        redirect("/real")
        if "-add" in request.path
        else page(f"/cal/{n + 1}", *extras, h1=n, text="No events.")
    )


def relative_links(request):
    return page("about/", "shop/", "blog/", "help/", h1="", text="The same page at any depth.")


def session_ids(request):
    path, token = request.path.partition("?")[0], secrets.token_hex(12)
    links = [f"/cal{name}?sid={token}" for name in ("", "/a", "/b", "/c", "/d")]
    return page(*links, h1="", text=prose(path))


def facets(request):
    chosen = dict(parse_qsl(request.path.partition("?")[2]))
    links = [f"/cal?{urlencode(chosen | {facet: value})}" for facet in "abcdef" for value in "wxyz"]
    shown = [prose(n, 5) for n in range(12) if hash((n, *sorted(chosen.items()))) % 2]
    return page(*links, h1="Shoes", text=" ".join(shown))


@pytest.mark.parametrize(
    ("start", "trap", "pattern"),
    [
        ("/cal?month=9000", months, "/cal?*"),
        ("/cal/", growing, "/cal/more/more/more/more…"),
        ("/cal", session_ids, "/cal?*"),
        ("/cal", facets, "/cal?*"),
        ("/cal/1", months_with_extras, "/cal/*"),
        ("/cal/", relative_links, "/cal/…"),
    ],
    ids=[
        "calendar",
        "growing path",
        "session ids",
        "facets",
        "calendar with extras",
        "branching path",
    ],
)
def test_an_endless_site_ends_by_itself_and_the_pattern_is_named(crawl, start, trap, pattern):
    routes = {
        "/": page(start, "/real"),
        "/real": page(),
        "*": lambda it: trap(it) if it.path.startswith("/cal") else None,
    }
    site = crawl(routes, max_pages=5000)
    assert {row["reason"] for row in site.urls.values()} - {"action"} == {None, "trap"}
    assert pattern in {row["pattern"] for row in site.report("traps")}
    assert "/real" in site.pages
    assert not site.summary()["complete"]


def test_traps_can_be_turned_off_and_sitemap_urls_are_never_traps(crawl):
    routes = {"/": page("/cal/"), "*": growing}
    assert len(crawl(routes, traps="off", max_pages=30).pages) == 30
    repeating = "/cal/" + "more/" * 7
    assert repeating in crawl({**routes, "/sitemap.xml": sitemap(repeating)}).pages


@pytest.mark.slow
def test_five_thousand_products_that_differ_only_in_a_number_are_crawled_whole(crawl):
    def shop(request):
        n = number(request)
        if request.path.startswith("/item"):
            return page("/", h1=f"Product {n}", text=f"It costs {n * 3} euros and ships at once.")
        if request.path.startswith("/list"):
            items = [a(f"/item?id={n * 10 + k}", "Product") for k in range(10)]
            return page(*items, f"/list?page={min(n + 1, 499)}", h1="Products", text="")
        return None

    later_half = sitemap(*(f"/item?id={n}" for n in range(2000, 5000)))
    site = crawl({"/": page("/list?page=0"), "/sitemap.xml": later_half, "*": shop})
    assert len(site.pages) == 1 + 500 + 5000


@pytest.mark.slow
def test_long_pagination_and_a_dated_archive_are_crawled_whole(crawl):
    def news(request):
        n = number(request)
        if request.path.startswith("/page/"):
            return page(f"/page/{min(n + 1, 4999)}", h1="News", text=prose(n, 12))
        if request.path.startswith("/2020/"):
            return page(f"/2020/{min(n + 1, 400)}/", f"/story/{n}", h1=f"Day {n}", text="Stories")
        return page() if request.path.startswith("/story") else None

    site = crawl({"/": page("/page/0", "/2020/1/"), "*": news})
    assert len(site.pages) == 1 + 5000 + 400 + 400


def test_a_mirror_of_the_site_is_no_trap(crawl):
    def mirrored(request):
        region, _, n = request.path[1:].partition("/")
        children = [f"/{region}/{k}" for k in (2 * int(n), 2 * int(n) + 1) if k <= 400]
        return page(*children, h1="", text=prose(n))

    routes = {f"/{region}/{n}": mirrored for region in ("us", "gb") for n in range(1, 401)}
    assert crawl({"/": page("/us/1", "/gb/1"), **routes}).pages == {"/", *routes}
