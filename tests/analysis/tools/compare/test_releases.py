"""A release is compared with the live site, and an SEO decides whether it may ship."""

import csv
import json

import pytest
from parsel import Selector

from analysis import compare
from analysis.model.columns import as_dicts
from analysis.output.changes import in_words
from tests.rig.files import stored
from tests.rig.sites import (
    NOINDEX,
    a,
    canonical,
    img,
    page,
    plain,
    prose,
    redirect,
    sitemap,
    status,
)


def article(name, *links, **more):
    """It says the same at any URL."""
    words = {it: prose(f"{it} {name}", 3) for it in ("title", "h1", "description")}
    return page(*links, **(words | {"text": prose(name, 80)} | more))


def compared(old, new, **options):
    with compare(old.db, new.db, **options) as result:
        tables = {
            it: new.short(old.short(list(as_dicts(getattr(result, it)))))
            for it in ("changes", "causes", "tickets")
        }
        return tables | {
            "summary": result.summary,
            "lines": in_words(result.summary),
            "failing": result.failing,
        }


def manual(guides="/guide/", is_edited=False):
    """Four sections. Each guide has faults of its own: no description, a dead link and image."""
    sections = {name: f"/{name}/" for name in ("api", "faq", "news")} | {"guide": guides}
    menu = [a(path, name) for name, path in sections.items() if not (is_edited and name == "news")]
    routes = {"/": article("home", "/faq/", nav=menu)}
    for name, folder in sections.items():
        head = NOINDEX * (is_edited and name == "faq")
        more = (
            {"description": "", "body": img("lost.png") + a("lost") + a("0#lost")}
            if name == "guide"
            else {}
        )
        routes[folder] = article(
            name, *(f"{folder}{it}" for it in range(12)), "/news/", nav=menu, head=head
        )
        routes |= {
            f"{folder}{it}": article(f"{name} {it}", nav=menu, head=head, **more)
            for it in range(12)
        }
    for source, words, target in (
        ("/api/1", "Sessions", "/api/5"),
        ("/api/2", "Engines", "/api/6"),
    ):
        routes[source] = article(source, a(target + "x" * is_edited, words), nav=menu)
    # One link has been left to redirect.
    return routes | {"/news/3": article("news 3", "/guide/3", nav=menu)}


def test_the_causes_are_the_edits_and_the_worst_come_first(serve, crawl):
    server = serve(manual())
    old = crawl(server)
    moved = {it: redirect(it.replace("guide", "howto")) for it in server.routes if "guide" in it}
    server.routes = manual("/howto/", is_edited=True) | moved
    result = compared(old, crawl(server), fail_on="high")
    causes = [(it["harm"], it["cause"]) for it in result["causes"]]
    assert causes == [
        ("high", "a noindex was added to 13 URLs under /faq/"),
        ("high", "the content link “Engines” on /api/2 was changed from /api/6 to /api/6x"),
        ("high", "the content link “Sessions” on /api/1 was changed from /api/5 to /api/5x"),
        ("medium", "the pages under /guide/ were moved to /howto/"),
        ("medium", "the nav link “news” to /news/ was removed from 53 pages"),
    ]
    assert result["lines"][:3] == [
        "Verdict: unsafe.",
        "- New high issue: became noindex, at 13 URLs, such as /faq/.",
        "- New high issue: broken link, at /api/5x and /api/6x.",
    ]


@pytest.mark.parametrize(
    ("answer", "verdict", "failing"),
    [
        (redirect, "safe", []),
        (lambda to: redirect(to, 302), "review", []),
        (lambda _: status(404), "unsafe", ["broken_link", "moved_without_redirect"]),
        (lambda _: redirect("/"), "unsafe", ["moved_without_redirect"]),
    ],
)
def test_a_moved_page_is_one_change_and_keeps_its_old_issues(
    serve, crawl, answer, verdict, failing
):
    server = serve(manual())
    old = crawl(server)
    moves = {it: it.replace("guide", "howto") for it in server.routes if "guide" in it}
    server.routes = manual("/howto/") | {it: answer(to) for it, to in moves.items()}
    result = compared(old, crawl(server, since=old.db), fail_on="high")
    changes = result["changes"]
    assert {it["old"]: it["new"] for it in changes if it["change"] == "moved"} == moves
    assert {it["change"] for it in changes} <= {"moved", "new_issue"} | (
        {"rank"} if failing else set()
    )
    assert (result["summary"]["verdict"], result["failing"]) == (verdict, failing)
    assert len(result["causes"]) == 1


def test_a_move_whose_redirects_were_not_seen_needs_review_and_passes_the_gate(serve, crawl):
    server = serve({"/": article("home", "/a"), "/a": article("a")})
    old = crawl(server)
    server.routes = {"/": article("home", "/b"), "/b": article("a", text=prose("a", 84))}
    result = compared(old, crawl(server), fail_on="high")
    assert [it["cause"] for it in result["changes"] if it["change"] == "moved"] == [
        "/a was moved to /b"
    ]
    assert (result["summary"]["verdict"], result["failing"]) == ("review", [])
    assert "the crawl did not request the old URL: /a." in result["lines"][1]


def test_a_new_product_with_its_familys_description_has_not_moved(tmp_path):
    def shop(*models):
        kettles = {
            f"/{it}": page(title=f"Kettle {it}", h1=f"Kettle {it}", text=prose("kettle", 200))
            for it in models
        }
        return stored({"/": page(*kettles), **kettles}, tmp_path / f"{models[1]}.db")

    changes = {it["change"] for it in compared(shop(1100, 1200), shop(1100, 1300))["changes"]}
    assert (changes & {"added", "removed", "moved"}) == {"added", "removed"}


def test_a_new_page_does_not_make_its_templates_old_fault_new(crawl):
    def site(count):
        pages = {
            f"/{it}": article(it, nav=["/", "/gone"], body=img("/lost.png")) for it in range(count)
        }
        return crawl({"/": article("home", *pages), **pages})

    result = compared(site(6), site(7), fail_on="medium")
    assert (result["summary"]["verdict"], result["failing"]) == ("safe", [])


def blog(count, **more):
    posts = {f"/post/{it}": article(it, "/", **(more if it < 41 else {})) for it in range(count)}
    return {"/": article("home", nav=posts), **posts}


def test_lost_titles_are_unsafe_whatever_else_was_gained(crawl, cli, tmp_path):
    old, new = crawl(blog(45)), crawl(blog(46, title=""))
    lines = cli("compare", old.db, new.db, "--out", "out").stdout.splitlines()
    assert lines[:3] == [
        "Verdict: unsafe.",
        "- New high issue: missing title, at 41 URLs, such as /post/0.",
        "The title was removed from 41 pages under /post/: 41 new issues.",
    ]
    summary = json.loads((tmp_path / "out/changes.json").read_text())
    assert (summary["verdict"], summary["reasons"]) == ("unsafe", [lines[1][2:]])
    assert (
        lines[1][2:]
        == Selector((tmp_path / "out/changes.html").read_text())
        .css(".verdict li")
        .xpath("string()")
        .get()
    )


def test_a_new_post_is_safe_and_a_lost_section_is_not(crawl):
    small, large, larger = (crawl(blog(it)) for it in (20, 45, 46))
    assert compared(large, larger)["summary"]["verdict"] == "safe"
    assert compared(larger, large)["summary"]["verdict"] == "review"
    assert compared(large, small)["lines"][:2] == [
        "Verdict: unsafe.",
        "- Gone from the site, and not seen to redirect to a successor: 25 pages, such as /post/20.",
    ]


MARKED_UP = '<script type="application/ld+json">{"@type": "WebPage"}</script>'


@pytest.mark.parametrize(
    ("edit", "verdict", "cause"),
    [
        ({"text": "Loading"}, "unsafe", "most of the text was removed from 12 pages under /post/"),
        (
            {"head": MARKED_UP + canonical("/")},
            "unsafe",
            "a canonical was added to 12 pages under /post/",
        ),
        ({"head": ""}, "review", "the structured data was removed from 12 pages under /post/"),
    ],
)
def test_a_template_that_broke_is_not_safe(crawl, edit, verdict, cause):
    result = compared(
        crawl(blog(12, head=MARKED_UP)), crawl(blog(12, **{"head": MARKED_UP} | edit))
    )
    assert (result["summary"]["verdict"], result["causes"][0]["cause"]) == (verdict, cause)


def test_a_nofollow_on_a_listing_is_one_edit(crawl):
    def site(head):
        posts = {f"/post/{it}": article(it, "/") for it in range(12)}
        return crawl(
            {"/": article("home", "/all"), "/all": article("all", *posts, head=head), **posts}
        )

    result = compared(site(""), site('<meta name="robots" content="nofollow">'))
    assert result["causes"][0]["cause"] == "a nofollow was added to /all"
    assert result["summary"]["verdict"] == "unsafe"


def test_a_staging_copy_that_names_the_live_host_has_not_changed(serve, crawl):
    live = serve({})
    paths = ["/", *(f"/{it}" for it in range(10)), "/orphan"]
    live.routes = {
        it: article(it, *paths[:-1], head=canonical(live.origin + it)) for it in paths
    } | {
        "/robots.txt": plain(f"Sitemap: {live.origin}/pages.xml"),
        "/pages.xml": sitemap(*(live.origin + it for it in [*paths[:5], "/orphan", "/gone"])),
    }
    old = crawl(live)
    live.seen.clear()
    assert compared(old, crawl(live.routes))["lines"][0] == "Verdict: safe. Nothing changed."
    assert live.seen == []


def test_a_crawl_that_was_cut_short_shows_no_change(serve, crawl, cli, tmp_path):
    routes = {f"/{it}": article(it, f"/{it + 1}", title=f"Title {it % 10}") for it in range(20)}
    server = serve({"/": article("home", "/0"), **routes})
    whole, cut = crawl(server), crawl(server, max_pages=9)
    for old, new in ((cut, whole), (whole, cut)):
        result = compared(old, new)
        assert {it["certainty"] for it in result["changes"]} == {"candidate"}
        assert result["lines"][0] == "Verdict: review. No change is confirmed."
        assert "done" not in {it["status"] for it in result["tickets"]}
        cli("compare", old.db, new.db, "--out", "out")
        assert "<small>was " not in (tmp_path / "out/changes.html").read_text()
        assert "Health" not in (tmp_path / "out/changes.md").read_text()


def test_the_tickets_that_are_done(serve, crawl):
    def site(is_mended):
        pages = {
            f"/{it}": article(it, "/", **({} if is_mended and it else {"title": ""}))
            for it in range(3)
        }
        images = img("/a.png") * (not is_mended) + img("/b.png")
        more = {
            "/pictures": article("pictures", "/", body=images),
            "/more": article("more", "/", body=img("/b.png")),
        }
        return {
            "/": article("home", *["/gone"] * (not is_mended), nav=[*pages, *more]),
            **pages,
            **more,
        }

    server = serve(site(False))
    old = crawl(server)
    server.routes = site(True)
    result = compared(old, crawl(server))
    fixes = {it["fix"]: (it["issue"], it["target"]) for it in old.report("fixes")}
    assert {fixes[it["fix"]]: (it["status"], it["left"]) for it in result["tickets"]} == {
        ("broken_link", "/gone"): ("done", 0),
        ("missing_title", "/0"): ("partly done", 1),
        ("broken_image", "/a.png"): ("done", 0),
        ("broken_image", "/b.png"): ("open", 2),
        ("navigation_only", "/0"): ("open", 5),
    }
    assert (
        "Tickets of the older crawl: 2 done, 1 partly done, 2 open. See tickets.csv."
        in result["lines"]
    )


def test_history_names_the_issue_that_moved_the_score(serve, crawl, cli, tmp_path):
    server = serve({})
    for number, more in enumerate(({}, {"title": ""}, {"title": ""}, {})):
        server.routes = blog(12, **more)
        crawl(server, db=tmp_path / f"{number}.db")
    said = cli("history", ".").stdout
    with (tmp_path / "history.csv").open(encoding="utf-8-sig") as file:
        why = [it["why"] for it in csv.DictReader(file)]
    assert why == ["", "missing_title -23.8", "", "missing_title +23.8"]
    assert why[1] in said
    assert "missing title -23.8" in (tmp_path / "history.html").read_text()
