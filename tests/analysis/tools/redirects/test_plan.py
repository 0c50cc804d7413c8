"""A site is relaunched, and an SEO reads the map."""

import json

import pytest

from tests.analysis.tools.redirects.maps import read_rows
from tests.rig.sites import (
    NOINDEX,
    a,
    canonical,
    file,
    hreflang,
    img,
    page,
    prose,
    redirect,
    status,
)
from tests.rig.web_servers import KINDS, free_origin, serving


def article(name, *links, title=None, text=None, **more):
    title = title or prose(f"title {name}", 3)
    return page(*links, title=title, h1=title, text=text or prose(name, 120), **more)


def product(name, sku, **more):
    markup = json.dumps(
        {"@context": "https://schema.org", "@type": "Product", "name": name, "sku": sku}
    )
    return article(name, head=f'<script type="application/ld+json">{markup}</script>', **more)


def site(routes, *unlinked, **more):
    return {"/": page(nav=[it for it in routes if it not in unlinked], **more), **routes}


@pytest.fixture
def plan(cli, tmp_path):
    def run(old, new, *options):
        run.said = cli("redirects", "plan", old.db, new.db, *options).stdout
        return read_rows(tmp_path / "redirects/redirect_map.csv", old.origin, new.origin)

    return run


def targets(rows):
    return {url: (it["new_url"], it["confidence"]) for url, it in rows.items() if url != "/"}


def test_each_page_and_file_gets_its_successor_on_another_host(crawl, plan):
    kettle = prose("kettle", 100)
    old = site(
        {
            "/post.php?id=1": article("brewing"),
            "/post.php?id=2": article("storing"),
            "/post.php?id=3": article("dropped"),
            "/kettle-1200": article("1200", title="Kettle 1200", text=f"{kettle} twelve"),
            "/kettle-1300": article("1300", title="Kettle 1300", text=f"{kettle} thirteen"),
            "/item/a": product("Teapot", "TP-0017"),
            "/about.html": article("about", title="About us"),
            "/files/guide.pdf": file("application/pdf", 20_000),
            "/files/2019.pdf": file("application/pdf", 30_000),
            "/files/gone.pdf": file("application/pdf", 40_000),
            "/former": redirect("/post.php?id=1"),
            "/login": page(head=NOINDEX),
        }
    )
    new = site(
        {
            "/q1": article("brewing"),
            "/q2": article("renamed", text=f"{prose('storing', 120)} {prose('more', 20)}"),
            "/q3": article("1200", title="Kettle 1200", text=f"{kettle} twelve"),
            "/q4": product("Iron pot", "tp-0017"),
            "/about/": article("rewritten", title="About us"),
            "/q5": article("fresh"),
            "/media/guide.pdf": file("application/pdf", 20_000),
            "/media/report.pdf": file("application/pdf", 30_000),
        }
    )
    rows = plan(crawl(old), crawl(new))
    assert targets(rows) == {
        "/post.php?id=1": ("/q1", "sure"),
        "/post.php?id=2": ("/q2", "sure"),
        "/post.php?id=3": ("", "none"),
        "/kettle-1200": ("/q3", "sure"),
        "/kettle-1300": ("", "none"),
        "/item/a": ("/q4", "sure"),
        "/about.html": ("/about/", "sure"),
        "/files/guide.pdf": ("/media/guide.pdf", "sure"),
        "/files/2019.pdf": ("/media/report.pdf", "likely"),
        "/files/gone.pdf": ("", "none"),
        "/former": ("/q1", "sure"),
    }
    assert rows["/post.php?id=1"]["evidence"] == "same title, same text"
    assert rows["/item/a"]["evidence"].startswith("same identifier tp0017")


def test_a_translation_goes_to_its_own_language_though_it_was_never_translated(crawl, plan):
    def pages(name):
        paths = {it: f"/{it}/{name}" for it in ("en", "de")}
        return site({it: article("tea", head=hreflang(**paths)) for it in paths.values()})

    rows = plan(crawl(pages("old")), crawl(pages("new")))
    assert targets(rows) == {"/en/old": ("/en/new", "sure"), "/de/old": ("/de/new", "sure")}


def test_a_page_without_a_successor_is_advised_its_listing_and_never_the_home_page(crawl, plan):
    def blog(folder, names):
        posts = {f"{folder}{it}": article(it, title=f"On {it}") for it in names}
        entries = "".join(
            f"<h2>{a(path, f'On {it}')}</h2>" for path, it in zip(posts, names, strict=True)
        )
        return {
            "/": page(folder, "/terms"),
            folder: page(title="Blog", h1="Blog", text="", body=entries),
            **posts,
        }

    names = ["oolong", "sencha", "assam", "matcha", "rooibos", "ceylon"]
    old = crawl(blog("/blog/", names) | {"/terms": article("terms")})
    new = crawl(blog("/news/", names[1:]) | {"/terms": redirect("/")})
    rows = plan(old, new)
    assert rows["/blog/"]["new_url"] == "/news/"
    assert [(rows[it]["new_url"], rows[it]["listing"]) for it in ("/blog/oolong", "/terms")] == [
        ("", "/news/"),
        ("", ""),
    ]
    assert rows["/terms"]["evidence"].endswith("answer 410")


def test_traffic_adds_urls_and_orders_the_map(crawl, plan, tmp_path):
    old = crawl(
        site(
            {
                "/a": article("a", "/a?sort=up", "/2019/green-tea-guide"),
                "/a?sort=up": article("a", head=canonical("/a")),
                "/b": article("b"),
            },
            "/a?sort=up",
        )
    )
    new = crawl(
        site(
            {
                "/x": article("a"),
                "/y": article("b"),
                "/guides/green-tea-guide": page(),
                "/p/pot-48213": page(),
            }
        )
    )
    clicks = {
        "/b": 5,
        "/2019/green-tea-guide": 50,
        "/item.php?id=48213": 30,
        "/a?sort=up": 2,
        "/lost": 13,
    }
    (tmp_path / "clicks.csv").write_text(
        "Page,Clicks\n" + "\n".join(f"{old.origin}{it},{count}" for it, count in clicks.items())
    )
    rows = plan(old, new, "--traffic", "clicks.csv")
    assert list(targets(rows).items())[:5] == [
        ("/2019/green-tea-guide", ("/guides/green-tea-guide", "likely")),
        ("/item.php?id=48213", ("/p/pot-48213", "likely")),
        ("/lost", ("", "none")),
        ("/b", ("/y", "sure")),
        ("/a?sort=up", ("/x", "sure")),
    ]
    assert "1 with none: give each its listing or 410 (13.0% of clicks)" in plan.said


def test_on_one_host_a_url_in_use_is_never_redirected(serve, crawl, plan, tmp_path):
    names = ["same", "reused", "hidden", "merged", "misled", "right"]
    server = serve(site({f"/{it}": article(it) for it in names}))
    old = crawl(server)
    server.routes = site(
        {
            "/same": article("same"),
            "/reused": article("another"),
            "/elsewhere": article("reused"),
            "/hidden": article("hidden", head=NOINDEX),
            "/merged": redirect("/same"),
            "/misled": redirect("/same"),
            "/found": article("misled"),
            "/right": redirect("/step"),
            "/step": redirect("/end"),
            "/end": article("right"),
        }
    )
    rows = plan(old, crawl(server))
    assert targets(rows) == {
        "/same": ("/same", "sure"),
        "/reused": ("/reused", "likely"),
        "/hidden": ("/hidden", "likely"),
        "/merged": ("/same", "likely"),
        "/misled": ("/found", "likely"),
        "/right": ("/end", "sure"),
    }
    assert rows["/reused"]["evidence"].endswith("the old page is more like /elsewhere")
    assert rows["/misled"]["evidence"].endswith("but it now redirects to /same")
    assert (tmp_path / "redirects/_redirects").read_text().splitlines()[2:] == [
        "/merged /same 301",
        "/misled /found 301",
        "/right /end 301",
    ]


def test_no_rule_sends_visitors_to_a_staging_copy(crawl, plan, tmp_path):
    old = crawl(site({"/a": article("a")}))
    new = crawl(site({"/b": article("a", head=NOINDEX)}, head=NOINDEX))
    for options, origin in (((), old.origin), (("--live", "new.test"), "https://new.test")):
        plan(old, new, *options)
        row = read_rows(tmp_path / "redirects/redirect_map.csv")[f"{old.origin}/a"]
        assert (row["new_url"], row["staging_url"]) == (f"{origin}/b", f"{new.origin}/b")
        assert ("is taken for a staging copy" in plan.said) == (not options)


@pytest.mark.parametrize("kind", KINDS)
def test_a_whole_migration_is_planned_edited_and_proved(kind, serve, crawl, plan, cli, tmp_path):
    def markup(name, *links):
        return f"<title>{name}</title><nav>{''.join(map(a, links))}</nav><main><h1>{name}</h1><p>{prose(name)}</p></main>"

    def files(paths):
        return {
            "index.html": markup("Home", *(f"/{it}" for it in paths.values())),
            **{it: markup(name) for name, it in paths.items()},
        }

    before = {it: f"blog/{it}.html" for it in ("a", "b", "c", "d e", "чай")} | {
        "team": "our team.html",
        "jobs": "jobs.html",
        "sale": "sale.html",
    }
    after = {it: path.replace("blog/", "news/") for it, path in before.items() if "/" in path} | {
        "team": "о нас.html"
    }
    (tmp_path / "none.csv").write_text("/unused")
    cli("redirects", "rules", "none.csv", "--out", "none")
    origin, crawls = free_origin(), []
    for paths in (before, after):
        with serving(kind, tmp_path / "none", files(paths), origin):
            crawls.append(crawl(serve({}), f"{origin}/"))
    plan(*crawls)
    assert "1 rule and 1 pattern" in plan.said
    edited = tmp_path / "redirects/redirect_map.csv"
    edited.write_bytes(edited.read_bytes().replace(b"/jobs.html,,", b"/jobs.html,410,"))
    assert (
        "2 rules and 1 pattern"
        in cli("redirects", "rules", edited, "--crawls", *(it.db for it in crawls)).stdout
    )
    with serving(kind, tmp_path / "redirects", files(after), origin):
        said = cli("redirects", "check", edited).stdout.splitlines()
    assert said[:2] == ["Safe: 7 of 9 URLs (77.8%).", "Gone as planned: 2 URLs."]
    assert (
        read_rows(tmp_path / "redirects/redirect_check.csv", origin)["/jobs.html"]["final_status"]
        == "410"
    )
    plan(*crawls)
    assert b"/jobs.html,410," in (tmp_path / "redirects/redirect_map.edited-1.csv").read_bytes()


def test_a_cut_crawl_is_said_to_be_one(serve, crawl, plan):
    server = serve(site({f"/{it}": page() for it in range(5)} | {"/gone": status(404)}))
    plan(crawl(server), crawl(server, max_pages=3))
    assert "The new crawl is not whole" in plan.said


def test_a_later_page_keeps_its_number_though_its_posts_have_shifted(crawl, plan):
    def blog(first, later, names):
        parts = [names[it : it + 4] for it in range(0, len(names), 4)]
        paths = [first, *(later.format(it) for it in range(2, len(parts) + 1))]
        routes = {f"/{it}": article(it, title=f"On {it}") for it in names}
        for path, its_names in zip(paths, parts, strict=True):
            entries = "".join(f"<h2>{a(f'/{it}', f'On {it}')}</h2>" for it in its_names)
            pager = [a(it, str(number)) for number, it in enumerate(paths, 1)]
            routes[path] = page(title="Blog", h1="Blog", text="", body=entries, nav=pager)
        return {"/": page(first), **routes}

    names = [prose(it, 1) for it in range(16)]
    rows = plan(
        crawl(blog("/blog/", "/blog/?page={}", names)),
        crawl(blog("/news/", "/news/page/{}/", names[:1] + names[5:])),
    )
    assert [rows[f"/blog/?page={it}"]["new_url"] for it in (2, 3, 4)] == [
        "/news/page/2/",
        "/news/page/3/",
        "",
    ]
    assert rows["/blog/?page=4"]["listing"] == "/news/"


def test_a_file_that_is_now_only_shown_is_still_there(serve, crawl, plan):
    server = serve({"/": page("/tea.png"), "/tea.png": file()})
    old = crawl(server)
    server.routes["/"] = page(body=img("/tea.png"))
    assert targets(plan(old, crawl(server))) == {"/tea.png": ("/tea.png", "sure")}


def test_identifiers_that_were_handed_out_anew_are_passed_over(crawl, plan):
    names = [
        f"{kind} {colour}" for kind in ("Jacket", "Boot", "Tent") for colour in ("red", "blue")
    ]

    def shop(folder, shift):
        return site(
            {
                f"/{folder}/{prose(folder + it, 1)}": product(
                    it, f"SKU{100 + (at + shift) % 6}", title=it
                )
                for at, it in enumerate(names)
            }
        )

    rows = plan(crawl(shop("old", 0)), crawl(shop("new", 1)))
    assert [(it["new_title"], it["confidence"]) for it in rows.values()] == [
        (it["old_title"], "sure") for it in rows.values()
    ]


def test_a_listing_may_be_named_by_a_parameter(crawl, plan):
    def shop(paths, names):
        routes = {f"/{it}": article(it, title=f"On {it}") for it in names}
        for path, its_names in zip(paths, (names[:4], names[4:]), strict=True):
            entries = "".join(f"<h2>{a(f'/{it}', f'On {it}')}</h2>" for it in its_names)
            routes[path] = page(title="Tea", h1="Tea", text="", body=entries, nav=paths)
        return {"/": page(paths[0]), **routes}

    names = [prose(it, 1) for it in range(9)]
    old = crawl(shop(["/list.php?kind=tea", "/list.php?kind=tea&page=2"], names))
    rows = plan(old, crawl(shop(["/tea/", "/tea/page/2/"], names[:-1])))
    assert rows[f"/{names[-1]}"]["listing"] == "/tea/"
