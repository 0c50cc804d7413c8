import calendar
import random
import re
import time
from dataclasses import replace
from urllib.parse import parse_qsl, quote, urlencode

import pytest

from tests.rig.server import Reply
from tests.rig.sites import NOINDEX, a, page, plain, prose, redirect, sitemap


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


def facets(request):
    chosen = dict(parse_qsl(request.path.partition("?")[2]))
    links = [f"/cal?{urlencode(chosen | {facet: value})}" for facet in "abcdef" for value in "wxyz"]
    pick = random.Random(str(sorted(chosen.items()))).random
    shown = [prose(n, 5) for n in range(12) if pick() < 0.5]
    return page(*links, h1="Shoes", text=" ".join(shown))


def word_facets(request):
    chosen = request.path.split("/")[2:-1]
    words = ["red", "blue", "green", "wool", "silk", "small", "large", "cheap", "new"]
    shown = [n for n in range(40) if all(random.Random(f"{n}{it}").random() < 0.7 for it in chosen)]
    tiles = "".join(f"<p>{a('/real', prose(n, 3))}</p><p>{n + 20} euros</p>" for n in shown[:12])
    links = [f"{request.path}{word}/" for word in words if word not in chosen]
    return page(*links, h1=f"Shoes {' '.join(chosen)}", text=f"{len(shown)} results", body=tiles)


MONATE = [
    "januar",
    "februar",
    "maerz",
    "april",
    "mai",
    "juni",
    "juli",
    "august",
    "september",
    "oktober",
    "november",
    "dezember",
]


def german_months(request):
    _, _, year, name, _ = request.path.split("/")
    later = int(year) * 12 + MONATE.index(name) + 1
    link = a(f"/cal/{later // 12}/{MONATE[later % 12]}/", f"{MONATE[later % 12]} {later // 12}")
    return page(link, h1=f"{name} {year}", text=f"Keine Termine im {name.title()} {year}.")


def request_ids(request):
    stamp = f"Request {prose(request.time, 1)} took {request.time % 1:.4f} s at {time.ctime()}."
    return page(f"/cal/{number(request) + 1}", h1="Events", text=f"No events. {stamp}")


@pytest.mark.parametrize(
    ("start", "trap", "pattern", "most"),
    [
        ("/cal?month=9000", months, "/cal?day=*", 900),
        ("/cal/", growing, "*/more/*", 300),
        ("/cal", facets, "*?f=*", 1500),
        ("/cal/1", months_with_extras, "*/cal/*", 700),
        ("/cal/", relative_links, "*/cal/*", 600),
        ("/cal/", word_facets, "*/cal/*", 2500),
        ("/cal/2027/januar/", german_months, "*/cal/*", 400),
        ("/cal/1", request_ids, "*/cal/*", 700),
    ],
    ids=lambda it: getattr(it, "__name__", ""),
)
def test_an_endless_site_ends_by_itself_and_the_pattern_is_named(crawl, start, trap, pattern, most):
    routes = {
        "/": page(start, "/real"),
        "/real": page(),
        "*": lambda it: trap(it) if it.path.startswith("/cal") else None,
    }
    # The six facets are alike, so the order of the answers decides which of them are named.
    site = crawl(routes, concurrency=1) if trap in (facets, word_facets) else crawl(routes)
    assert len(site.pages) < most
    assert "/real" in site.pages
    rows = site.report("traps")
    assert (pattern, "crawl_trap") in {(row["pattern"], row["issue"]) for row in rows}
    # Views of a page leave the crawl complete. Any other indexable page might have mattered.
    assert site.summary()["complete"] == (trap is facets)


def test_a_clock_is_no_news_though_the_site_answers_many_times_a_second(crawl):
    began = []

    def with_a_clock(request):
        time.sleep(0.003)  # The clock first ticks after about 250 pages.
        if number(request) == 60:
            began.append(request.time)
        seconds = int(request.time - began[0]) if began else 0
        stamp = f"Request {prose(request.time, 1)} was served at 12:00:{seconds:02}."
        return page(f"/cal/{number(request) + 1}", h1="Events", text=f"No events. {stamp}")

    site = crawl({"/": page("/cal/1"), "*": lambda it: "/cal" in it.path and with_a_clock(it)})
    assert len(site.pages) < 500


def test_facets_end_at_any_pace_and_only_they_are_named(crawl):
    site = crawl(
        {"/": page("/cal"), "*": lambda it: facets(it) if it.path.startswith("/cal") else None},
        concurrency=16,
    )
    assert len(site.pages) < 1500
    named = {(row["pattern"], row["issue"]) for row in site.report("traps")}
    assert set() < named <= {(f"*?{facet}=*", "crawl_trap") for facet in "abcdef"}
    assert site.summary()["complete"]


def wiki(request):
    path, _, query = request.path.partition("?")
    if path.startswith("/wiki/") and (n := number(request)) < 120:
        tools = [a(f"/w?title={n}&action={it}", it) for it in ("edit", "history", "info")]
        tools.append(a(f"/w?title=Login&returnto={n}", "Log in"))
        red = a(f"/w?title=Unwritten{n}&action=edit", f"Unwritten {n}") * (n % 10 == 0)
        cited = f"<p>The figures are all in {a(f'/w?title={n}&oldid=1', 'this report')}.</p>"
        children = [a(f"/wiki/{k}", f"Article {k}") for k in (2 * n + 1, 2 * n + 2) if k < 120]
        return page(
            *children, red or "/", nav=tools, body=cited + a(f"/w?title={n}&section=1", "edit")
        )
    if path == "/w":
        more = [f"/w?title=Login&returnto={quote(query)}", f"/w?{query}&limit=50"]
        return page(*more, "/wiki/119", head=NOINDEX)
    return None


@pytest.fixture(scope="module")
def wiki_server(serve):
    listed = sitemap("/w?title=7&action=info", "/lost")
    return serve({"/": page("/wiki/0"), "/sitemap.xml": listed, "/lost": page(), "*": wiki})


@pytest.fixture(scope="module")
def wiki_crawl(wiki_server, crawl):
    return crawl(wiki_server, concurrency=16)


def test_tools_are_sampled_and_the_crawl_is_complete(wiki_crawl):
    assert {f"/wiki/{n}" for n in range(120)} <= wiki_crawl.pages
    assert len(wiki_crawl.pages) < 420
    summary = wiki_crawl.summary()
    assert (summary["complete"], summary["unread"]) == (True, 0)
    assert {(row["reason"], row["issue"]) for row in wiki_crawl.report("traps")} == {
        ("sampled", None)
    }
    assert wiki_crawl.found("orphans")["orphan"] == {"/lost"}


def test_what_a_sitemap_or_an_author_names_is_never_sampled(wiki_crawl):
    red_links = {f"/w?title=Unwritten{n}&action=edit" for n in range(0, 120, 10)}
    in_sentences = {f"/w?title={n}&oldid=1" for n in range(120)}
    assert {"/w?title=7&action=info", *red_links, *in_sentences} <= wiki_crawl.pages
    assert sum("section" in url for url in wiki_crawl.pages) < 40


def test_the_sample_does_not_depend_on_the_pace(wiki_server, wiki_crawl, crawl):
    assert crawl(wiki_server, concurrency=1).pages == wiki_crawl.pages


def test_a_budget_buys_content_first(wiki_server, crawl):
    # While an article's answer is late, other requests in flight can only go to tools.
    site = crawl(wiki_server, max_pages=140, concurrency=1)
    assert {f"/wiki/{n}" for n in range(120)} <= site.pages


def test_what_was_learnt_outlasts_resumes_that_are_each_shorter_than_a_sample(serve, crawl):
    server = serve({"/": page(nav=[f"/login?to={n}" for n in range(400)]), "*": page(head=NOINDEX)})
    site = crawl(server, max_pages=40)
    assert not site.summary()["complete"]
    assert crawl(server, db=site.db, max_pages=80).summary()["complete"]


def test_a_rare_kind_of_content_among_the_tools_is_found(crawl):
    def script(request):
        query = dict(parse_qsl(request.path.partition("?")[2]))
        if query.get("view") == "index":
            return page(*(f"/s?view=article&id={n}" for n in range(12)), head=NOINDEX)
        return query and page(head=NOINDEX * (query["view"] != "article"))

    logins = [f"/s?view=login&id={n}" for n in range(300)]
    hubs = [f"/s?view=index&id={n}" for n in range(10)]
    site = crawl({"/": page(nav=logins + hubs), "*": lambda it: script(it) or None})
    assert {f"/s?view=article&id={n}" for n in range(12)} <= site.pages


FOLDERS = ["bay", "cove", "dune", "fen", "glen", "heath", "isle", "loch", "moor", "tarn"]
LINKED = [f"{folder}:{name}" for folder in FOLDERS for name in "abcdefgh"]
UNLINKED = ["bay:notes", "fen:notes"] + [
    f"team:{role}:{place}:minutes" for role in ("ops", "dev") for place in ("north", "south")
]


def wiki_in_one_script(request):
    """Each page has its own copy of the index, a tree that opens one branch at a time."""
    query = dict(parse_qsl(request.path.partition("?")[2]))
    name = query["id"]
    tools = [f"/w?id={name}&do={it}" for it in ("edit", "history", "login", "index")]
    if len(query) == 1:
        return page(nav=tools)
    if query.get("do", "index") != "index":
        return page(nav=tools, head=NOINDEX)
    opened, links = query.get("branch", "").split(":"), []
    for parts in (it.split(":") for it in LINKED + UNLINKED):
        for depth in range(1, len(parts) + 1):
            if parts[: depth - 1] == opened[: depth - 1]:
                start = "/w?id=" if depth == len(parts) else f"/w?id={name}&branch="
                links.append(start + ":".join(parts[:depth]))
    return page(*dict.fromkeys(links), nav=tools, head=NOINDEX)


def test_pages_that_only_a_noindex_tree_lists_are_found_and_its_copies_are_sampled(crawl):
    home = page(*(a(f"/w?id={it}", it) for it in LINKED))
    site = crawl({"/": home, "*": lambda it: wiki_in_one_script(it) if "id=" in it.path else None})
    assert {f"/w?id={it}" for it in LINKED + UNLINKED} <= site.pages
    assert len(site.pages) < 700
    assert {row["pattern"] for row in site.report("traps")} <= {"/w?do=*", "/w?branch=*"}
    assert site.summary()["complete"]


def filtered_listing(request):
    """Only its first pages and filters say anything new, and each links to the next page alone."""
    query = dict(parse_qsl(request.path.partition("?")[2]))
    n = int(query.get("page", 1))
    links = [f"/shop?{urlencode(query | {'page': min(n + 1, 60)})}"]
    if n == 1:
        links += [f"/shop?size={size}" for size in range(40)]
    is_new = len(query) == 1 and (n == 2 or query.get("size") == "0")
    return page(*links, h1="Shoes", text=prose(request.path) if is_new else "All our shoes.")


def test_a_listing_is_read_to_its_last_page_while_its_filtered_pages_are_sampled(crawl):
    site = crawl(
        {"/": page("/shop"), "*": lambda it: filtered_listing(it) if "shop" in it.path else None}
    )
    assert {f"/shop?page={n}" for n in range(2, 61)} <= site.pages
    assert len(site.pages) < 500
    assert site.summary()["complete"]


def test_noindex_pages_that_lead_to_content_and_a_staging_copy_are_crawled_whole(crawl):
    def archive(request):
        n = number(request)
        if request.path.startswith("/tag"):
            return page(f"/tag?page={min(n + 1, 99)}", f"/post/{n}", head=NOINDEX)
        return page() if request.path.startswith("/post") else None

    assert len(crawl({"/": page("/tag?page=0"), "*": archive}).pages) == 201
    items = {f"/item?id={n}": page(head=NOINDEX) for n in range(100)}
    assert len(crawl({"/": page(nav=items, head=NOINDEX), **items}).pages) == 101


def test_every_dead_link_on_a_content_page_is_checked(crawl):
    dead = [f"/old?id={n}" for n in range(250)]
    assert len(crawl({"/": page(nav=dead)}).report("broken_links")) == 250


def weather(request):
    date = [int(part) for part in re.findall(r"\d+", request.path)]
    if len(date) < 3:
        below = [range(2018, 2026), range(1, 13), range(1, 29)][len(date)]
        return page(*(a(f"{request.path}{n}/", str(n)) for n in below), h1="Weather", text="")
    pick = random.Random(request.path).randrange
    cells = "".join(f"<tr><th>{it}<td>{pick(30)}" for it in ("High", "Low", "Rain"))
    return page(h1="Weather on {}-{}-{}".format(*date), text="", body=f"<table>{cells}</table>")


def comic(request):
    n = number(request)
    strip = f'<img src="/strips/{n}.png" alt="{prose(n, 8)}">'
    return page(a(f"/weather/{min(n + 1, 999)}", "Next"), h1=f"Strip {n}", text="", body=strip)


def papers(request):
    n = number(request)
    if request.path.endswith(".pdf"):
        return Reply("%PDF", type="application/pdf")
    links = [a(f"/weather/{n}.pdf", "Download"), a(f"/weather/?page={min(n + 1, 499)}", "Next")]
    return page(*links, h1="Papers", text="")


@pytest.mark.slow
@pytest.mark.parametrize(("make", "pages"), [(weather, 2793), (comic, 1000), (papers, 500)])
def test_finite_sites_that_look_endless_are_crawled_whole(crawl, make, pages):
    site = crawl(
        {"/": page("/weather/"), "*": lambda it: make(it) if "weather" in it.path else None}
    )
    assert len(site.pages) == 1 + pages
    assert site.report("traps") == []


@pytest.mark.slow
def test_progress_names_what_fills_the_queue_and_a_resume_can_exclude_it(serve, crawl):
    def endless(request):
        n = number(request)
        return replace(page(f"/feed?at={2 * n}", f"/feed?at={2 * n + 1}")(request), wait=0.003)

    server = serve(
        {"/": page("/feed?at=1", "/x"), "*": lambda it: endless(it) if "feed" in it.path else None}
    )
    site = crawl(server, max_pages=900, concurrency=1, exclude="/x$")
    (advised,) = set(
        re.findall(r"mostly /feed\?at=\*, which --exclude '(.*)' would stop", site.log)
    )
    resumed = crawl(server, db=site.db, exclude=advised)
    assert resumed.pages == site.pages
    assert resumed.outcome("/x") == ("skipped", "exclude")
    assert resumed.summary()["complete"]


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
